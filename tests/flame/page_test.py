"""The page that pb2flame writes, used with pointer and keyboard in a headless browser."""

import csv
import io
import random
from collections import Counter

from tests.flame.chromium import Chromium
from tests.flame.page_case import STACKS, PageCase, joined, prefix_sums
from tests.support import e2e
from tests.support.profile_proto import (
    Function,
    Label,
    Line,
    Location,
    Mapping,
    Profile,
    Sample,
    ValueType,
    from_stacks,
    serialize,
)


class PageTest(PageCase):
    def test_widths_follow_values(self) -> None:
        self.open(from_stacks(STACKS))
        self.assertEqual(self.values(), prefix_sums(STACKS))
        whole = self.box("")["width"]
        for box in self.browser.boxes():
            self.assertAlmostEqual(box["width"], whole * box["value"] / 100, delta=2)
        self.assertLess(self.box("main;eval")["x"], self.box("main;parse")["x"])
        self.assertEqual(self.text("total"), "100 samples")

    def test_loads_nothing_else(self) -> None:
        self.open(from_stacks(STACKS))
        policy = self.browser.evaluate("document.querySelector('[http-equiv]').content")
        self.assertIn("default-src 'none'", policy)
        if not isinstance(self.browser, Chromium):
            return
        urls = [
            event["params"]["request"]["url"]
            for event in self.browser.events
            if event["method"] == "Network.requestWillBeSent"
        ]
        self.assertEqual(
            [url for url in urls if not url.startswith("data:")],
            [(self.dir / "page.html").as_uri()],
        )

    def test_random_stacks_in_both_directions(self) -> None:
        chance = random.Random(5)
        stacks = Counter()
        for _ in range(150):
            stacks[";".join(chance.choices("abcd", k=chance.randint(1, 7)))] += chance.randint(5, 9)
        self.open(from_stacks(stacks))
        self.assertEqual(self.values(), prefix_sums(stacks))
        self.push("callers")
        self.assertEqual(self.values(), prefix_sums(stacks, -1))
        self.push("callees")
        self.assertEqual(self.values(), prefix_sums(stacks))

    def test_zoom_and_back(self) -> None:
        self.open(from_stacks(STACKS))
        whole = self.box("")["width"]
        for back in lambda: self.push("reset"), lambda: self.browser.press("Escape"):
            self.click("main;parse")
            self.assertEqual(set(self.values()), {"", "main", "main;parse", "main;parse;lex"})
            self.assertAlmostEqual(self.box("main;parse;lex")["width"], whole * 0.75, delta=2)
            back()
            self.assertEqual(self.values(), prefix_sums(STACKS))

    def test_keyboard(self) -> None:
        self.open(from_stacks(STACKS))
        self.browser.evaluate("page.graph.canvas.focus()")
        self.browser.press("ArrowDown", "ArrowDown", "ArrowRight")
        self.assertEqual(self.text("tooltip"), "parse native Total 40 40.0% Self 10 10.0%")
        self.browser.press("Enter")
        self.assertNotIn("main;eval", self.values())

    def test_merging_the_calls_of_one_function(self) -> None:
        self.open(from_stacks({"main;a;f;x": 3, "main;b;f;f;x": 5, "main;c": 12}))
        self.click("main;a;f")
        self.push("merge")
        self.assertEqual(self.values(), prefix_sums({"f;x": 3, "f;f;x": 5}))
        self.assertIn("Total 8 40.0%", self.tooltip("f"))
        self.push("callers")
        self.assertEqual(self.values(), prefix_sums({"f;a;main": 3, "f;f;b;main": 5}))
        self.push("reset")
        self.assertEqual(self.values()[""], 20)

    def test_search_counts_each_sample_once(self) -> None:
        self.open(from_stacks(STACKS))
        self.browser.press(*"/eval")
        self.assertEqual(self.text("matches"), "60.0% in 1 function")
        self.assertEqual([self.colour("main;eval"), self.colour("main;parse")], ["violet", "grey"])
        self.browser.press(*"|^l")
        self.assertEqual(self.text("matches"), "No match")
        self.push("regex")
        self.assertEqual(self.text("matches"), "90.0% in 2 functions")

    def test_search_is_for_plain_text(self) -> None:
        self.open(from_stacks({"operator()": 11, "operator[]": 21, "[cc1plus]": 17, "main": 51}))
        self.browser.press(*"/operator() ")
        self.assertEqual(self.text("matches"), "11.0% in 1 function")
        self.state("search=[cc1plus]")
        self.assertEqual(self.text("matches"), "17.0% in 1 function")

    def test_a_functions_numbers_are_those_of_pbtop(self) -> None:
        chance = random.Random(1)
        stacks = {";".join(chance.choices("abc", k=chance.randint(1, 6))): 7 for _ in range(40)}
        self.open(from_stacks(stacks))
        table = self.output("pbtop --csv", serialize(from_stacks(stacks)))
        for row in csv.DictReader(io.StringIO(table)):
            name = row["function"]
            for state in "view=callers", f"merge={name}", f"view=callers&merge={name}":
                self.state(state)
                self.assertRegex(self.tooltip(name), f"Total {row['cum']} .* Self {row['flat']} ")

    def test_search_takes_text_too_and_finds_what_is_too_narrow_to_draw(self) -> None:
        self.open(from_stacks({"main;big": 10**6, "main;small;operator+(int)": 1}))
        self.assertNotIn("main;...", self.values())
        self.browser.press(*"/r+(i")
        self.assertEqual(self.text("matches"), "<0.1% in 1 function")
        self.assertIn("main;...", self.values())

    def test_kinds_of_code_and_source_lines(self) -> None:
        def at(binary: str, *lines: tuple[str, str, int]) -> Location:
            named = tuple(Line(Function(name, name, file), line) for name, file, line in lines)
            return Location(Mapping(0, 99, 0, binary), 1, named)

        inlined = at("/bin/app", ("fill", "util.h", 7), ("main", "/src/main.c", 30))
        main = at("/bin/app", ("main", "/src/main.c", 31))
        leaves = [
            at("[kernel.kallsyms]_text", ("sys_read", "", 0)),
            at("/tmp/perf-7.map", ("JS:run", "", 0)),
            at("/lib/libz.so.1"),
        ]
        samples = [Sample([inlined], [1500])] + [Sample([leaf, main], [1000]) for leaf in leaves]
        self.open(Profile([ValueType("cpu", "milliseconds")], samples))
        paths = ("main", "main;fill", "main;sys_read", "main;JS:run", "main;[libz.so.1]")
        self.assertEqual(
            [self.colour(path) for path in paths], ["orange", "yellow", "blue", "green", "grey"]
        )
        self.assertEqual(self.text("title"), "app")
        self.assertEqual(
            self.tooltip("main"),
            "main native · app Total 4.50 s 100.0% Self 0 0.0% "
            "/src/main.c:31 3.00 s 66.7% /src/main.c:30 1.50 s 33.3%",
        )
        self.assertRegex(self.tooltip("main;fill"), "^fill inlined · app .* util.h:7 1.50 s")
        self.browser.point(1, 1)
        self.assertEqual(self.text("tooltip"), "")

    def test_flamegraphs_suffixes_give_colours(self) -> None:
        self.open(from_stacks({"a_[k]": 1, "b_[j]": 1, "c_[i]": 1}))
        self.assertEqual(self.text("legend"), "inlined kernel JIT")
        self.open(from_stacks({"a_[0];b_[1]": 1}))
        self.assertEqual(self.text("legend"), "JIT")

    def test_a_value_that_rounds_up_gets_the_next_unit(self) -> None:
        self.open(from_stacks({"a": 999_999_999}, ["cpu/nanoseconds"]))
        self.assertEqual(self.text("total"), "1.00 s cpu")

    def test_sample_types(self) -> None:
        stacks = {"main;a;x": [1, 3 << 20], "main;a;y": [2, 0], "main;b": [3, 1 << 20]}
        profile = from_stacks(stacks, ["objects/count", "space/bytes"])
        self.open(profile)
        self.assertEqual(self.text("total"), "4.00 MB space")
        self.open(profile, "--sample-type=objects")
        self.click("main;a")
        self.choose("type", "space")
        self.assertEqual(
            self.values(), prefix_sums({"main;a;x": 3 << 20}) | {"": 4 << 20, "main": 4 << 20}
        )
        self.write("in", serialize(profile))
        self.assert_fails("pb2flame --sample-type=cpu in", "in:", "objects")

    def test_labels(self) -> None:
        self.open(
            joined(
                from_stacks({"f": 5}, labels=[Label("node", "n1"), Label("cpu", 0, "cpu")]),
                from_stacks({"f": 2, "g": 1}, labels=[Label("node", "n2")]),
            )
        )
        self.assertEqual(self.values(), prefix_sums({"f": 7, "g": 1}))
        self.choose("label", "By cpu")
        by_cpu = {"cpu = 0;f": 5, "cpu = (none);f": 2, "cpu = (none);g": 1}
        self.assertEqual(self.values(), prefix_sums(by_cpu))
        self.choose("label", "By node")
        self.choose("value", "n2")
        self.assertEqual(self.values(), prefix_sums({"f": 2, "g": 1}))

    def test_the_address_keeps_the_view(self) -> None:
        self.open(from_stacks(STACKS))
        self.push("callers")
        self.browser.press(*"/add")
        self.state(self.browser.evaluate("location.hash.slice(1)"))
        self.assertEqual(self.values(), prefix_sums(STACKS, -1))
        self.assertEqual(self.text("matches"), "45.0% in 1 function")
        self.state("type=9&label=x&value=y&merge=z&width=before")
        self.assertEqual(self.values(), prefix_sums(STACKS))

    def test_a_difference(self) -> None:
        before = {"main;gone": -20, "main;same": -50, "main;grew": -30}
        self.open(
            joined(
                from_stacks({"main;new": 15, "main;same": 50, "main;grew": 60}),
                from_stacks(before, labels=[Label("pprof::base", "true")]),
            )
        )
        self.assertEqual(
            [self.colour(f"main;{name}") for name in ("gone", "same", "grew", "new")],
            ["green", "grey", "red", "pink"],
        )
        self.assertEqual(self.text("total"), "+25 samples (+25.0%)")
        self.assertIn("Before 30 After 60 Change +30 +30.0%", self.tooltip("main;grew"))
        self.assertEqual(self.text("label"), "")
        self.choose("width", "Width: after")
        self.assertEqual({"main;gone", "main;new"} & set(self.values()), {"main;new"})
        self.choose("width", "Width: before")
        self.assertEqual({"main;gone", "main;new"} & set(self.values()), {"main;gone"})

    def test_negative_and_large_values(self) -> None:
        self.open(from_stacks({"a": -(2**52) - 1, "b": 2**51 + 1}))
        self.assertEqual(self.values(), {"": -(2**51), "a": -(2**52) - 1, "b": 2**51 + 1})
        self.assertEqual([self.colour("a"), self.colour("b")], ["blue", "red"])

    def test_names_stay_text(self) -> None:
        for name in (
            "</script><b id=odd>&amp",
            "<!--<script>",
            '"\\\x01é😀',
            "/*SCRIPT*/",
            "__proto__",
        ):
            with self.subTest(name):
                profile = from_stacks({name: 1}, labels=[Label(name, name)])
                profile.sample_types, profile.comments = [ValueType(name, name)], [name]
                self.open(profile, f"--title={e2e.quote(name)}")
                self.assertTrue(self.tooltip(name).startswith(f"{name} native Total 1 {name}"))
                self.assertEqual([self.text("title"), self.text("about")], [name, name])
                self.assertIsNone(self.browser.evaluate("document.getElementById('odd')?.id"))

    def test_no_samples(self) -> None:
        self.open(from_stacks({"main": 0}))
        self.assertEqual((self.text("empty"), self.values()), ("No samples", {}))
        self.browser.press("Escape", *"/m")

    def test_a_deep_stack_scrolls(self) -> None:
        self.open(from_stacks({"f;" * 1999 + "leaf": 1}))
        self.browser.evaluate("page.graph.scroller.scrollTop = 1e6")
        self.browser.wait()
        self.browser.point(500, 680)
        self.assertRegex(self.text("tooltip"), "^leaf ")

    def test_every_narrow_box_can_be_reached(self) -> None:
        self.open(from_stacks({f"f{number}": 1 for number in range(600)}))
        self.assertIn("600 narrow frames", self.tooltip("..."))
        seen = set()
        while "..." in self.values():
            self.click("...")
            seen |= set(self.values())
        self.assertEqual(len(seen - {"", "..."}), 600)

    def test_half_a_million_stacks_make_few_boxes(self) -> None:
        with open(self.dir / "many.txt", "w") as text:
            for number in range(500_000):
                text.write(f"main;{';'.join(oct(number)[2:])};leaf{number % 70_000} 1\n")
        self.check("stacks2pb many.txt | pb2flame > page.html")
        self.browser.open(self.dir / "page.html")
        made = "(function count(b) { return (b.children ?? []).reduce((n, c) => n + count(c), 1) })"
        self.assertLess(self.browser.evaluate(f"{made}(page.graph.scene.tree.root)"), 20_000)
        values = self.values()
        self.assertEqual((values["main"], values["main;2"]), (500_000, sum(8**n for n in range(6))))
        self.browser.press(*"/f69999")
        self.assertEqual(self.text("matches"), "<0.1% in 1 function")

    def test_too_many_frames(self) -> None:
        inlined = Location(lines=(Line(Function("f")),) * 1000)
        profile = Profile([ValueType("samples", "count")], [Sample([inlined] * 9091, [1])] * 11)
        self.assert_fails("pb2flame", "100001000 frames", "pbfilter", stdin=serialize(profile))

    def test_too_much_data(self) -> None:
        # In the page, each "<" takes six bytes.
        long = "<" * 28_000_000
        profile = from_stacks({f"f{long}": 1}, [f"t{long}/count"], [Label("key", long)])
        self.assert_fails("pb2flame", "500000000", "pbfilter", stdin=serialize(profile))

    def test_the_same_bytes_from_a_file_and_a_pipe(self) -> None:
        self.write("in.pb.gz", serialize(from_stacks(STACKS)))
        self.assertEqual(self.output("pb2flame in.pb.gz"), self.output("cat in.pb.gz | pb2flame"))
