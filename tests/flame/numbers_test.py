"""The page's tables, for any range of time and any node, against pbtop and pblist."""

import csv
import io
import random
import re

from tests.flame.page_case import PageCase
from tests.support.profile_proto import Function, Label, Line, Location, Profile, Sample, ValueType


def random_profile(seed):
    chance = random.Random(seed)

    def location():
        names = chance.choices("abcde", k=chance.randint(1, 2))
        return Location(
            lines=tuple(Line(Function(n, n, f"{n}.c"), chance.randint(1, 4)) for n in names)
        )

    def labels():
        time = Label("timestamp_ns", 5 * 10**9 + chance.randrange(3 * 10**9), "nanoseconds")
        return [
            time,
            Label("tid", chance.randint(1, 9)),
            Label("node", chance.choice(["n1", "n2"])),
        ]

    stacks = [[location() for _ in range(chance.randint(1, 5))] for _ in range(300)]
    return Profile(
        [ValueType("samples", "count")],
        [Sample(s, [chance.randint(1, 9)], labels()) for s in stacks],
    )


class NumbersTest(PageCase):
    def table(self, command, *columns):
        rows = csv.DictReader(io.StringIO(self.output(f"{command} --csv in.pb")))
        return [[row[column] for column in columns] for row in rows]

    def open_random(self, seed):
        for name in "abcde":
            self.write(f"{name}.c", "".join(f"<b>{name} {line}</script>\n" for line in range(1, 5)))
        self.open(random_profile(seed), "--source")

    def assert_same(self, flags):
        self.assertCountEqual(
            self.rows("#functions"), self.table(f"pbtop {flags}", "function", "flat", "cum")
        )
        name = self.rows("#functions")[0][0]
        self.push("#functions [data-name]")
        self.assertCountEqual(
            self.rows(".callers"), self.table(f"pbtop --callers=^{name}$ {flags}", "caller", "cum")
        )
        self.assertCountEqual(
            self.rows(".callees"), self.table(f"pbtop --callees=^{name}$ {flags}", "callee", "cum")
        )
        lines = self.table(f"pblist {flags} ^{name}$", "flat", "cum", "line", "text")
        self.assertEqual(
            *([row for row in rows if row[1] != "0"] for rows in (self.rows(".lines"), lines))
        )

    def range_flag(self):
        return re.search(r"--time=\S+", self.text("range"))[0]

    def test_a_dragged_range(self):
        for seed, device in enumerate(("mouse", "touch", "mouse")):
            with self.subTest(seed=seed):
                self.open_random(seed)
                self.assert_same("")
                whole = self.values()[""]
                y = self.browser.rectangle("#strip")["y"] + 20
                self.browser.drag((400 + 50 * seed, y), (600, y), (800, y), device=device)
                self.assertLess(self.values()[""], whole / 2)
                self.assert_same(self.range_flag())
                self.choose("label", "By node")
                self.assert_same(self.range_flag())
                self.choose("value", "n2")
                self.reload()
                self.assert_same(f"{self.range_flag()} --tagfocus=node=n2")

    def test_the_keyboard_moves_the_range(self):
        self.open_random(7)
        self.browser.evaluate("page.strip.canvas.focus()")
        self.browser.press("ArrowRight", "ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight")
        self.assertEqual(self.range_flag(), "--time=+0.06s,+0.239999999s")
        self.assert_same(self.range_flag())
        self.push("all-time")
        self.assert_same("")

    def test_the_table_sorts(self):
        self.open_random(8)
        for button, key in {
            "name": lambda r: r[0],
            "total": lambda r: -int(r[2]),
            "self": lambda r: -int(r[1]),
        }.items():
            self.push(f"by-{button}")
            self.assertEqual(self.rows("#functions"), sorted(self.rows("#functions"), key=key))

    def test_source_is_embedded_only_on_request_and_from_under_the_folder(self):
        self.write("secret.c", "SECRET\n")
        self.write("work/own.c", "OWN\n")
        files = ("own.c", "../secret.c", str(self.dir / "secret.c"))
        stack = [
            Location(lines=(Line(Function(f"f{i}", "", file), 1),)) for i, file in enumerate(files)
        ]
        self.open(Profile([ValueType("samples", "count")], [Sample(stack, [1])]))
        for flags, wanted in {"": [], "--source": ["OWN"]}.items():
            page = self.output(f"cd work && pb2flame {flags} ../in.pb")
            self.assertEqual(re.findall(r'"(OWN|SECRET)"', page), wanted)
