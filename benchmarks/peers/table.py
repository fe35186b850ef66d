"""Prints the filters' time and memory beside those of their peers, as a Markdown table."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from shlex import quote

from benchmarks.peers import formats, profiles, recordings
from benchmarks.peers.measure import costs
from tests.support import profile_proto

ROOT = Path(__file__).parents[2]
PERF_REPORT = "perf report --stdio --no-children -g none --no-inline -i"
CONVERT = {
    "build": "perf_to_profile",
    "service": "perf_to_profile",
    "dwarf": "perf_to_profile --symbolize=none",  # samply unwinds, but does not symbolize.
}
TITLES = {"build": "system-wide build", "service": "one hot service", "dwarf": "DWARF stacks"}


def output(command: str) -> bytes:
    return subprocess.check_output(command, shell=True)


def total(command: str) -> int:
    return sum(int(line.split()[-1]) for line in output(f"{command} | pb2folded").splitlines())


def size(path: Path) -> str:
    return f"{path.stat().st_size / 2**20:,.0f} MB"


def pprof() -> str:
    """The program itself, since `go tool` would build it again in each empty home."""
    found = output("go tool -n pprof").decode().strip() if shutil.which("go") else "pprof"
    return f"{quote(found)} -proto -symbolize=none"


def frames_that_differ(binary: Path, folder: Path) -> int:
    """At how many addresses the functions and lines are not those that llvm-symbolizer gives."""
    named = profile_proto.parse(output(f"pbsymbolize -q {quote(str(folder))}/profile"))
    ours = {
        at.address: [(line.function.system_name, line.line) for line in at.lines]
        for at in named.locations
    }
    command = f"llvm-symbolizer-19 --no-demangle --output-style=JSON -e {quote(str(binary))}"
    differing = 0
    for text in output(f"{command} < {quote(str(folder))}/list").splitlines():
        answer = json.loads(text)
        theirs = [(f["FunctionName"], f["Line"]) for f in answer["Symbol"] if f["FunctionName"]]
        differing += ours[int(answer["Address"], 16)] != theirs
    return differing


class Table:
    """Each public method gives some rows."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._folder: Path = options.dir.resolve()
        self._runs: int = options.runs
        self._google: Path | None = options.google and options.google.resolve()
        self._folder.mkdir(parents=True, exist_ok=True)

    def build(self) -> Iterator[str]:
        yield self._convert("build", "perf report", PERF_REPORT)
        if self._google:
            path = quote(str(self._recording("build")))
            ours = f"perf_to_profile --symbolize=none {path}"
            theirs = f"{quote(str(self._google))} -f -o out.pb -i {path}"
            yield self._row("the same, not symbolized", ours, "Google's converter", theirs)

    def service(self) -> Iterator[str]:
        yield self._convert("service", "perf report", PERF_REPORT)

    def dwarf(self) -> Iterator[str]:
        yield self._convert("dwarf", "samply import", "samply import --save-only -o out.json.gz")

    def reports(self) -> Iterator[str]:
        path = quote(str(self._recording("build")))
        for command in "pbtop", "pb2flame":
            work = f"`{command}` on the build"
            yield self._row(work, f"{command} {path}", "perf report", f"{PERF_REPORT} {path}")
        ours, theirs = (
            f"{start} -o out.json.gz {path}" for start in ("profconv", "samply import --save-only")
        )
        yield self._row("the build to the Firefox format", ours, "samply import", theirs)

    def jfr(self) -> Iterator[str]:
        (self._folder / "Read.java").write_text(formats.READ_JFR)
        subprocess.run(["javac", "Read.java"], cwd=self._folder, check=True)
        yield self._read("JFR", "jfr", "RecordingFile", f"java -cp {quote(str(self._folder))} Read")

    def v8(self) -> Iterator[str]:
        self._input("cpuprofile", formats.cpu_profile)
        script = """JSON.parse(fs.readFileSync(process.argv[1], "utf8"))"""
        yield self._read("V8", "cpuprofile", "JSON.parse", f"node -e {quote(script)}")

    def callgrind(self) -> Iterator[str]:
        yield self._read("Callgrind", "callgrind", "callgrind_annotate", "callgrind_annotate")

    def heaptrack(self) -> Iterator[str]:
        yield self._read("heaptrack", "heaptrack.zst", "heaptrack_print", "heaptrack_print")

    def symbols(self) -> Iterator[str]:
        jvm = min(Path("/usr/lib/jvm").glob("java-17-*/lib/server/libjvm.so"))
        folder = self._input("addresses", partial(profiles.addresses, jvm, 100_000))
        ours = f"pbsymbolize {quote(str(folder))}/profile"
        theirs = f"llvm-symbolizer-19 -e {jvm} < {quote(str(folder))}/list"
        work = f"100,000 addresses in libjvm; frames differ at {frames_that_differ(jvm, folder):,}"
        yield self._row(work, ours, "llvm-symbolizer 19", theirs)

    def heap(self) -> Iterator[str]:
        path = self._input("heap", partial(profiles.heap, 100 << 20))
        ours = f"legacy2pb --symbolize=none {quote(str(path))}"
        theirs = f"{pprof()} {quote(str(path))}"
        yield self._row(f"legacy heap profile, {size(path)}", ours, "pprof -proto", theirs)

    def merge(self) -> Iterator[str]:
        files = quote(str(self._input("fleet", partial(profiles.fleet, 1000)))) + "/*"
        work = "merging 1,000 profiles"
        yield self._row(work, f"pbmerge {files}", "pprof -proto", f"{pprof()} {files}")

    def tiny(self) -> Iterator[str]:
        demo = quote(str(ROOT / "testdata/demo"))
        ours = f"perf_to_profile --symbolize=none {demo}/perf.data"
        yield self._row("a tiny recording, not symbolized", ours)
        yield self._row(
            "the same, symbolized", f"perf_to_profile --binary={demo}/primes {demo}/perf.data"
        )

    def scale(self) -> Iterator[str]:
        for name, convert in CONVERT.items():
            short, long = self._recording(name), self._folder / "long.data"
            recordings.lengthen(short, 10, long)
            try:
                commands = [f"{convert} -q {quote(str(path))}" for path in (long, short)]
                many, few = (total(command) for command in commands)
                if many != 10 * few:
                    raise SystemExit(f"{name}: a total of {many} is not ten times {few}")
                work = f"{TITLES[name]}, ten times as long: {size(long)}"
                yield self._row(work, commands[0], "the original", commands[1])
            finally:
                long.unlink()

    def _input(self, name: str, make: Callable[[Path], None]) -> Path:
        path = self._folder / name
        if not path.exists():
            print(f"making {path}", file=sys.stderr)
            with tempfile.TemporaryDirectory(dir=self._folder) as unfinished:
                make(Path(unfinished, name))
                Path(unfinished, name).rename(path)
        return path

    def _recording(self, name: str) -> Path:
        return self._input(f"{name}.data", partial(recordings.record, name, self._folder))

    def _convert(self, name: str, peer: str, peer_command: str) -> str:
        path = self._recording(name)
        ours, theirs = (f"{start} {quote(str(path))}" for start in (CONVERT[name], peer_command))
        return self._row(f"{TITLES[name]}, {size(path)}", ours, peer, theirs)

    def _read(self, title: str, name: str, peer: str, peer_command: str) -> str:
        path = self._input(name, formats.record)
        ours, theirs = (f"{start} {quote(str(path))}" for start in ("profconv", peer_command))
        return self._row(f"{title}, {size(path)}", ours, peer, theirs)

    def _row(self, work: str, ours: str, peer: str = "", theirs: str = "") -> str:
        if not theirs or not shutil.which(theirs.split()[0].strip("'")):
            (mine,) = costs([ours], self._runs)
            return f"| {work} | {mine} | {peer and peer + ' is not installed'} | | |"
        mine, other = costs([ours, theirs], self._runs)
        speed, memory = other.seconds / mine.seconds, mine.megabytes / other.megabytes
        return f"| {work} | {mine} | {peer}: {other} | {speed:.3g}x | {memory:.2f} |"


def main() -> None:
    names = [name for name in vars(Table) if not name.startswith("_")]
    parser = argparse.ArgumentParser("benchmarks/compare", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"some of: {' '.join(names)}")
    parser.add_argument("--runs", type=int, default=5, help="of each command (default: 5)")
    parser.add_argument("--google", type=Path, help="the path of Google's perf_to_profile")
    parser.add_argument(
        "--dir",
        type=Path,
        default=Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "profconv/inputs"),
        help="where the inputs are kept; it needs 6 GB (default: %(default)s)",
    )
    options = parser.parse_args()
    if unknown := set(options.rows) - set(names):
        parser.error(f"no such row: {min(unknown)}")
    table = Table(options)
    print("| work | profconv | beside | speed | memory |\n|---|---|---|---|---|", flush=True)
    for name in options.rows or names:
        for row in getattr(table, name)():
            print(row, flush=True)


if __name__ == "__main__":
    main()
