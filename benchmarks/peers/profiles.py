"""Makes the benchmarks' inputs other than recordings. All are seeded."""

import random
import re
import subprocess
from itertools import accumulate
from pathlib import Path

from tests.support import profile_proto as pb

_CODE_AT = 0x55D0_0000_0000


def _call_paths(dice: random.Random, count: int, sites: int) -> list[list[int]]:
    """Stacks of call sites, leaf first. Each shares its outer frames with an earlier one."""
    paths = [[0]]
    while len(paths) < count:
        callers = dice.choice(paths)
        callers = callers[dice.randrange(min(len(callers), 6)) :][-36:]
        paths.append([dice.randrange(sites) for _ in range(dice.randint(1, 8))] + callers)
    return paths


def heap(size: int, output: Path) -> None:
    """A sampled heap profile of gperftools, of `size` bytes."""
    dice = random.Random(1)
    rows = []
    while size > 0:
        for path in _call_paths(dice, 10_000, 50_000):
            count, each = dice.randint(1, 50), 16 << dice.randrange(14)
            stack = " ".join(hex(_CODE_AT + 37 * site) for site in path)
            rows.append(f"{count}: {count * each} [{3 * count}: {3 * count * each}] @ {stack}\n")
            size -= len(rows[-1])
    with output.open("w") as out:
        out.write("heap profile: 1: 16 [3: 48] @ heap_v2/524288\n")
        out.writelines(rows)
        out.write("\nMAPPED_LIBRARIES:\n")
        out.write(f"{_CODE_AT:x}-{_CODE_AT + (1 << 21):x} r-xp 00000000 08:01 7 /srv/server\n")


def fleet(count: int, folder: Path) -> None:
    """CPU profiles of one server on many hosts: 1,000 draws each from 50,000 stacks."""
    dice = random.Random(2)
    paths = _call_paths(dice, 50_000, 20_000)
    popularity = list(accumulate(1 / rank for rank in range(1, len(paths) + 1)))
    functions = [
        pb.Function(f"server::Part{i // 9}::Step{i}", f"_Z{i}", f"server/part{i // 9}.cc", i)
        for i in range(5_000)
    ]
    folder.mkdir()
    for host in range(count):
        start = _CODE_AT + (dice.randrange(1 << 20) << 12)
        mapping = pb.Mapping(start, start + (1 << 21), 0, "/srv/server", "ab" * 20, *[True] * 3)
        ranks = dice.choices(range(len(paths)), cum_weights=popularity, k=1000)
        drawn = [paths[rank] for rank in dict.fromkeys(ranks)]
        locations = {
            site: pb.Location(mapping, start + 37 * site, (pb.Line(functions[site // 4], site),))
            for site in {site for path in drawn for site in path}
        }
        cpu = pb.ValueType("cpu", "nanoseconds")
        profile = pb.Profile([pb.ValueType("samples", "count"), cpu], period_type=cpu, period=10**7)
        for path in drawn:
            hits = dice.randint(1, 9)
            profile.samples.append(pb.Sample([locations[s] for s in path], [hits, hits * 10**7]))
        (folder / f"{host:04}.pb.gz").write_bytes(pb.serialize(profile))


def addresses(binary: Path, count: int, folder: Path) -> None:
    """Random addresses in the binary's code: as a profile, and as llvm-symbolizer reads them."""
    headers = subprocess.check_output(["readelf", "-WSn", binary], text=True)
    text = re.search(r"\.text +PROGBITS +(\w+) (\w+) (\w+)", headers)
    build_id = re.search(r"Build ID: (\w+)", headers)
    if not text or not build_id:
        raise SystemExit(f"{binary} lacks code or a build ID")
    start, offset, size = (int(number, 16) for number in text.groups())
    chosen = random.Random(3).sample(range(start, start + size), count)
    mapping = pb.Mapping(start, start + size, offset, str(binary), build_id[1])
    samples = [pb.Sample([pb.Location(mapping, address)], [1]) for address in chosen]
    profile = pb.Profile([pb.ValueType("samples", "count")], samples)
    folder.mkdir()
    (folder / "profile").write_bytes(pb.serialize(profile))
    (folder / "list").write_text("".join(f"{address:#x}\n" for address in chosen))
