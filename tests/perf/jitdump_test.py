"""Names from jitdump files."""

import subprocess

from tests.perf.jitdump import JitDump
from tests.perf.perf_data import Event, Recording
from tests.perf.support import WrittenTest, started
from tests.support import profile_proto

CODE = 0x50000
SCRIPT = """
function churn(n) {
  let x = 1;
  for (let i = 0; i < n; i++) x = (x * 31 + i) % 1000003;
  return x;
}
for (const end = Date.now() + 700; Date.now() < end; ) churn(1e6);
"""


def recording(samples, flags="sample_id_all clockid"):
    """The dump has the pid that a container gave its process."""
    r = started(Recording([Event(flags=flags)]))
    r.mmap(1, 10, 0x9000, 0x1000, "/inside/jit-1.dump")
    r.mmap(1, 10, CODE, 0x1000, "//anon")
    for when, offset in samples:
        r.sample(when, 10, [CODE + offset])
    return r


def frames(profile):
    """The leaves in order of time."""
    ordered = sorted(profile.samples, key=lambda sample: sample.label("timestamp_ns"))
    lines = [sample.locations[0].lines for sample in ordered]
    return [
        f"{at[0].function.name} {at[0].function.file}:{at[0].line}".removesuffix(" :0")
        if at
        else None
        for at in lines
    ]


class JitDumpTest(WrittenTest):
    def names(self, dump, r):
        self.write("dumps/jit-1.dump", dump.file())
        return frames(self.convert(r, "--jit-dir=dumps --labels=timestamp_ns"))

    def test_an_address_has_the_name_of_its_tenant_at_the_time(self):
        for order in "<>":
            dump = JitDump(order)
            dump.load(10, CODE, 0x40, "first")
            dump.load(20, CODE + 0x10, 0x10, "second")
            dump.load(21, CODE + 0x10, 0, "empty")
            samples = [(5, 0x10), (15, 0x10), (25, 0x10), (26, 0x20), (27, 0x40)]
            self.assertEqual(
                self.names(dump, recording(samples)), [None, "first", "second", "first", None]
            )

    def test_equal_stacks_at_different_times_are_kept_apart(self):
        dump = JitDump()
        dump.load(10, CODE, 8, "first")
        dump.load(20, CODE, 8, "Ljava/util/Map;put()V")
        self.write("jit-1.dump", dump.file())  # Beside the recording.
        profile = self.convert(recording([(11, 0), (21, 0), (12, 0)]))
        self.assertEqual(profile.flat("cpu-clock_sample"), {"first": 2, "java.util.Map.put": 1})
        self.assertTrue(profile.mappings[-1].has_functions)

    def test_lines_follow_a_move_and_allow_for_v8s_offset(self):
        for padding, shift in (0, 0), (0xDEADBEEF, 0x40):
            dump = JitDump(padding=padding)
            index = dump.load(
                10, CODE, 0x80, "f", [(4 + shift, b"a.js", 7), (0x20 + shift, b"\xff", 9)]
            )
            dump.move(20, index, CODE, CODE + 0x100, 0x80)
            got = self.names(dump, recording([(11, 0), (12, 0x1F), (13, 0x20), (21, 0x104)]))
            self.assertEqual(got, ["f a.js:0", "f a.js:7", "f a.js:9", "f a.js:7"])

    def test_the_script_comes_from_the_name_where_v8_garbles_it(self):
        garbage = b"2;\xbf\0\0\0&\xf1\0k"  # As long as the path.
        for name, second in ("*f /my app.js:2", b"\xff"), ("*f /my app.js:2:15", garbage):
            dump = JitDump(padding=0xDEADBEEF)
            dump.load(10, CODE, 0x80, name, [(0x40, garbage, 7), (0x60, second, 9)])
            got = self.names(dump, recording([(11, 0), (12, 0x20)]))
            self.assertEqual(got, [f"{name} /my app.js:7", f"{name} /my app.js:9"])

    def test_cycle_counts_are_converted(self):
        dump = JitDump(cycles=True)
        dump.load(40, CODE, 8, "first")
        dump.load(80, CODE, 8, "second")
        r = recording([(1015, 0), (1025, 0)], flags="sample_id_all")
        r.records.insert(0, r.record(79, r.words(2, 1, 1000)))
        self.assertEqual(self.names(dump, r), ["first", "second"])

    def test_without_a_common_clock_a_reused_address_has_no_name(self):
        dump = JitDump()
        for start, name in (0, "only"), (8, "first"), (8, "second"):
            dump.load(10**15, CODE + start, 8, name)
        self.assertEqual(
            self.names(dump, recording([(5, 0), (6, 8)], flags="sample_id_all")), ["only", None]
        )
        self.assertIn("-k mono", self.check("perf_to_profile --jit-dir=dumps perf.data").stderr)

    def test_a_bad_dump_costs_only_its_own_names(self):
        cut, foreign = JitDump(), JitDump(created=10**12)
        for dump, start in (cut, 0), (foreign, 10**12):
            dump.load(start + 2, CODE, 8, "whole")
            dump.load(start + 3, CODE + 8, 8, "last")
        self.write("perf.data", recording([(5, 0), (6, 8)]).file())
        cases = [
            (None, "not found", None),
            (b"junk" * 20, "not a jitdump", None),
            (foreign.file(), "another run", None),
            (cut.file()[:-3], "", "whole"),
        ]
        for content, problem, name in cases:
            if content:
                self.write("jit-1.dump", content)
            done = self.check("perf_to_profile --symbolize=none --labels=timestamp_ns perf.data")
            self.assertEqual(frames(profile_proto.parse(done.stdout)), [name, None])
            self.assertRegex(done.stderr, problem or "^$")

    def test_a_live_stream_waits_for_the_dump_to_be_written(self):
        dump = JitDump()
        self.write("jit-1.dump", dump.file())
        r = recording([(5, 0)])
        r.round()
        r.records += r.records[-2:] * 60000
        converter = self.start(
            "perf_to_profile --symbolize=none --jit-dir=.", stdin=subprocess.PIPE
        )
        converter.stdin.write(r.pipe())
        dump.load(2, CODE, 8, "late")
        self.write("jit-1.dump", dump.file())
        self.assertEqual(
            profile_proto.parse(self.finish(converter).stdout).flat("cpu-clock_sample"),
            {"late": 60001},
        )

    def test_node(self):
        self.require("node")
        self.write("churn.js", SCRIPT)
        self.perf_record("-k mono -F 1000 node --perf-prof --no-turbo-inlining churn.js")
        profile = self.profile("perf_to_profile perf.data")
        lines = [
            (at, count)
            for sample, count in profile.weighted()
            for at in sample.locations[0].lines
            if "churn " in at.function.name
        ]
        in_loop = sum(
            count for at, count in lines if at.line == 4 and at.function.file.endswith("churn.js")
        )
        self.assertGreater(in_loop, 0.7 * sum(count for _, count in lines))
