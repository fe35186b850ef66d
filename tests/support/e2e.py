"""Support for end-to-end tests, which run the filters as a user does.

In tests/AREA/BUILD.bazel:

    load("//bazel:e2e_test.bzl", "profconv_e2e_test")

    profconv_e2e_test(name = "spin_test", filters = ["perf_to_profile"], data = ["spin.c"])

In tests/AREA/spin_test.py, which needs no main:

    from tests.support import e2e

    class SpinTest(e2e.TestCase):
        def test_names_the_hot_function(self) -> None:
            self.compile("tests/AREA/spin.c", "spin")
            self.perf_record("-g ./spin")
            profile = self.profile("perf_to_profile perf.data | tee out.pb.gz")
            self.assertGreater(profile.share("hot"), 0.9)
            self.assertIn("hot", self.pprof("-top out.pb.gz"))
            self.assert_fails("perf_to_profile spin", "spin", "--binary")

Each test has a scratch folder, `self.dir`, which is the working folder and HOME of its commands.
Commands are bash, with pipefail. `e2e.data(PATH)` finds a file of the target's `data`; a Python
module there is imported as `from tests.AREA import module`. tests/support/profile_proto.py reads
and writes profiles.

A test that lacks a program (`self.require`) or the right to profile skips with the reason, but
fails if CI is set. Tests run outside Bazel's sandbox, so /tmp, process ids and loopback are the
machine's: bind to port 0, and remove what a runtime leaves in /tmp with `self.addCleanup`.

One test alone: bazel test //tests/AREA:spin_test --test_filter=hot_function --test_output=all
"""

import fcntl
import functools
import os
import pwd
import shlex
import shutil
import signal
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from tests.support import profile_proto

ROOT = Path.cwd()
TIMEOUT_SECONDS = 240  # Only to end a hang: no test measures time.

_COMPILERS = {".c": "gcc", ".cc": "g++", ".S": "gcc", ".f90": "gfortran"}
_USER_HOME = Path(pwd.getpwuid(os.getuid()).pw_dir)  # Bazel has changed HOME.
_GO_CACHE = _USER_HOME / ".cache/go-build"  # Shared, since filling it takes most of a minute.


def data(path: str) -> Path:
    """A file or folder of the test's `data`, by its path in the repository."""
    if not (ROOT / path).exists():
        raise FileNotFoundError(f"{path} is not in the test's data")
    return ROOT / path


def quote(word: str | Path) -> str:
    return shlex.quote(str(word))


def unavailable(reason: str) -> NoReturn:
    """Skips the test for what this machine lacks. In CI, nothing may be lacking."""
    if os.environ.get("CI"):
        raise AssertionError(f"{reason} (a test may not skip when CI is set)")
    raise unittest.SkipTest(reason)


@functools.cache
def _perf_refusal(options: str) -> str:
    """Why perf cannot record with these options, or nothing if it can."""
    with tempfile.TemporaryDirectory() as folder:
        command = f"perf record --no-buildid --no-bpf-event -o probe {options} true"
        done = subprocess.run(command.split(), cwd=folder, capture_output=True, text=True)
    return " ".join(done.stderr.split())[:300] or "perf failed" if done.returncode else ""


def _stop(process: subprocess.Popen[bytes]) -> None:
    with process:
        if process.returncode is None:  # Once it is waited for, its id may be another's.
            os.killpg(process.pid, signal.SIGKILL)


@dataclass(frozen=True)
class Result:
    status: int  # Negative for a signal.
    stdout: bytes
    stderr: str

    @property
    def text(self) -> str:
        return self.stdout.decode(errors="replace")


class TestCase(unittest.TestCase):
    """A test with a scratch folder. A subclass's setUp must call this one's."""

    maxDiff = None

    def setUp(self) -> None:
        self.dir = Path(tempfile.mkdtemp(prefix="profconv-")).resolve()
        self.addCleanup(shutil.rmtree, self.dir, ignore_errors=True)
        folders = [folder for folder in os.environ["PATH"].split(":") if os.path.isabs(folder)]
        # All that commands see. A test may change it.
        self.env = {
            "PATH": ":".join([str(ROOT / "cli"), *folders]),
            "HOME": str(self.dir),
            "LC_ALL": "C.UTF-8",
            "GOCACHE": str(_GO_CACHE),
            "GOFLAGS": "-buildvcs=false",
            "GOPROXY": "off",
            "GOTOOLCHAIN": "local",
            "RUSTUP_HOME": str(_USER_HOME / ".rustup"),
        }
        self._fail_on_sanitizer_reports()

    def _fail_on_sanitizer_reports(self) -> None:
        """They go to files, since a test may expect a failure, or ignore a command's status."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="profconv-")))
        for name in "ASAN", "UBSAN", "TSAN":
            self.env[f"{name}_OPTIONS"] = f"log_path={folder}/report"
        self.env["UBSAN_OPTIONS"] += ":print_stacktrace=1"

        def check() -> None:
            for report in folder.iterdir():
                self.fail(f"a sanitizer reported:\n{report.read_text(errors='replace')}")

        self.addCleanup(check)

    # Files.

    def write(self, name: str, content: str | bytes) -> Path:
        """Makes a file in the scratch folder, and the folders that lead to it."""
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name: str) -> bytes:
        return (self.dir / name).read_bytes()

    # Commands.

    def start(self, command: str, **options: Any) -> subprocess.Popen[bytes]:
        """Starts a command, with Popen's options. If it outlasts the test, its group is killed.

        Write "exec PROGRAM" to have the program's own process id.
        """
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process: subprocess.Popen[Any] = subprocess.Popen(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=self.dir,
            env=self.env,
            start_new_session=True,
            **(pipes | options),
        )
        self.addCleanup(_stop, process)
        return process

    def finish(self, process: subprocess.Popen[bytes], stdin: bytes | None = None) -> Result:
        """Waits for a command that was started."""
        stdout, stderr = process.communicate(stdin, timeout=TIMEOUT_SECONDS)
        return Result(process.returncode, stdout or b"", (stderr or b"").decode(errors="replace"))

    def shell(self, command: str, stdin: bytes = b"") -> Result:
        """Runs a command that may fail."""
        source = subprocess.PIPE if stdin else subprocess.DEVNULL
        return self.finish(self.start(command, stdin=source), stdin or None)

    def check(self, command: str, stdin: bytes = b"") -> Result:
        """Runs a command that must succeed."""
        result = self.shell(command, stdin)
        self.assertEqual(result.status, 0, f"{command}\n{result.stderr}")
        return result

    def output(self, command: str, stdin: bytes = b"") -> str:
        """The text that a successful command writes."""
        return self.check(command, stdin).text

    def profile(self, command: str, stdin: bytes = b"") -> profile_proto.Profile:
        """The profile that a successful command writes."""
        return profile_proto.parse(self.check(command, stdin).stdout)

    def assert_fails(self, command: str, *words: str, status: int = 1, stdin: bytes = b"") -> str:
        """Expects no output, and one line of error that has all the words. Gives the line."""
        result = self.shell(command, stdin)
        self.assertEqual(result.status, status, f"{command}\n{result.stderr}")
        self.assertEqual(result.stdout, b"")
        self.assertEqual(result.stderr.count("\n"), 1, result.stderr)
        for word in words:
            self.assertIn(word, result.stderr)
        return result.stderr

    # Real producers and consumers.

    def require(self, *programs: str) -> None:
        for program in programs:
            if not shutil.which(program, path=self.env["PATH"]):
                unavailable(f"{program} is not installed; run tools/deps test")

    def require_perf(self, kernel: bool = False, system_wide: bool = False) -> None:
        """Needs the right to profile: one's own programs, and what the arguments add."""
        self.require("perf")
        options = f"-e cpu-clock:{'k' if kernel else 'u'}{' -a' if system_wide else ''}"
        if refusal := _perf_refusal(options):
            unavailable(f"perf record {options} is denied: {refusal}")

    def large_buffers(self) -> str:
        """Options for perf record that keep stack copies from being lost, if the user may."""
        self.require_perf()
        return "" if _perf_refusal("-e cpu-clock:u -m 1024") else "-m 1024"

    def compile(self, source: str | Path, output: str, flags: str = "", compiler: str = "") -> Path:
        """Builds a source of the scratch folder or of `data`. `flags` override the defaults."""
        path = self.dir / source if (self.dir / source).exists() else data(str(source))
        compiler = compiler or _COMPILERS[path.suffix]
        self.require(compiler)
        defaults = f"-O1 -g -fno-omit-frame-pointer -Wl,--build-id -I {quote(ROOT)}"
        self.check(f"{compiler} {defaults} {quote(path)} -o {quote(output)} {flags}")
        return self.dir / output

    def perf_record(
        self, arguments: str, output: str = "perf.data", event: str = "cpu-clock:u"
    ) -> Result:
        """Runs `perf record`. `arguments` are its further options, and then the command.

        Binaries are not copied to perf's cache, where they would hide a test's changes to them.
        For the kernel or all processes, call `require_perf` first.
        """
        self.require_perf()
        options = f"--no-buildid-cache --no-bpf-event -e {event} -o {quote(output)}"
        return self.check(f"perf record {options} {arguments}")

    def go_build(self, source: str | Path, output: str, flags: str = "") -> Path:
        """Builds one Go file, of the scratch folder or of `data`."""
        self.require("go")
        path = self.dir / source if (self.dir / source).exists() else data(str(source))
        self.check(f"CGO_ENABLED=0 go build {flags} -o {quote(output)} {quote(path)}")
        return self.dir / output

    def require_pprof(self) -> None:
        """Readies `go tool pprof`. Newer Go builds it on first use: one test does, for all."""
        self.require("go")
        _GO_CACHE.mkdir(parents=True, exist_ok=True)
        with open(_GO_CACHE / "profconv.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self.check("go tool -n pprof")

    def pprof(self, arguments: str) -> str:
        """What `go tool pprof` prints."""
        self.require_pprof()
        return self.output(f"go tool pprof {arguments}")
