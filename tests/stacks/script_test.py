"""Texts in the shapes that versions of perf script print, small enough to add up by eye."""

import random
import re
import textwrap

from tests.support import e2e, profile_proto

CHAINS = """\
app 4021/4022 [001]  70.000100:     250000 cpu-clock:pppH:
\tffffffff81000010 clear_page+0x10 ([kernel.kallsyms])
\tffffffff81000200 page_fault+0x20 ([kernel.kallsyms])
\t            9100 memset+0x8 (/lib/libc.so.6)
\t            1200 fill+0x4 (inlined)
\t            1200 main+0x40 (/bin/app)

Web Content 77/77 [000]  70.500100:     750000 cpu-clock:pppH:
\t    7f0000001000 LazyCompile:*f (a) /x.js:1+0x5 (/tmp/perf-77.map)
\t            3300 [unknown] (/bin/app (deleted))
\t              10 [unknown] ([unknown])

"""

HEADING = "app 1 1.000000: 1 cycles:\n"


class ScriptTest(e2e.TestCase):
    def convert(self, text: str, flags: str = "") -> profile_proto.Profile:
        return self.profile(f"stacks2pb --strict {flags}", text.encode())

    def warned(self, text: str, words: str, flags: str = "") -> profile_proto.Profile:
        done = self.check(f"stacks2pb {flags}", text.encode())
        self.assertIn(words, done.stderr)
        return profile_proto.parse(done.stdout)

    def test_types_and_totals(self) -> None:
        profile = self.convert(CHAINS)
        self.assertEqual(
            profile.sample_types,
            [("cpu-clock:pppH_sample", "count"), ("cpu-clock:pppH_event", "nanoseconds")],
        )
        self.assertEqual([sample.values for sample in profile.samples], [[1, 250000], [1, 750000]])
        self.assertEqual(profile.default_sample_type, "cpu-clock:pppH_event")
        self.assertEqual(profile.duration_nanos, 500_000_000)

    def test_frames(self) -> None:
        profile = self.convert(CHAINS)
        self.assertEqual(
            [
                (place.address, place.mapping and place.mapping.file, place.names)
                for sample in profile.samples
                for place in sample.locations
            ],
            [
                (0xFFFFFFFF81000010, "[kernel.kallsyms]", ["clear_page"]),
                (0xFFFFFFFF810001FF, "[kernel.kallsyms]", ["page_fault"]),
                (0x9100, "/lib/libc.so.6", ["memset"]),
                (0x11FF, "/bin/app", ["fill", "main"]),
                (0x7F0000001000, "/tmp/perf-77.map", ["LazyCompile:*f (a) /x.js:1"]),
                (0x32FF, "/bin/app (deleted)", ["0x32ff"]),
                (0xF, None, ["0xf"]),
            ],
        )
        self.assertEqual(profile.mappings[0].file, "/bin/app")

    def test_labels(self) -> None:
        self.assertEqual(
            self.convert(CHAINS).by_label("comm"), {"app": 250000, "Web Content": 750000}
        )
        self.assertEqual(self.convert(CHAINS, "--labels=").samples[0].labels, [])
        sample = self.convert(CHAINS, "--labels=pid,tid,cpu,timestamp_ns").samples[0]
        self.assertEqual(
            {label.key: label.value for label in sample.labels if label.unit},
            {"pid": 4021, "tid": 4022, "cpu": 1, "timestamp_ns": 70_000_100_000},
        )
        self.warned(HEADING, "-F +pid", "--labels=pid")
        self.assert_fails("stacks2pb --labels=colour", "comm, pid", status=2)

    def test_which_frames_share_a_location(self) -> None:
        for what, frames, locations in (
            ("inlined", "a* b* c", [["a", "b", "c"]]),
            ("recursion", "a a a", [["a"], ["a"], ["a"]]),
            ("recursion through an inlined one", "a* b a* b", [["a", "b"], ["a", "b"]]),
            ("the outer one has another name in DWARF", "a* b*", [["a", "b"]]),
            ("the inner one got the symbol's name", "a b*", [["a", "b"]]),
            ("that, and recursion", "a b* a b*", [["a", "b"], ["a", "b"]]),
        ):
            with self.subTest(what):
                text = "".join(
                    f"\t 40 {name[0]} ({'inlined' if '*' in name else '/bin/app'})\n"
                    for name in frames.split()
                )
                sample = self.convert(HEADING + text).samples[0]
                self.assertEqual([place.names for place in sample.locations], locations)
                if what != "the outer one has another name in DWARF":
                    self.assertEqual(sample.locations[0].mapping.file, "/bin/app")

    def test_unmarked_frames_of_one_address_on_different_lines_are_not_recursion(self) -> None:
        for numbers, locations in (
            ([11, 38], [[11, 38]]),
            ([11, 38, 11, 38], [[11, 38], [11, 38]]),
            ([38, 38], [[38], [38]]),
        ):
            with self.subTest(numbers):
                text = "".join(f"\t 40 main (/bin/app)\n  app.cc:{n}\n" for n in numbers)
                places = self.convert(HEADING + text).samples[0].locations
                self.assertEqual([[line.line for line in at.lines] for at in places], locations)

    def test_binaries(self) -> None:
        for frame, name, file in (
            ("f (libz.so.1)", "f", "libz.so.1"),
            ("f (int) (xfs.ko)", "f (int)", "xfs.ko"),
            ("f+0x1 (/usr/lib/debug/boot/vmlinux-6.1.0)", "f", "[kernel.kallsyms]"),
            ("f+0x1 (/bin/app)g+0x2(/bin/app)/f+0x0(/bin/app)/P/-/-/4/", "f", "/bin/app"),
            ("f (x.socket)", "f (x.socket)", None),
        ):
            with self.subTest(frame):
                [place] = self.convert(f"{HEADING}\t 40 {frame}\n").locations
                self.assertEqual(
                    (place.names, place.mapping and place.mapping.file), ([name], file)
                )

    def test_a_traced_branch_counts_where_it_starts(self) -> None:
        text = f"app 1 1.000000: 1 branches: {'40':>16} f (/bin/app) => {'90':>16} g (/bin/app)\n"
        self.assertEqual(self.convert(text).stacks(), {"f": 1})

    def test_source_lines(self) -> None:
        text = (
            "\t 40 fill+0x4\n  util.h:12 (inlined)\n"
            "\t 40 main+0x4 (/bin/app)\n  /src/main.c:30 (discriminator 2)\n"
            "\t 90 start+0x4 (/bin/app)\n  app[90]\n"
        )
        locations = self.convert(HEADING + text).samples[0].locations
        self.assertEqual(
            [[(line.function.file, line.line) for line in place.lines] for place in locations],
            [[("util.h", 12), ("/src/main.c", 30)], [("", 0)]],
        )

    def test_without_periods_there_are_only_counts(self) -> None:
        profile = self.convert("app 1 1.000000: cycles:\n\t 40 f (/bin/app)\n\n" * 2)
        self.assertEqual(profile.sample_types, [("cycles_sample", "count")])
        self.assertEqual(profile.stacks(), {"f": 2})

    def test_the_header_orders_events_and_gives_comments(self) -> None:
        events = "".join(f"# event : name = {name}, , size = 128\n" for name in ("a", "b", "c"))
        samples = "x 1 1.000000: 5 c:\nx 1 1.000000: 5 c:\nx 1 1.000000: 7 b:\n"
        profile = self.convert(f"# ========\n# hostname : web3\n{events}{samples}")
        self.assertEqual(
            [profile.total(f"{name}_event") for name in "abc"] + [profile.total()], [0, 7, 10, 7]
        )
        self.assertEqual(profile.comments, ["host: web3"])
        self.assertEqual(self.convert(samples).default_sample_type, "c_event")

    def test_as_people_save_and_paste_it(self) -> None:
        clean = self.check("stacks2pb", CHAINS.encode()).stdout
        for what, data in {
            "BOM and CRLF": CHAINS.replace("\n", "\r\n").encode("utf-8-sig"),
            "UTF-16": CHAINS.encode("utf-16"),
            "tabs as blanks": CHAINS.expandtabs().encode(),
            "tabs as two blanks": re.sub(r"\t *", "  ", CHAINS).encode(),
            "no indent": re.sub(r"\t *", "", CHAINS).encode(),
            "all indented": textwrap.indent(CHAINS.expandtabs(), "    ").encode(),
            "a tab after the name, as simpleperf has": CHAINS.replace("app 4", "app\t4").encode(),
            "no blank lines": CHAINS.replace("\n\n", "\n").rstrip().encode(),
            "more blank lines": CHAINS.replace("\n", "\n\n").encode(),
        }.items():
            with self.subTest(what):
                self.assertEqual(self.check("stacks2pb --strict", data).stdout, clean)

    def test_a_cut_text_gives_no_half_name(self) -> None:
        profile = self.warned(CHAINS[: CHAINS.index("Compile")], "is cut short")
        self.assertEqual(profile.stacks(), {"main;fill;memset;page_fault;clear_page": 250000})

    def test_a_text_cut_in_a_heading_gives_no_other_event(self) -> None:
        profile = self.warned(CHAINS[: CHAINS.rindex("clock:pppH")], "is cut short")
        self.assertEqual(profile.sample_types, self.convert(CHAINS).sample_types)
        self.assertEqual(profile.total(), 250000)

    def test_perfs_own_messages_are_left_out(self) -> None:
        profile = self.warned(f"Failed to open /bin/x, continuing\n{CHAINS}", ":1: left out 1 line")
        self.assertEqual(profile.total(), 1000000)

    def test_lost_records(self) -> None:
        lost = "app 1 [000] 71.000000: PERF_RECORD_LOST lost 12\n"
        profile = self.warned(CHAINS + lost, "lost 12 records")
        self.assertEqual((profile.total(), profile.comments), (1000000, ["perf lost 12 records"]))

    def test_too_many_events(self) -> None:
        text = "".join(f"app 1 1.000000: 1 e{number}:\n" for number in range(3000))
        self.assert_fails("stacks2pb", ":2049:", "--per-event-dump", stdin=text.encode())

    def test_too_many_events_times_stacks(self) -> None:
        # Sample 65,537 goes past the limit, and is known to be whole at the next heading.
        text = "".join(f"app 1 1.000000: 1 e{n % 2048}:\n\t {n:x} f\n" for n in range(66000))
        self.assert_fails("stacks2pb", ":131075:", "134217728 events times", stdin=text.encode())

    def test_damaged_texts_give_a_profile_or_an_error(self) -> None:
        chance = random.Random(3)
        for _ in range(60):
            text = list(CHAINS)
            for _ in range(chance.randrange(1, 30)):
                at = chance.randrange(len(text))
                text[at : at + chance.randrange(9)] = chance.choice(" \t\n():[/+9") * 2
            done = self.shell("stacks2pb --labels=comm,tid", "".join(text).encode())
            self.assertIn(done.status, (0, 1), done.stderr)
            if done.status == 0:
                self.assertTrue(profile_proto.parse(done.stdout).sample_types)
