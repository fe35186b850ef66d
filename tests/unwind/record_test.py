"""Real recordings with --call-graph dwarf, compared with the code and with perf script."""

import re
from collections import Counter
from itertools import zip_longest

from tests.support import e2e, profile_proto

FLAGS = "-O2 -fomit-frame-pointer -fno-optimize-sibling-calls -pthread"
MAIN = r"_start;\S+;main;repeat"


class RecordTest(e2e.TestCase):
    def setUp(self) -> None:
        super().setUp()
        self.dwarf = f"-F 1000 {self.large_buffers()} --call-graph dwarf"

    def record(
        self, where: str, flags: str = "", size: str = "", event: str = "cpu-clock:u"
    ) -> None:
        self.compile("tests/unwind/workload.c", "workload", f"{FLAGS} {flags}")
        self.perf_record(f"{self.dwarf}{size} ./workload {where}", event=event)

    def convert(
        self, command: str = "perf_to_profile perf.data"
    ) -> tuple[profile_proto.Profile, str]:
        """The profile, and the note on unwinding if there is one."""
        result = self.check(command)
        note = re.search(r".* lack their outer frames.*|$", result.stderr)[0]
        return profile_proto.parse(result.stdout), note

    def assert_stacks(self, profile: profile_proto.Profile, function: str, pattern: str) -> None:
        """All stacks that have the function are, root first, as the pattern says."""
        stacks = {
            stack: count
            for stack, count in profile.stacks().items()
            if function in stack.split(";")
        }
        self.assertGreater(sum(stacks.values()), 0.3 * profile.total(), profile.stacks())
        for stack in stacks:
            self.assertRegex(stack, f"^{pattern}$")

    def assert_perf_agrees(self) -> None:
        """Samples have the user frames that perf finds, but for a few where it gives up."""
        profile = self.profile("perf_to_profile --symbolize=none --labels=timestamp_ns perf.data")
        ours = {
            sample.label("timestamp_ns"): [
                at.address - at.mapping.start + at.mapping.offset
                for at in sample.locations
                if at.mapping and at.address < 2**63
            ]
            for sample in profile.samples
        }
        text = self.output("perf script -i perf.data --no-inline --ns -F time,ip,dso")
        same = 0
        for seconds, nanos, frames in re.findall(r"(\d+)\.(\d{9}): *\n((?:\t.*\n)*)", text):
            theirs = [int(ip, 16) for ip in re.findall(r"(\w+) \((?:/|\[vdso)", frames)]
            mine = ours[int(seconds + nanos)]
            # perf also takes one from a signal trampoline's address, which follows no call.
            pairs = zip_longest(mine, theirs, fillvalue=0)
            same += len(mine) > 1 and all(0 <= a - b <= 1 for a, b in pairs)
        self.assertGreater(same, 0.9 * len(ours), text[:2000])

    def test_through_libc(self) -> None:
        for flags in "", "-static", "-no-pie -fuse-ld=lld":
            with self.subTest(flags):
                self.record("libc", flags)
                self.assert_stacks(self.convert()[0], "spin", rf"{MAIN};in_libc;\S+;compare;spin")
                if flags != "-static":  # It has no .eh_frame_hdr, which perf needs.
                    self.assert_perf_agrees()

    def test_through_a_signal_frame(self) -> None:
        self.record("handler", size=",32768")  # With wide vector registers, the frame is large.
        self.assert_stacks(self.convert()[0], "spin", rf"{MAIN};in_handler;\S+;handler;spin")
        self.assert_perf_agrees()

    def test_a_handler_on_its_own_stack_ends_at_the_interrupted_instruction(self) -> None:
        self.record("altstack")
        profile, note = self.convert()
        self.assert_stacks(profile, "spin", r"[^;]*kill[^;]*;[^;]+;handler;spin")
        self.assertIn("such as another stack", note)

    def test_from_the_vdso(self) -> None:
        self.record("vdso")
        profile, _ = self.convert()
        profile.samples = [s for s in profile.samples if s.locations[0].mapping.file == "[vdso]"]
        self.assert_stacks(profile, "in_vdso", rf"{MAIN};in_vdso;\w*clock_gettime;\S+")
        self.assertEqual(profile.share("_start"), 1)

    def test_under_the_kernel(self) -> None:
        self.require_perf(kernel=True)
        self.record("kernel", event="cpu-clock")
        profile, _ = self.convert()
        profile.samples = [s for s in profile.samples if s.locations[0].address >= 2**63]
        self.assert_stacks(profile, "getrandom", rf"{MAIN};in_kernel;getrandom;\S+")
        self.assert_perf_agrees()

    def test_a_32_bit_program(self) -> None:
        self.write(
            "small.c",
            """
            volatile int v;
            __attribute__((noinline)) void leaf(void) { for (int i = 0; i < 200000000; i++) v++; }
            __attribute__((noinline)) void middle(void) { leaf(); v++; }
            int main(void) { middle(); return 0; }""",
        )
        self.compile("small.c", "small", "-m32 -O2 -fomit-frame-pointer")
        self.perf_record(f"{self.dwarf} ./small")
        hottest, _ = self.convert()[0].stacks().most_common(1)[0]
        self.assertRegex(hottest, "^_start;.*;main;middle;leaf$")

    def test_a_thread(self) -> None:
        self.record("thread")
        self.assert_stacks(self.convert()[0], "spin", r"\S+;start_thread;thread;repeat;spin")
        self.assert_perf_agrees()

    def test_through_generated_code(self) -> None:
        self.record("generated")
        self.assert_stacks(self.convert()[0], "spin", rf"{MAIN};in_generated;0x\w+;spin")

    def test_the_advice_for_a_deep_stack_works(self) -> None:
        self.record("deep")
        profile, note = self.convert()
        self.assert_stacks(profile, "spin", "(descend;){7,9}spin")
        self.assertRegex(note, r"perf.data: (9\d|100)[\d.]*% of .* deeper than the 8192 bytes")

        self.record("deep", size=re.search(r"--call-graph dwarf(,\d+)", note)[1])
        profile, note = self.convert()
        self.assert_stacks(profile, "spin", f"{MAIN};deep;(descend;){{21}}spin")
        self.assertNotIn("deeper", note)

    def test_a_rebuilt_program_lends_no_tables(self) -> None:
        self.record("libc")
        self.compile("tests/unwind/workload.c", "workload", "-O0 -pthread")
        profile, note = self.convert()
        self.assertIn("workload, whose recorded version was not found", note)
        self.assertLess(profile.share("_start"), 0.1)

    def test_pipe_mode(self) -> None:
        self.require_perf()
        self.compile("tests/unwind/workload.c", "workload", FLAGS)
        record = f"perf record --no-bpf-event -e cpu-clock:u {self.dwarf} -o - ./workload libc"
        profile, _ = self.convert(f"{record} | perf_to_profile --symbolize=none | pbsymbolize")
        self.assert_stacks(profile, "spin", rf"{MAIN};in_libc;\S+;compare;spin")

    def test_go_by_its_tables_and_by_frame_pointers(self) -> None:
        for flags in "", "-ldflags=-w":
            with self.subTest(flags):
                self.go_build("tests/unwind/workload.go", "workload", flags)
                self.perf_record(f"{self.dwarf} ./workload")
                profile, _ = self.convert()
                roots = {s.names[-1] for s in profile.samples if "runtime.gcDrain" in s.names[1:]}
                self.assertEqual(roots, {"runtime.systemstack"})
                profile.samples = [s for s in profile.samples if s.names[0] == "main.spin"]
                stack = "runtime.goexit;runtime.main;main.main;main.repeat;main.(*spinner).step"
                self.assert_stacks(profile, "main.spin", re.escape(f"{stack};main.spin"))

    def test_through_the_interpreter_and_builtins_of_node(self) -> None:
        self.require("node")
        self.write("fib.js", "const f = (n) => (n < 2 ? n : f(n - 1) + f(n - 2));\nf(32);\n")
        self.perf_record(f"{self.dwarf},32768 node --no-opt --no-sparkplug fib.js")
        profile, _ = self.convert("perf_to_profile --symbolize=none perf.data")
        roots = Counter()
        for sample, value in profile.weighted():
            roots[sample.locations[-1].address] += value
        self.assertGreater(max(roots.values()), 0.8 * profile.total())
