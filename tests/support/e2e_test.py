"""The support for end-to-end tests, against the real programs that it wraps."""

import os
import unittest
from unittest import mock

from tests.support import e2e, profile_proto
from tests.support.profile_proto import Label

STACKS = {"main;f|g": 3, "main;f": 2, "main;0x4010": -1}


class ProfileProtoTest(e2e.TestCase):
    def test_reads_what_pprof_makes_of_what_it_writes(self) -> None:
        profile = profile_proto.from_stacks(STACKS, labels=[Label("size", 64, "bytes")])
        self.write("in.pb.gz", profile_proto.serialize(profile))
        self.pprof("-symbolize=none -proto -output=out.pb.gz in.pb.gz")
        again = profile_proto.parse(self.read("out.pb.gz"))
        self.assertEqual(again.stacks(), {"main;f;g": 3, "main;f": 2, "main;0x4010": -1})
        self.assertEqual(again.flat(), {"g": 3, "f": 2, "0x4010": -1})
        self.assertEqual(again.cum()["f"], 5)
        self.assertEqual(again.by_label("size"), {64: 4})


class SupportTest(e2e.TestCase):
    def test_a_missing_program_skips_except_in_ci(self) -> None:
        for value, outcome in ("", unittest.SkipTest), ("1", AssertionError):
            with mock.patch.dict(os.environ, CI=value), self.assertRaises(outcome):
                self.require("no-such-program")

    def test_any_stage_fails_a_pipeline(self) -> None:
        self.assertEqual(self.shell("exit 3 | cat").status, 3)

    def test_a_sanitizer_report_fails_a_test_that_ignores_the_status(self) -> None:
        source = self.write(
            "faulty.c",
            "int main(int n, char** v) { int* p = __builtin_malloc(4); return p[n] << 40 * n; }",
        )

        class Careless(e2e.TestCase):
            def runTest(self) -> None:
                self.shell(f"{source.parent}/faulty")

        for sanitizer, words in ("address", "heap-buffer-overflow"), ("shift", "shift exponent"):
            self.compile(source, "faulty", f"-O0 -fsanitize={sanitizer}", "clang-19")
            result = unittest.TestResult()
            Careless().run(result)
            self.assertIn(words, "".join(text for _, text in result.failures))

    def test_records_a_compiled_program(self) -> None:
        self.write("spin.c", "int main(void) { for (volatile int i = 0; i < 50000000; ++i); }")
        self.compile("spin.c", "spin")
        self.perf_record("./spin")
        self.assertIn("main", self.output("perf script -i perf.data -F ip,sym").split())

    def test_builds_go(self) -> None:
        self.write("hello.go", 'package main\nfunc main() { println("hello") }\n')
        self.go_build("hello.go", "hello")
        self.assertEqual(self.check("./hello").stderr, "hello\n")
