"""What a filter says: help, usage errors, warnings, and how it treats a terminal."""

import contextlib
import os
import subprocess
import time

from tests.filter import demo
from tests.filter.demo import CONVERT, TOOL
from tests.support import profile_proto


class UsageTest(demo.TestCase):
    def test_help_has_the_shared_flags_and_examples(self) -> None:
        text = self.output("perf_to_profile --help")
        self.assertRegex(text, r"^Usage: perf_to_profile ")
        for flag in "-i,", "-o,", "-f,", "--threads=N", "--strict", "--quiet", "--version":
            self.assertIn(f" {flag}", text)
        self.assertRegex(text, r"\nExamples:\n  \S")
        self.assertLessEqual(max(map(len, text.splitlines())), 100)

    def test_version(self) -> None:
        text = self.output("perf_to_profile --version")
        self.assertRegex(text, r"^perf_to_profile \(profconv\) \d+\.\d+\.\d+\n$")

    def test_a_usage_error_exits_2_and_points_to_the_help(self) -> None:
        for arguments, problem in {
            "--nonsense": "--nonsense",
            "--threads=many": "--threads=many",
            "-o": "needs a value",
            "-o ''": "needs a path",
            "-output=x": "--output=x",
            "second.data": "one input",
            "-i second.data": "one input",
        }.items():
            with self.subTest(arguments):
                self.assert_fails(f"{CONVERT} {arguments}", problem, "--help", status=2)
        self.assertEqual(self.new_files(), [])


class WarningTest(demo.TestCase):
    def setUp(self) -> None:
        super().setUp()
        self.write("cut.data", self.read("perf.data")[:30_000])

    def test_a_warning_is_a_line_and_no_failure(self) -> None:
        result = self.check(f"{TOOL} cut.data")
        self.assertRegex(result.stderr, r"^perf_to_profile: warning: cut\.data: ")
        self.assertGreater(profile_proto.parse(result.stdout).total(), 0)

    def test_quiet_hides_warnings_but_not_errors(self) -> None:
        self.assertEqual(self.check(f"{TOOL} cut.data --quiet").stderr, "")
        self.assert_fails(f"{TOOL} gone.data --quiet", "gone.data")

    def test_strict_fails_before_anything_is_written(self) -> None:
        self.assert_fails(f"{TOOL} cut.data --strict --quiet", "--strict", "cut.data")
        self.assertEqual(self.shell(f"{TOOL} cut.data --strict -o out").status, 1)
        self.assertEqual(self.new_files(), ["cut.data"])
        self.assert_is_the_profile(self.check(f"{CONVERT} --strict").stdout)

    def test_a_binary_without_symbols_is_only_a_note(self) -> None:
        self.check("strip primes")
        self.assertRegex(self.check(f"{CONVERT} --strict").stderr, r"^perf_to_profile: note: ")
        self.assertEqual(self.check(f"{CONVERT} --strict --quiet").stderr, "")


class TerminalTest(demo.TestCase):
    def on_terminal(self, command: str, stream: str) -> subprocess.Popen[bytes]:
        self.screen, terminal = os.openpty()
        self.addCleanup(os.close, self.screen)
        process = self.start(command, **{"stdin": subprocess.PIPE, stream: terminal})
        os.close(terminal)
        return process

    def shown(self) -> bytes:
        text = b""
        with contextlib.suppress(OSError):  # How Linux says that the other end is closed.
            while more := os.read(self.screen, 4096):
                text += more
        return text

    def feed_slowly(self, process: subprocess.Popen[bytes]) -> str:
        """Makes the work last over a second. Gives what went to a piped standard error."""
        assert process.stdin
        # More than a pipe holds, so that the filter is surely running when the pause starts.
        process.stdin.write(self.read("perf.data") + bytes(1 << 20))
        time.sleep(1.1)
        result = self.finish(process)
        self.assert_is_the_profile(result.stdout)
        return result.stderr

    def test_a_profile_is_not_written_to_it(self) -> None:
        result = self.finish(self.on_terminal(CONVERT, "stdout"))
        self.assertEqual(result.status, 2)
        self.assertRegex(result.stderr, "terminal.*-o FILE")
        self.assertEqual(self.shown(), b"")

    def test_no_input_is_awaited_from_it(self) -> None:
        result = self.finish(self.on_terminal(TOOL, "stdin"))
        self.assertEqual(result.status, 2)
        self.assertIn("no input", result.stderr)

    def test_long_work_shows_progress_and_clears_it(self) -> None:
        self.feed_slowly(self.on_terminal(TOOL, "stderr"))
        self.assertRegex(self.shown(), rb"^(\r\x1b\[Kperf_to_profile: [^\r\n]+)+\r\x1b\[K$")

    def test_no_progress_when_quiet_or_not_on_a_terminal(self) -> None:
        self.feed_slowly(self.on_terminal(f"{TOOL} --quiet", "stderr"))
        self.assertEqual(self.shown(), b"")
        self.assertEqual(self.feed_slowly(self.start(TOOL, stdin=subprocess.PIPE)), "")
