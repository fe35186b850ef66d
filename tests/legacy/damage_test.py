"""Files as people pass them on, and files that are damaged."""

import gzip
import random

from tests.legacy import support
from tests.legacy.support import MAP, cpu, totals
from tests.support import profile_proto

HEAP = f"""\
heap profile: 3: 24 [3: 24] @ heapprofile
1: 8 [1: 8] @ 0x401011
2: 16 [2: 16] @ 0x401021 0x401031

MAPPED_LIBRARIES:
{MAP}"""
COUNTS = 'a profile: total 3\n1 @ 0x11\n# labels: {"k":"v"}\n#\t0x10\tf+0x1\ta.go:3\n2 @ 0x21\n'
JEMALLOC = "heap_v2/9\nt*: 3: 24 [0: 0]\n@ 0x11\nt*: 1: 8 [0: 0]\n@ 0x21\nt*: 2: 16 [0: 0]\n"
TEXTS = [
    HEAP,
    COUNTS,
    JEMALLOC,
    "--- contention:\ncycles/second=1000\n5 1 @ 0x11\n",
    "--- heapz 1 ---\nformat = java\nresolution = bytes\n64 2 @ 0x3\n\n0x3 a.B.c (B.java:1)\n",
    "--- threadz 1 ---\n--- Thread 7f (name: a/1) stack: ---\n PC: 0x10: f(int)\n 0x21\n",
    f"--- symbol\nbinary=app\n0x401030 a::f<int>()--g\n---\n--- profile\n{HEAP}",
]
RECORDS = [(1, [0x401010, 0x401021]), (2, [0x401030])]


class SavedTest(support.TestCase):
    def test_each_way_of_saving_gives_the_same_profile(self) -> None:
        for text in TEXTS:
            clean = self.convert(text)
            self.assertTrue(clean.samples)
            for content in [
                gzip.compress(text.encode()),
                text.encode("utf-16"),
                "\ufeff" + text.replace("\n", "\r\n"),
                text.replace("\n", " \n\n  ").rstrip(),
                f"\n%warn\n%warn Old data.\nUsing local file app.\n# 12.5: a;b 1\n{text}",
            ]:
                with self.subTest(content=content):
                    self.assertEqual(self.convert(content), clean)

    def test_binary_data_may_come_by_pipe_after_warnings(self) -> None:
        content = gzip.compress(b"%warn Timer\n%warn is slow.\n" + cpu(RECORDS))
        result = self.check("legacy2pb --strict --symbolize=none", content)
        self.assertEqual(profile_proto.parse(result.stdout), self.convert(cpu(RECORDS)))
        self.assertIn("says: Timer is slow.", result.stderr)


class BadRowTest(support.TestCase):
    def test_a_bad_row_names_its_line_and_spoils_no_other(self) -> None:
        for row in [
            "1: 8 [1: 8] @ 0x40zz",
            "1: 8 [1: 8] @ 0x11112222333344445",
            "1: 9223372036854775808 [1: 8] @ 0x11",
            "0: 8 [0: 8] @ 0x11",
            "1: 8 [1: 8]",
            "10 20",
            "\x1b[2J",
        ]:
            with self.subTest(row=row):
                profile, messages = self.convert_noisy(HEAP.replace("2: 16", f"{row}\n2: 16", 1))
                self.assertEqual(profile, self.convert(HEAP))
                self.assertRegex(messages, r"\Alegacy2pb: warning: in:3: skipped [ -~]*\n\Z")

    def test_what_follows_a_bad_row_does_not_go_to_the_row_before(self) -> None:
        text = COUNTS.replace("\n# labels", "\n1 @ oops\n# labels")
        profile, _ = self.convert_noisy(text)
        self.assertEqual((profile.by_label("k"), profile.functions), ({None: 3}, []))
        for broken in ("@ 0x2z", "? 0x21"):
            profile, _ = self.convert_noisy(JEMALLOC.replace("@ 0x21", broken))
            self.assertEqual(profile.stacks("objects"), {"0x10": 1})

    def test_a_stack_that_threads_may_share_has_a_limit(self) -> None:
        for text in (JEMALLOC, TEXTS[5]):
            profile, messages = self.convert_noisy(text.replace(" 0x21", " 0x21" * 4097))
            self.assertLessEqual(max(len(s.locations) for s in profile.samples), 4096)
            self.assertIn("up to 4096", messages)

    def test_many_bad_rows_are_counted(self) -> None:
        _, messages = self.convert_noisy(COUNTS + "bad\n" * 500)
        self.assertEqual(messages.count("\n"), 11)
        self.assertIn("490 more bad lines", messages)

    def test_a_second_profile_is_not_added_to_the_first(self) -> None:
        for text in (HEAP, COUNTS, JEMALLOC):
            profile, messages = self.convert_noisy(text * 2)
            self.assertEqual(profile, self.convert(text))
            self.assertIn("a second profile starts here", messages)

    def test_values_saturate(self) -> None:
        most = (1 << 63) - 1
        heap = f"heap profile: 0: 0 [0: 0] @ heap_v2/{most}\n" + f"{most}: 1 [0: 0] @ 0x11\n" * 2
        self.assertEqual(totals(self.convert(heap)), [most, most])
        self.assertEqual(totals(self.convert(cpu([(most, [0x10])]))), [most, most])


class CutTest(support.TestCase):
    def test_a_killed_process_leaves_its_whole_records(self) -> None:
        whole = cpu(RECORDS, None)
        for cut, want in [(0, 3), (3, 1), (12, 1), (24, 1)]:
            profile, messages = self.convert_noisy(whole[: len(whole) - cut])
            self.assertEqual(profile.total("samples"), want)
            self.assertIn("warning: in: it is cut short", messages)

    def test_the_map_is_found_after_a_damaged_record(self) -> None:
        for depth in (1000, 1 << 60):
            start = cpu(RECORDS, None)
            rest = support.words([1, depth, 0x401040, 0, 1, 0]) + MAP.encode()
            profile, messages = self.convert_noisy(start + rest)
            self.assertEqual((profile.total("samples"), profile.mappings[0].file), (3, "/none/app"))
            self.assertIn(f"byte {len(start)} is damaged", messages)

    def test_rows_that_fall_short_of_the_header_are_a_warning(self) -> None:
        for text in (HEAP, COUNTS):
            _, messages = self.convert_noisy(text[: text.index("\n2")])
            self.assertIn("cut short", messages)

    def test_cut_gzip_gives_its_whole_rows_and_one_warning(self) -> None:
        rows = "".join(f"1 @ {hex(address)}\n" for address in range(0x10000, 0x20000, 7))
        packed = gzip.compress(f"a profile: total 99999\n{rows}".encode())
        profile, messages = self.convert_noisy(packed[: len(packed) // 2])
        self.assertGreater(profile.total(), 1000)
        self.assertEqual({at.address % 7 for at in profile.locations}, {0xFFFF % 7})
        self.assertEqual(messages.count("warning"), 1)

    def test_any_damage_gives_a_profile_or_an_error(self) -> None:
        dice = random.Random(1)
        for whole in [*(text.encode() for text in TEXTS), cpu(RECORDS)]:
            for _ in range(12):
                data = bytearray(whole[: dice.choice([len(whole), dice.randrange(1, len(whole))])])
                data[dice.randrange(len(data))] = dice.choice(b"\0\n\xff -:@#(<09")
                result = self.shell("legacy2pb --symbolize=none --labels=thread", bytes(data))
                self.assertIn(result.status, (0, 1), data)
                if result.status == 0:
                    profile_proto.parse(result.stdout)
                else:
                    self.assertIn("standard input", result.stderr)


class RefusalTest(support.TestCase):
    def test_the_error_says_what_the_input_is(self) -> None:
        for content, word in [
            (b"", "empty"),
            (b"main;f 3\n", "stacks2pb"),
            (profile_proto.serialize(profile_proto.from_stacks({"f": 1})), "needs no converting"),
            (b"goroutine 1 [running]:\nmain.main()\n", "debug=1"),
            (b"\nheap profile: 1: 8 [1: 8] @ cheese\n", "in:2: expected"),
            (cpu(RECORDS, period=0), "period of 0"),
            (COUNTS.encode() + b"1" * (17 << 20), "16 MiB"),
        ]:
            self.write("in", content)
            self.assert_fails("legacy2pb in", "in", word)
        self.assert_fails("legacy2pb .", "directory")
