"""Seeds of HPCToolkit databases and of profile.proto."""

import gzip
from dataclasses import replace

from tests.fuzz.seeds.pack import Seeds, pack
from tests.hpctoolkit import model, support
from tests.support import profile_proto
from tests.support.profile_proto import Function, Label, Line, Location, Mapping, Sample, ValueType


def _databases(version: str) -> list[bytes]:
    threads = [{"NODE": 7, "RANK": 0, "THREAD": 0}, {"RANK": 1, "THREAD": 1}]
    costs: model.Costs = {(0, 0): 0.5, (1, 0): 2, (1, 1): 3}
    main = model.call("_ZN1a1fIiEEvT_", "m.c:1", model.line("m.c:2", costs))
    runs = [model.solver(), model.Run([main], ["CPUTIME (sec)", "cycles"], threads)]
    if version == "4":
        runs.append(model.Run([model.instruction("/lib/libm.so", 0x10, 5)]))
    writers = [write for form, write in support.FORMS.items() if form.startswith(version)]
    return [pack(b"", write(run)) for write in writers for run in runs]


def _profiles() -> list[bytes]:
    labels = [Label("size", 64, "bytes"), Label("thread", "io")]
    stacks = {"main;f|g": [3, 30], "main;f;f": [2, 0], "main;0x4010": [-1, 1 << 62]}
    plain = profile_proto.from_stacks(stacks, ["samples/count", "cpu/nanoseconds"], labels)
    mapping = Mapping(0x1000, 0x2000, 0x100, "/bin/app", "abcd", True, True, True, True)
    place = Location(mapping, 0x1010, (Line(Function("a::f", "_ZN1a1fEv", "a.cc", 3), 7, 2),))
    moved = Location(mapping._replace(start=0x5000, limit=0x6000), 0x5010)
    full = replace(
        plain,
        samples=[*plain.samples, Sample([place, moved], [1, 1], [Label("pprof::base", "true")])],
        drop_frames="f|mall.c",
        keep_frames="g",
        time_nanos=1 << 60,
        duration_nanos=10**9,
        period_type=ValueType("cpu", "ms"),
        period=10,
        comments=["a comment"],
        default_sample_type="samples",
        doc_url="https://example.com/",
    )
    found = [profile_proto.serialize(each, compress=False) for each in (plain, full)]
    return [*found, gzip.compress(found[0], mtime=0)]


def seeds() -> Seeds:
    return {
        "hpctoolkit_4": _databases("4"),
        "hpctoolkit_xml": _databases("XML"),
        "codec": _profiles(),
    }
