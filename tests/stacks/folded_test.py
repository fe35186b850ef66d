"""Folded stacks, and inputs that are neither those nor perf script's text."""

import gzip
import random
from collections import Counter

from tests.support import e2e, profile_proto

TEXT = "main;parse;lex 30\nmain;parse 10\nmain;operator new(unsigned long) 7\n"


class FoldedTest(e2e.TestCase):
    def convert(self, text: str) -> profile_proto.Profile:
        return self.profile("stacks2pb --strict", text.encode())

    def test_has_one_type_and_no_labels(self) -> None:
        profile = self.convert(TEXT)
        self.assertEqual(profile.sample_types, [("samples", "count")])
        self.assertEqual([sample.labels for sample in profile.samples], [[], [], []])
        self.assertEqual(profile.samples[0].names, ["lex", "parse", "main"])

    def test_lines(self) -> None:
        for what, text, stacks in (
            ("equal stacks add up", "a;b 1\na;b 2", {"a;b": 3}),
            ("single frames", "a 1\nb 2\n", {"a": 1, "b": 2}),
            ("a name that ends in a number", "pool 2;run 5 7\nb 1\n", {"pool 2;run 5": 7, "b": 1}),
            ("tabs and more blanks", "a;b\t4\n  a;c    5  \n", {"a;b": 4, "a;c": 5}),
            ("a difference", "a;b -4\na 2\n", {"a;b": -4, "a": 2}),
            ("whole numbers as floats", "a;b 1e+06\na 2.0\n", {"a;b": 1000000, "a": 2}),
            ("fractions add up first", "a;b 0.1\n" * 30 + "a 0.5\na 1.5\n", {"a;b": 3, "a": 2}),
            ("empty frames", ";a;;b; 3\n", {"a;b": 3}),
            ("no stack", "a;b 1\n 3\n", {"a;b": 1, "": 3}),
            ("comments", "# made by hand\na;b 1\n#\n", {"a;b": 1}),
            ("suffixes stay", "a_[j];b_[k] 1\n", {"a_[j];b_[k]": 1}),
            ("like a heading", "sh 12 3.000001: x;f 1\n", {"sh 12 3.000001: x;f": 1}),
            ("sums saturate", f"a;b {2**63 - 1}\na;b 5\n", {"a;b": 2**63 - 1}),
        ):
            with self.subTest(what):
                self.assertEqual(self.convert(text).stacks(), stacks)

    def test_two_counts_are_before_and_after(self) -> None:
        profile = self.convert("\ufeff# runs 2\nmain;gone 10 0\nmain;pool 2 1 7\n 2 4\n")
        self.assertEqual(profile.sample_types, [("samples", "count")])
        self.assertEqual(profile.stacks(), {"main;gone": -10, "main;pool 2": 6, "": 2})
        self.assertEqual(profile.by_label("pprof::base"), {None: 11, "true": -13})

    def test_two_numbers_are_never_guessed_at_silently(self) -> None:
        for text, flag, note, stacks in (
            ("a;b 1 5\na;c 2 7\n", "", "--counts=1", {"a;b": 4, "a;c": 5}),
            ("a;b 1 5\na;c 2 7\n", "--counts=1", "", {"a;b 1": 5, "a;c 2": 7}),
            ("a;b 1 5\na;b 2 7\n", "", "--counts=2", {"a;b 1": 5, "a;b 2": 7}),
            ("a;b 1 5\na;b 2 7\n", "--counts=2", "", {"a;b": 9}),
            ("a;b 1 5\n", "", "--counts=2", {"a;b 1": 5}),
        ):
            with self.subTest(text=text, flag=flag):
                done = self.check(f"stacks2pb --strict {flag}", text.encode())
                self.assertEqual(profile_proto.parse(done.stdout).stacks(), stacks)
                self.assertRegex(done.stderr, note or r"\A\Z")

    def test_as_people_save_it(self) -> None:
        clean = self.check("stacks2pb", TEXT.encode()).stdout
        for what, data in {
            "BOM and CRLF": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
            "CR": TEXT.replace("\n", "\r").encode(),
            "UTF-16": TEXT.encode("utf-16"),
            "blank lines": ("\n" + TEXT.replace("\n", "\n \n")).encode(),
            "gzip": gzip.compress(TEXT.encode()),
        }.items():
            with self.subTest(what):
                self.assertEqual(self.check("stacks2pb --strict", data).stdout, clean)

    def test_random_stacks_come_back(self) -> None:
        chance = random.Random(7)
        names = ["".join(chance.choices("ab1 :(é<#.", k=6)).strip() + "x" for _ in range(200)]
        stacks, lines = Counter(), []
        for _ in range(5000):
            stack = ";".join(["main", *chance.choices(names, k=chance.randrange(30))])
            count = chance.randrange(1, 2**40)
            stacks[stack] += count
            lines.append(f"{stack} {count}\n")
        self.assertEqual(self.convert("".join(lines)).stacks(), stacks)

    def test_a_first_line_longer_than_what_tells_the_format(self) -> None:
        self.assertEqual(self.convert("function;" * 40000 + "leaf 3\n").flat(), {"leaf": 3})

    def test_bytes_that_are_not_utf8(self) -> None:
        self.assertEqual(self.profile("stacks2pb", b"a;caf\xe9 1\n").stacks(), {"a;caf\ufffd": 1})

    def test_warnings(self) -> None:
        for text, words, stacks in (
            ("a;b 1\na;c\na;d x\n", "in.txt:2: left out 2 lines", {"a;b": 1}),
            (f"a;b 1\na;c {2**63}\n", "in.txt:2: left out 1 line", {"a;b": 1}),
            ("a;b 1.75\n", "rounded 1 count", {"a;b": 2}),
            ("a;b 1 2\na;c 3 4\n" + "# \n" * 90000 + "a;d 5\n", "two 64-bit", {"a;b": 1, "a;c": 1}),
        ):
            with self.subTest(words):
                self.write("in.txt", text)
                done = self.check("stacks2pb in.txt")
                self.assertIn(words, done.stderr)
                self.assertEqual(profile_proto.parse(done.stdout).stacks(), stacks)
                self.assertEqual(self.shell("stacks2pb --strict in.txt").status, 1)

    def test_other_inputs(self) -> None:
        for data, words in (
            (b"", "is empty"),
            (b"Dear reader,\nthis is prose.\n", "is it the right file"),
            (b"Chapter 1\nIt was late,\nand dark.\n", "is it the right file"),
            (b'{"a": 1,\n "b": 2\n}\n', "is it the right file"),
            (b"  libc.so`read+0x1\n  app`main+0x2\n   12\n", "is it the right file"),
            (b"Attaching 1 probe...\n\n@[\n    idle+6\n]: 12\n", "stackcollapse-bpftrace"),
            (b"PERFILE2" + bytes(200), "perf_to_profile"),
            (b"heap profile: 1: 8 [1: 8] @ heap_v2/524288\n", "legacy2pb"),
            (self.check("stacks2pb", TEXT.encode()).stdout, "needs no converting"),
        ):
            with self.subTest(words):
                self.write("in.txt", data)
                self.assert_fails("stacks2pb in.txt", "in.txt", words)
        self.assert_fails("stacks2pb .", "is a directory")
