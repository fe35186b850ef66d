"""What the real perf record writes with various options, against what perf script counts."""

import re
from collections import Counter

from tests.support import e2e, profile_proto

FUNCTIONS = ("in_child", "in_parent", "in_thread")


class RecordTest(e2e.TestCase):
    def setUp(self):
        super().setUp()
        self.compile("tests/perf/phases.c", "phases", "-pthread -fno-ipa-icf -O0")

    def assert_counts(self, profile, source="-i perf.data"):
        """The samples and periods of each event and of the program's functions are perf's."""
        # A recording of all CPUs may hold another test's copy of the program, which is soon gone.
        own = {f"{function} ({self.dir}/phases)" for function in FUNCTIONS}
        theirs, ours = Counter(), Counter()
        text = self.output(f"perf script {source} --hide-call-graph -F period,event,ip,sym,dso")
        for period, event, place in re.findall(r"(?m)^ *(\d+) +(\S+): +[0-9a-f]+ (.*)$", text):
            where = place if place in own else ""
            theirs.update({(f"{event}_sample", where): 1, (f"{event}_event", where): int(period)})
        for name, _ in profile.sample_types:
            for sample, value in profile.weighted(name):
                leaf = sample.locations[0]
                place = f"{leaf.names[-1]} ({leaf.mapping and leaf.mapping.file})"
                ours[name, place if place in own else ""] += value
        self.assertEqual(dict(+ours), dict(+theirs))

    def assert_stacks(self, profile):
        for stack in "main;in_child", "main;in_parent":
            share = sum(
                value
                for text, value in profile.stacks().items()
                if text.endswith(f"{stack};Burn") or text.endswith(f"{stack}|Burn")
            )
            self.assertGreater(share, 0.15 * profile.total(), profile.stacks())

    def test_options(self):
        for options in (
            "-c 500000",
            "-z -m 16",
            "--threads",
            "--threads -z",
            "--buildid-mmap",
            "-d -W -P -T",
            "-k mono",
            "--switch-events --namespaces",
            "--overwrite",
            "--tail-synthesize",
            "-s -B --sample-identifier --timestamp-boundary --user-callchains",
        ):
            with self.subTest(options):
                self.check("rm -rf perf.data*")
                self.perf_record(f"-g {options} ./phases")
                profile = self.profile("perf_to_profile perf.data")
                self.assert_counts(profile)
                self.assert_stacks(profile)
                self.assertEqual(profile.mappings[0].file, str(self.dir / "phases"))

    def test_pipe_mode(self):
        self.require_perf()
        for options in "", "-z":
            record = f"perf record --no-bpf-event -e cpu-clock:u -g {options} -o - ./phases"
            profile = self.profile(f"{record} | tee perf.data | perf_to_profile")
            self.assert_counts(profile, "-i - < perf.data")
            self.assert_stacks(profile)

    def test_a_stream_that_describes_its_events_last(self):
        self.require_perf()
        for options in "--overwrite", "--tail-synthesize -z":  # perf cannot read these itself.
            record = f"perf record --no-bpf-event -e cpu-clock:u -g {options} -o - ./phases"
            profile = self.profile(f"{record} | perf_to_profile")
            self.assertEqual(len(profile.sample_types), 2)
            self.assert_stacks(profile)

    def test_build_ids_that_perf_inject_adds_to_a_stream(self):
        self.require_perf()
        record = "perf record --no-bpf-event -e cpu-clock:u -g -o - ./phases"
        profile = self.profile(
            f"{record} | HOME=$PWD perf inject -b | perf_to_profile --symbolize=none"
        )
        self.assertIn(
            f"Build ID: {profile.mappings[0].build_id}\n", self.output("readelf -n phases")
        )

    def test_a_running_process(self):
        self.require_perf()
        pid = self.start("exec ./phases forever").pid
        for options in "-p", "-t", "--per-thread -p", "--overwrite --per-thread -p":
            with self.subTest(options):
                self.perf_record(f"{options} {pid} sleep 0.3")
                profile = self.profile("perf_to_profile perf.data")
                self.assertGreater(profile.share("in_parent"), 0.5)
                self.assertEqual(profile.mappings[0].file, str(self.dir / "phases"))

    def test_a_group_with_leader_sampling(self):
        for options in "", "--overwrite":
            group = "'{cpu-clock:u,task-clock:u,page-faults:u}:S'"
            self.perf_record(f"-g {options} ./phases", event=group)
            self.assert_counts(self.profile("perf_to_profile perf.data"))

    def test_perf_stat_record_is_refused(self):
        self.require_perf()
        self.check("perf stat record -e task-clock:u -o stat.data true")
        self.assert_fails("perf_to_profile stat.data", "stat.data", "perf stat report")

    def test_a_recording_without_samples_still_has_sample_types(self):
        self.perf_record("-n true")
        done = self.check("perf_to_profile perf.data")
        self.assertIn("has no samples", done.stderr)
        self.assertEqual(len(profile_proto.parse(done.stdout).sample_types), 2)

    def test_a_tracepoint_beside_a_clock_on_all_cpus(self):
        self.require_perf(kernel=True, system_wide=True)
        self.perf_record("-a -g -e sched:sched_switch ./phases")
        profile = self.profile("perf_to_profile perf.data")
        self.assert_counts(profile)
        self.assertGreater(profile.share("schedule", "sched:sched_switch_sample"), 0)

    def test_labels_and_selection(self):
        self.perf_record("--sample-cpu ./phases")
        rows = Counter(
            tuple(map(int, row))
            for row in re.findall(
                r"(\d+)/(\d+) +\[(\d+)\]", self.output("perf script -F pid,tid,cpu")
            )
        )
        profile = self.profile("perf_to_profile --labels=pid,tid,cpu perf.data")
        ours = Counter()
        for sample, count in profile.weighted("cpu-clock:u_sample"):
            ours[sample.label("pid"), sample.label("tid"), sample.label("cpu")] += count
        self.assertEqual(ours, rows)
        thread = next(tid for pid, tid, _ in rows if pid != tid)
        self.assertGreater(
            self.profile(f"perf_to_profile --tid={thread} perf.data").share("in_thread"), 0.9
        )

    def test_a_killed_perf(self):
        self.require_perf()
        # perf writes only when a processor's buffer is half full, so the program runs until it has.
        work = "until [ $(stat -c %s perf.data) -gt 250000 ]; do ./phases; done"
        self.shell(
            "perf record --no-bpf-event -e cpu-clock:u -g -m 16 -o perf.data "
            f"sh -c '{work}; kill -KILL $PPID'"
        )
        done = self.check("perf_to_profile perf.data")
        self.assertIn("perf.data: the recording is unfinished", done.stderr)
        self.assert_stacks(profile_proto.parse(done.stdout))
