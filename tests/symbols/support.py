"""What the tests of naming share: profiles of chosen addresses, and another symbolizer's view."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tests.support import e2e, profile_proto
from tests.support.profile_proto import Location, Mapping, Profile, Sample, ValueType

PAGE = 4096
LOADED_AT = 0x7F12_3400_0000
SOURCES = "tests/symbols/programs"

# The stack of chain.c where it spins, innermost first. `step` is inlined.
IN_HOT = ["step", "hot"]


class Frame(NamedTuple):
    symbol: str
    file: str = ""
    line: int = 0
    column: int = 0
    start_line: int = 0


Frames = dict[int, list[Frame]]


def profile_of(*places: tuple[Mapping | None, Iterable[int]]) -> Profile:
    """One sample at each run-time address."""
    samples = [Sample([Location(m, at)], [1]) for m, addresses in places for at in addresses]
    return Profile([ValueType("samples", "count")], samples)


def names_of(profile: Profile) -> list[list[str]]:
    """For each sample, the names at its leaf, innermost first."""
    return [[line.function.name for line in s.locations[0].lines] for s in profile.samples]


def frames_at(location: Location) -> list[Frame]:
    return [
        Frame(n.function.system_name, n.function.file, n.line, n.column, n.function.start_line)
        for n in location.lines
    ]


def llvm_frame(reply: dict[str, Any]) -> Frame:
    frame = Frame(
        *(reply[key] for key in ("FunctionName", "FileName", "Line", "Column", "StartLine"))
    )
    # Without DWARF, LLVM guesses a file from the order of the symbols.
    return frame if frame.line or "/" in frame.file else frame._replace(file="")


class Image:
    """An ELF file as binutils see it, and as a loader would map it."""

    def __init__(self, test: e2e.TestCase, path: str | Path) -> None:
        test.require("readelf")
        self.test, self.path = test, test.dir / path
        self.headers = test.output(f"readelf -W -h -l -S -n {e2e.quote(self.path)}")
        self.build_id = "".join(re.findall(r"Build ID: (\w+)", self.headers))
        self.bias = 0 if re.search(r"Type: +EXEC", self.headers) else LOADED_AT

    def section(self, name: str) -> range:
        """Its addresses."""
        row = re.findall(rf"\] {re.escape(name)} +\w+ +(\w+) \w+ (\w+)", self.headers)[0]
        return range(int(row[0], 16), int(row[0], 16) + int(row[1], 16))

    def stored(self, name: str) -> range:
        """A section's offsets in the file."""
        row = re.findall(rf"\] {re.escape(name)} +\w+ +\w+ (\w+) (\w+)", self.headers)[0]
        return range(int(row[0], 16), int(row[0], 16) + int(row[1], 16))

    def functions(self) -> dict[str, range]:
        """The addresses of each that has a size."""
        table = self.test.output(f"readelf -W -s {e2e.quote(self.path)}")
        rows = re.findall(r": (\w+) +([1-9]\d*|0x\w+) FUNC +\w+ +\w+ +\d+ (\S+)", table)
        return {name: range(int(at, 16), int(at, 16) + int(size, 0)) for at, size, name in rows}

    def code(self, stride: int = 1) -> list[int]:
        return sorted({at for body in self.functions().values() for at in body[::stride]})

    def mappings(self) -> list[Mapping]:
        mappings = []
        for row in re.findall(r"LOAD +(\w+) (\w+) \w+ \w+ (\w+) ..E", self.headers):
            offset, address, size = (int(word, 16) for word in row)
            start, limit = address // PAGE * PAGE, -(-(address + size) // PAGE) * PAGE
            place = start + self.bias, limit + self.bias, offset // PAGE * PAGE
            mappings.append(Mapping(*place, str(self.path), self.build_id))
        return mappings

    def profile(self, addresses: Sequence[int], **changes: str) -> Profile:
        """One sample at each ELF address. `changes` are to the mappings."""
        loaded = [at + self.bias for at in addresses]
        places = [(m, [at for at in loaded if m.start <= at < m.limit]) for m in self.mappings()]
        return profile_of(*((m._replace(**changes), at) for m, at in places))  # type: ignore[arg-type]


class SymbolTest(e2e.TestCase):
    def build(self, source: str, output: str, flags: str = "", compiler: str = "") -> Image:
        return Image(self, self.compile(f"{SOURCES}/{source}", output, f"-O2 {flags}", compiler))

    def require_namespaces(self) -> None:
        if self.shell("unshare -Urmpf true").status != 0:
            e2e.unavailable("user namespaces are denied")

    def start_container(self, steps: str = "true") -> None:
        """Takes the steps in a mount namespace that lasts as long as the test."""
        self.require_namespaces()
        process = self.start(f"exec unshare -Urm sh -c '{steps} && echo ready && exec sleep 600'")
        assert process.stdout is not None
        self.assertEqual(process.stdout.readline(), b"ready\n")

    def save(self, profile: Profile, name: str = "bare.pb") -> None:
        self.write(name, profile_proto.serialize(profile, compress=False))

    def symbolize(self, flags: str = "", prefix: str = "") -> tuple[Profile, str]:
        """The result for the saved profile, and the messages."""
        result = self.check(f"{prefix} pbsymbolize bare.pb {flags}")
        return profile_proto.parse(result.stdout), result.stderr

    def frames(self, image: Image, addresses: Sequence[int], flags: str = "--strict") -> Frames:
        """Ours, by ELF address."""
        self.save(image.profile(addresses))
        leaves = (sample.locations[0] for sample in self.symbolize(flags)[0].samples)
        return {at.address - image.bias: frames_at(at) for at in leaves}

    def llvm_frames(self, image: Image, addresses: Sequence[int]) -> Frames:
        self.require("llvm-symbolizer-19")
        command = f"llvm-symbolizer-19 --output-style=JSON --no-demangle -e {e2e.quote(image.path)}"
        replies = self.output(command, "".join(f"{at:#x}\n" for at in addresses).encode())
        return {
            int(reply["Address"], 16): list(map(llvm_frame, reply["Symbol"]))
            for reply in map(json.loads, replies.splitlines())
        }

    def assert_same_frames(self, ours: Frames, theirs: Frames) -> None:
        """They must include inlined ones, or the comparison would say little."""
        self.assertEqual(ours.keys(), theirs.keys())
        self.assertGreater(max(map(len, theirs.values())), 1)
        wrong = [at for at in ours if ours[at] != theirs[at]]
        for at in wrong[:1]:
            self.assertEqual(ours[at], theirs[at], f"at {at:#x}, of {len(wrong)} in {len(ours)}")


class ChainTest(SymbolTest):
    """Starts with the program `chain`, and a saved profile of one address in it."""

    def setUp(self) -> None:
        super().setUp()
        self.prepare()

    def prepare(self, flags: str = "") -> None:
        self.chain = self.build("chain.c", "chain", flags)
        frames = self.llvm_frames(self.chain, self.chain.functions()["hot"])
        self.address = next(at for at in frames if len(frames[at]) == len(IN_HOT))
        self.save(self.chain.profile([self.address]))

    def split_off(self, debug_file: str) -> None:
        """Moves all symbols into another file."""
        (self.dir / debug_file).parent.mkdir(parents=True, exist_ok=True)
        self.check(f"objcopy --only-keep-debug chain {e2e.quote(debug_file)} && strip chain")

    def by_build_id(self, root: str) -> str:
        return f"{root}/.build-id/{self.chain.build_id[:2]}/{self.chain.build_id[2:]}"

    def build_impostor(self, output: str, flags: str = "") -> None:
        """The same code at the same addresses, under other names."""
        self.build("chain.c", "impostor", f"-Dhot=not -Dstep=stop {flags}")
        self.write(output, self.read("impostor"))

    def assert_named(self, flags: str = "", prefix: str = "") -> None:
        profile, messages = self.symbolize(flags, prefix)
        self.assertEqual((names_of(profile), messages), ([IN_HOT], ""))

    def assert_unnamed(self, *words: str, flags: str = "", prefix: str = "") -> str:
        """The messages have all the words."""
        profile, messages = self.symbolize(flags, prefix)
        self.assertEqual(names_of(profile), [[]])
        for word in words:
            self.assertIn(word, messages)
        return messages
