"""What the real perf script prints with its various fields, compared with the recording itself."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from tests.support import e2e
from tests.support.profile_proto import Profile, Sample

THREADS = {"pool 12", "tmux: server", "cafe", "a;b [003]"}

OPTIONS = (
    "",
    "--header --ns --show-task-events --show-mmap-events",
    "-F +pid,+misc,+tod",
    "-F -time",
    "-F -period,-event",
    "-F -dso,-symoff",
    "-F +addr,+iregs",
    "-F ip,sym",
    "-F comm,tid,ip,sym,dso",
    "-F comm,pid,tid,time,event,ip,sym,dso",
)


def counts(profile: Profile) -> Iterator[tuple[Sample, int]]:
    """Each sample and its count, for every event."""
    for name, _ in profile.sample_types:
        if name == "samples" or name.endswith("_sample"):
            yield from profile.weighted(name)


def totals(profile: Profile) -> dict:
    return {kind: profile.total(kind.type) for kind in profile.sample_types}


class RecordTest(e2e.TestCase):
    def setUp(self) -> None:
        super().setUp()
        self.compile("tests/stacks/work.cc", "work", "-pthread")

    def convert(self, options: str = "", flags: str = "") -> Profile:
        return self.profile(f"perf script {options} | stacks2pb --strict {flags}")

    def assert_all_fields_agree(self, options: Iterable[str]) -> None:
        """The stacks are those of the plainest text, where a line is an address and a name."""
        text = self.output("perf script -F ip,sym")
        expected = Counter(
            tuple(re.findall(r"(?m)^\s*[0-9a-f]+ (.*?)(?: \(inlined\))?$", sample))
            for sample in text.strip("\n").split("\n\n" if "\t" in text else "\n")
        )
        for option in options:
            with self.subTest(option):
                stacks, comms = Counter(), set()
                for sample, count in counts(self.convert(option)):
                    stacks[tuple(re.sub("^0x.*", "[unknown]", n) for n in sample.names)] += count
                    comms.add(sample.label("comm"))
                self.assertEqual(stacks, expected)
                self.assertEqual(comms - {"work"}, {None} if option == "-F ip,sym" else THREADS)

    def test_fields_with_call_chains(self) -> None:
        self.perf_record("-g -d -I -k mono --sample-cpu -F 999 ./work")
        self.assert_all_fields_agree(OPTIONS)

    def test_fields_without_call_chains(self) -> None:
        self.perf_record("-d -I -k mono -F 999 ./work")
        self.assert_all_fields_agree(OPTIONS)

    def test_inlined_frames_and_lines(self) -> None:
        self.perf_record("--call-graph dwarf,1024 -F 499 ./work")
        self.assert_all_fields_agree(["-F +srcline"])
        profile = self.convert("-F +srcline")
        places = [
            [(line.function.name, line.function.file) for line in place.lines]
            for place in profile.locations
            if place.mapping == profile.mappings[0]
        ]
        self.assertEqual(profile.mappings[0].file, str(self.dir / "work"))
        self.assertIn([("Burn", "burn.h"), ("main", "work.cc")], places)

    def test_events_and_labels_are_those_of_the_recording(self) -> None:
        self.require_perf(kernel=True, system_wide=True)
        events = "cpu-clock,page-faults/period=3/,sched:sched_switch"
        self.perf_record("-g --sample-cpu ./work", event=events)
        direct = self.profile("perf_to_profile --symbolize=none --labels=pid,tid,cpu perf.data")
        self.assertEqual(totals(self.convert()), totals(direct))
        fields = "-F comm,pid,tid,cpu,time,period,event,ip,sym,dso"
        ours = self.convert(f"--header {fields}", "--labels=pid,tid,cpu")
        self.assertEqual(ours.sample_types, direct.sample_types)
        self.assertEqual(ours.default_sample_type, direct.default_sample_type)
        for key in "pid", "tid", "cpu":
            self.assertEqual(ours.by_label(key), direct.by_label(key))
        self.assertEqual(*({(x.key, x.unit) for x in p.samples[0].labels} for p in (ours, direct)))
        self.assertIn("[kernel.kallsyms]", [mapping.file for mapping in ours.mappings])

    def test_pprof_reads_the_result_without_the_binaries(self) -> None:
        self.perf_record("-g ./work")
        self.check("perf script | stacks2pb -o out.pb.gz && rm work")
        self.assertRegex(self.pprof("-top out.pb.gz"), r"(?s)File: work.*Task<.*>::operator")
