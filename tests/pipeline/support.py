"""Profiles for the tests of the pipeline's filters, and a way to compare them."""

import csv
import io
import random
from collections.abc import Sequence
from typing import Any

from tests.support import e2e, profile_proto
from tests.support.profile_proto import Function, Label, Line, Location, Mapping, Profile, Sample

_NAMES = ["main", "parse", "parse_list", "lex", "eval", "add", "ns::Map::find", "malloc", "sbrk"]
_BINARIES = {"/bin/app": "aa11", "/lib/libm.so.6": "bb22", "/lib/libz.so.1": ""}


def _code() -> list[tuple[str, int, tuple[Line, ...]]]:
    """The same for all seeds, so that random profiles have places in common."""
    rng = random.Random(0)
    functions = [Function(name, name, f"src/{'abc'[i % 3]}.cc", i) for i, name in enumerate(_NAMES)]

    def lines(count: int) -> tuple[Line, ...]:
        return tuple(Line(rng.choice(functions), rng.randint(10, 13)) for _ in range(count))

    counts = [0, 1, 1, 1, 1, 2, 3]
    return [(file, 16 * (i + 1), lines(n)) for file in _BINARIES for i, n in enumerate(counts)]


def _labels(rng: random.Random) -> list[Label]:
    labels = [
        Label("comm", rng.choice(["sh", "shard", "make"])),
        Label("phase", rng.choice(["load", "run"])),
        Label("cpu", rng.randint(0, 3), "cpu"),
        Label("bytes", rng.choice([512, 1024, 4096])),
    ]
    return rng.sample(labels, rng.randint(0, 3))


def random_profile(seed: int, types: Sequence[str] = ("samples/count", "cpu/ms")) -> Profile:
    """Has recursion, inlining, frames without names, zeros, and load addresses of its own."""
    rng = random.Random(seed)
    mappings = {}
    for i, (file, build_id) in enumerate(_BINARIES.items()):
        start = (i + 1 << 32) + (rng.randrange(3) << 20)
        mappings[file] = Mapping(start, start + 0x4000, 0x1000, file, build_id, *[True] * 4)
    places = [Location(mappings[f], mappings[f].start + at, lines) for f, at, lines in _code()]
    profile = profile_proto.from_stacks({}, types)
    profile.mappings = list(mappings.values())
    for _ in range(120):
        stack = rng.choices(places, k=rng.choice([1, 1, 2, 3, 6]))
        profile.samples.append(Sample(stack, [rng.randrange(9) for _ in types], _labels(rng)))
    profile.period_type, profile.period = profile.sample_types[-1], rng.randint(1, 9)
    profile.time_nanos, profile.duration_nanos = rng.randint(1, 999), rng.randint(1, 999)
    profile.comments = [f"host: {rng.randrange(3)}"]
    return profile


def content(profile: Profile) -> dict[Any, list[int]]:
    """The values of each distinct sample, apart from order and load addresses."""

    def place(at: Location) -> Any:
        mapping = at.mapping or Mapping()
        return mapping.file, at.address - mapping.start, at.lines

    sums: dict[Any, list[int]] = {}
    for sample in profile.samples:
        key = tuple(map(place, sample.locations)), frozenset(sample.labels)
        old = sums.get(key, [0] * len(sample.values))
        sums[key] = [a + b for a, b in zip(old, sample.values, strict=True)]
    return {key: values for key, values in sums.items() if any(values)}


class TestCase(e2e.TestCase):
    def save(self, name: str, profile: Profile) -> None:
        self.write(name, profile_proto.serialize(profile))

    def save_stacks(self, name: str, stacks: Any, *types: str) -> None:
        self.save(name, profile_proto.from_stacks(stacks, types or ["samples/count"]))

    def table(self, command: str) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.output(command))))
