"""What the tests of written recordings share."""

import re
from collections import Counter
from pathlib import PurePath

from tests.perf.perf_data import Recording
from tests.support import e2e, profile_proto

APP, LIB, KERNEL_AT = 0x400000, 0x7F0000000000, 0xFFFFFFFF81000000
KALLSYMS = "".join(
    f"{KERNEL_AT + at:x} T {name}\n"
    for at, name in {0: "_text", 0x10: "schedule", 0x100000: "_etext"}.items()
)
# In pipe mode, perf script prints a symbol although none is asked for.
_SAMPLE = r"(\d+) +(\S+): ((?:\s*[0-9a-f]+ (?:\[unknown\] )?\(.*\))+)"


def started(recording: Recording | None = None) -> Recording:
    """With a kernel, and the process 10, which runs /x/app with /x/lib."""
    recording = recording or Recording()
    recording.kernel(KERNEL_AT)
    recording.comm(0, 10, "app")
    recording.mmap(0, 10, APP, 0x10000, "/x/app")
    recording.mmap(0, 10, LIB, 0x10000, "/x/lib")
    return recording


def short(path: str) -> str:
    return "kernel" if path.startswith("[kernel") else PurePath(path).name


def place(location: profile_proto.Location) -> str:
    """FILE+OFFSET, or the address where there is no file."""
    mapping = location.mapping
    if mapping is None:
        return f"{location.address:x}"
    offset = 0 if mapping.file.startswith("[kernel") else mapping.offset
    return f"{short(mapping.file)}+{location.address - mapping.start + offset:x}"


def places(profile: profile_proto.Profile, event: str = "cpu-clock") -> dict[str, int]:
    """Samples by stack, leaf first."""
    counts: Counter[str] = Counter()
    for sample, count in profile.weighted(f"{event}_sample"):
        counts[" ".join(map(place, sample.locations))] += count
    return dict(counts)


class WrittenTest(e2e.TestCase):
    def convert(self, recording: Recording, flags: str = "") -> profile_proto.Profile:
        self.write("perf.data", recording.file())
        return self.profile(f"perf_to_profile --symbolize=none perf.data {flags}")

    def convert_as_perf_does(self, recording: Recording) -> profile_proto.Profile:
        """Has the real perf read the file too, so that writer and reader share no mistake."""
        profile = self.convert(recording)
        self.assert_perf_agrees(profile, "-i perf.data")
        return profile

    def assert_perf_agrees(self, profile: profile_proto.Profile, source: str) -> None:
        """Each event has the same periods in the same sequences of files."""
        self.require("perf")
        theirs: Counter[tuple[str, ...]] = Counter()
        text = self.output(f"perf script -f --no-inline -F period,event,ip,dso {source}")
        for period, event, frames in re.findall(_SAMPLE, text):
            theirs[event, *map(short, re.findall(r"\((.*)\)", frames))] += int(period)
        ours: Counter[tuple[str, ...]] = Counter()
        for name, _ in profile.sample_types[1::2]:
            for sample, period in profile.weighted(name):
                files = (
                    short(at.mapping.file) if at.mapping else "[unknown]" for at in sample.locations
                )
                ours[name.removesuffix("_event"), *files] += period
        self.assertEqual(ours, theirs, text)
