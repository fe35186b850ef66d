"""Unwinds from every instruction of real runs on both architectures, and checks each frame."""

import random
import re
import statistics
from dataclasses import replace
from itertools import pairwise

from tests.support import e2e, profile_proto
from tests.support.profile_proto import Sample
from tests.unwind import tracer
from tests.unwind.tracer import Trace

CONVERT = "perf_to_profile --symfs=/ --labels=timestamp_ns"
NO_FRAME_POINTERS = "-fomit-frame-pointer"
NO_TABLES = "-fno-asynchronous-unwind-tables -fno-unwind-tables"


class Steps:
    """What both architectures must pass."""

    architecture: tracer.Architecture

    def trace(self, flags: str, compiler: str = "") -> Trace:
        if compiler:
            flags += f" --target={self.architecture.tools[:-1]}"
        program = self.compile(
            "tests/unwind/steps.c",
            "steps",
            f"-O2 -Wl,-z,lazy {flags}",
            compiler or f"{self.architecture.tools}gcc",
        )
        trace = tracer.trace(self, self.architecture, program)
        for start, size, name, _ in trace.mappings:
            if "ld-linux-aarch64" in name:
                # glibc's table is wrong at the first instruction of lazy binding.
                trace.steps.remove(next(s for s in trace.steps if 0 <= s.frames[0] - start < size))
        return trace

    def objcopy(self, arguments: str) -> None:
        self.check(f"{self.architecture.tools}objcopy {arguments}")

    def convert(self, content: bytes, flags: str = "--symbolize=none") -> tuple[list[Sample], str]:
        """Each step's sample, and the messages."""
        self.write("perf.data", content)
        result = self.check(f"{CONVERT} {flags} perf.data")
        samples = profile_proto.parse(result.stdout).samples
        return sorted(samples, key=lambda sample: sample.label("timestamp_ns")), result.stderr

    def compare(self, trace: Trace, samples: list[Sample]) -> list[str]:
        """Every caller is a true one. Describes the steps whose stacks lack frames."""
        stacks = [[location.address for location in sample.locations] for sample in samples]
        # Those of libc and _start, which are the same all along.
        rests = (stack[len(step.frames) :] for step, stack in zip(trace.steps, stacks, strict=True))
        outer = statistics.mode([tuple(rest) for rest in rests if rest] or [()])
        wrong, short = [], []
        for step, stack in zip(trace.steps, stacks, strict=True):
            truth = [*step.frames, *outer]
            if stack != truth:
                is_true = stack[0] == truth[0] and set(pairwise(stack)) <= set(pairwise(truth))
                text = f"{self.show(trace, stack)}, not {self.show(trace, truth)}"
                (short if is_true else wrong).append(text)
        self.assert_none(wrong)
        return short

    def assert_none(self, faults: list[str]) -> None:
        if faults:
            self.fail("\n".join([f"{len(faults)} steps, such as:", *faults[:20]]))

    def show(self, trace: Trace, stack: list[int]) -> str:
        return " ".join(
            f"{name.rpartition('/')[2]}+{address - start + offset:x}"
            for address in stack
            for start, size, name, offset in trace.mappings
            if 0 <= address - start < size
        )

    def assert_exact(self, trace: Trace, flags: str = "") -> None:
        samples, messages = self.convert(trace.recording().file(), f"--symbolize=none {flags}")
        self.assert_none(self.compare(trace, samples))
        self.assertEqual(messages, "")

    def test_eh_frame(self) -> None:
        trace = self.trace(NO_FRAME_POINTERS)
        self.assert_exact(trace)

        samples, _ = self.convert(trace.recording().file(), flags="")
        stacks = "\n".join(" ".join(sample.names) for sample in samples)
        self.assertEqual({sample.names[-1] for sample in samples}, {"_start"})
        for wanted in (
            r"^qsort@plt through_libc traced main ",
            r"^leaf compare .* through_libc traced main ",
            r"^leaf handler \S+ \S*kill interrupted traced main ",
            r"^leaf variable_frame realigned_frame traced main ",
        ):
            self.assertTrue(re.search(wanted, stacks, re.M), wanted)

    def test_eh_frame_without_header(self) -> None:
        self.assert_exact(self.trace(f"{NO_FRAME_POINTERS} -static -Wl,--no-eh-frame-hdr"))

    def test_eh_frame_without_section_headers(self) -> None:
        trace = self.trace(f"{NO_FRAME_POINTERS} -static-pie")
        content = bytearray(self.read("steps"))
        content[0x28:0x30], content[0x3C:0x40] = bytes(8), bytes(4)
        self.write("steps", bytes(content))
        samples, _ = self.convert(trace.recording().file())
        # Only a section's name tells where the PLT is.
        self.assertLess(len(self.compare(trace, samples)), 0.02 * len(samples))

    def test_debug_frame(self) -> None:
        trace = self.trace(f"{NO_FRAME_POINTERS} {NO_TABLES}")
        self.assert_exact(trace)
        self.objcopy("--only-keep-debug --compress-debug-sections steps steps.debug")
        self.objcopy("--strip-all --add-gnu-debuglink=steps.debug steps")
        self.assert_exact(trace)

    def test_clang_and_lld(self) -> None:
        self.require("ld.lld")
        self.assert_exact(self.trace(f"{NO_FRAME_POINTERS} -fuse-ld=lld", "clang-19"))

    def test_protected_branches(self) -> None:
        self.assert_exact(self.trace(self.protection))

    def test_frame_pointers_serve_where_there_is_no_table(self) -> None:
        for level in "-O0", "-O2":
            with self.subTest(level):
                trace = self.trace(f"{level} -g0 {NO_TABLES}")
                samples, _ = self.convert(trace.recording().file())
                short = self.compare(trace, samples)
                self.assertLess(len(short), 0.08 * len(samples), "\n".join(short[:20]))

    def test_without_tables_or_frame_pointers_no_caller_is_invented(self) -> None:
        trace = self.trace(f"-g0 {NO_FRAME_POINTERS} {NO_TABLES}")
        samples, messages = self.convert(trace.recording().file())
        self.compare(trace, samples)
        self.assertRegex(messages, "end in code of .*/steps.* without unwind tables")

    def test_a_missing_binary_invents_no_caller(self) -> None:
        for flags in "", NO_FRAME_POINTERS:
            with self.subTest(flags):
                trace = self.trace(flags)
                self.check("mv steps moved")
                samples, messages = self.convert(trace.recording().file())
                self.compare(trace, samples)
                self.assertRegex(messages, "end in .*/steps, whose recorded version was not found")
                self.check("mkdir -p kept && mv moved kept/steps")
                self.assert_exact(trace, "--binary=kept/steps")

    def test_a_short_copy_keeps_its_frames(self) -> None:
        trace = self.trace(NO_FRAME_POINTERS)
        samples, messages = self.convert(trace.recording(copy_size=1024).file())
        share = len(self.compare(trace, samples)) / len(samples)
        self.assertTrue(0 < share < 1, share)
        self.assertRegex(messages, r"deeper than the 1024 bytes .*--call-graph dwarf,4096\)\n$")
        stated = float(re.search(r"([\d.]+)% of \d+ stacks", messages)[1])
        self.assertAlmostEqual(stated, 100 * share, delta=0.1)

    def test_any_container_gives_the_same_stacks(self) -> None:
        trace = self.trace(NO_FRAME_POINTERS)
        recording = trace.recording()
        wanted, _ = self.convert(recording.file(), "--symbolize=none --threads=1")
        self.assert_none(self.compare(trace, wanted))
        self.assertEqual(self.convert(recording.file(), "--symbolize=none --threads=5")[0], wanted)
        self.assertEqual(self.convert(recording.pipe())[0], wanted)
        recording.arch = ""  # As in a killed recording.
        self.assertEqual(self.convert(recording.file())[0], wanted)

    def test_damage_loses_no_sample(self) -> None:
        trace = self.trace(NO_FRAME_POINTERS)
        trace.steps = trace.steps[::7]
        sections = self.output(f"{self.architecture.tools}readelf -SW steps")
        tables = re.findall(r"\.eh_frame\w* +\w+ +\w+ (\w+) (\w+)", sections)
        original, chance = self.read("steps"), random.Random(1)
        for _ in range(20):
            content = bytearray(original)
            for offset, size in chance.choices(tables, k=12):
                content[int(offset, 16) + chance.randrange(int(size, 16))] = chance.randrange(256)
            self.write("steps", bytes(content))
            for step in trace.steps:
                at = chance.randrange(len(step.stack) // 8) * 8
                step.stack = (
                    step.stack[at : at + 8]
                    + step.stack[8:at]
                    + step.stack[:8]
                    + step.stack[at + 8 :]
                )
            samples, _ = self.convert(trace.recording().file())
            leaves = [sample.locations[0].address for sample in samples]
            self.assertEqual(leaves, [step.frames[0] for step in trace.steps])


class X86Test(Steps, e2e.TestCase):
    architecture = tracer.X86_64
    protection = "-fcf-protection=full -Wl,-z,ibtplt"


class Aarch64Test(Steps, e2e.TestCase):
    architecture = tracer.AARCH64
    protection = "-mbranch-protection=standard"

    def test_the_link_register_gives_the_caller_that_frame_pointers_skip(self) -> None:
        trace = self.trace(self.protection)
        samples, _ = self.convert(trace.frame_pointer_recording().file(), flags="")
        mended = set()
        for step, sample in zip(trace.steps, samples, strict=True):
            pc, *returns = step.follow_records()
            chain = [pc, *(address - 1 for address in returns)]
            stack = [location.address for location in sample.locations]
            if stack != chain:
                self.assertEqual([stack[0], *stack[2:]], chain)
                # Like the kernel's chain, it takes a signal trampoline for a return address.
                self.assertIn(step.frames[1] - stack[1], (0, 1))
                mended.add(sample.names[0])
            elif sample.names[0] == "leaf":
                self.assertEqual(stack[:2], step.frames[:2])
        self.assertLessEqual({"leaf", "leaf_with_locals", "early_exit", "qsort@plt"}, mended)

    def test_samples_that_differ_only_in_the_link_register_stay_apart(self) -> None:
        trace = self.trace("")
        step = next(step for step in trace.steps if step.follow_records()[1] != step.frames[1] + 1)
        other = replace(
            step, registers=(*step.registers[:30], step.frames[0] + 4, *step.registers[31:])
        )
        trace.steps = [step, other]
        self.write("perf.data", trace.frame_pointer_recording().file())
        profile = self.profile("perf_to_profile --symfs=/ --symbolize=none perf.data")
        callers = {sample.locations[1].address for sample in profile.samples}
        self.assertEqual(callers, {step.frames[1], step.frames[0] + 3})
