"""Recordings that invite a wrong name or number, each with the right one."""

import os
import platform
from pathlib import Path

from tests.perf import perf_data as pd
from tests.perf.jitdump import JitDump
from tests.perf.perf_data import Event, Recording
from tests.perf.support import APP, KERNEL_AT, LIB, WrittenTest, places, started

CODE = 0x50000


class PitfallsTest(WrittenTest):
    def named(self, r, flags=""):
        self.write("perf.data", r.file())
        return self.profile(f"perf_to_profile {flags} perf.data").stacks("cpu-clock_sample")

    def test_a_field_that_is_not_known_is_refused(self):
        r = started()
        r.sample(1, 10, [APP])
        layout = r.attr(r.events[0])[24:32]
        self.write("perf.data", r.file().replace(layout, layout[:7] + b"\x40", 1))
        self.assert_fails("perf_to_profile perf.data", "perf.data: ", "0x4000000000000000")

    def test_an_id_that_several_modules_claim_is_not_passed_on(self):
        r = started()
        for number, name in enumerate(["/m/a.ko", "/m/b.ko"], 1):
            r.mmap(0, pd.NO_PID, KERNEL_AT + (number << 24), 0x1000, name)
            r.build_id(name, b"\x12" * 20, mode=pd.KERNEL)
            r.sample(number, 10, [KERNEL_AT + (number << 24)], mode=pd.KERNEL)
        ids = {m.file: m.build_id for m in self.convert(r).mappings if m.file.endswith(".ko")}
        self.assertEqual(ids, {"/m/a.ko": "", "/m/b.ko": ""})

    def test_the_main_program_is_no_library(self):
        for first in "/x/ld-linux-x86-64.so.2", "/x/libc.so.6":
            r = Recording()
            r.comm(0, 10, "app")
            r.mmap(0, 10, LIB, 0x10000, first)
            r.mmap(1, 10, APP, 0x10000, "/x/app")
            r.sample(2, 10, [LIB + 1, APP + 1])
            self.assertEqual(self.convert(r).mappings[0].file, "/x/app")

    def test_the_end_of_execve_is_not_in_the_new_program(self):
        r = started()
        r.comm(5, 10, "next", is_exec=True)
        r.mmap(6, 10, APP, 0x10000, "/x/next")
        r.mmap(6, 10, LIB, 0x1000, "[vdso]")
        chain = [pd.IN_KERNEL, KERNEL_AT + 1, pd.IN_USER, APP + 0x20]
        r.sample(4, 10, [KERNEL_AT + 1], mode=pd.KERNEL, chain=chain)
        r.sample(7, 10, [KERNEL_AT + 1], mode=pd.KERNEL, chain=chain)
        r.sample(9, 10, [APP + 0x30])
        found = places(self.convert(r))
        self.assertEqual([stack for stack in found if "next" in stack], ["next+30"])

    def test_a_child_shares_only_the_code_that_it_inherited(self):
        r = started()
        r.mmap(1, 10, CODE, 0x1000, "//anon")
        r.fork(2, 11, 10)
        r.sample(3, 11, [CODE + 1])
        self.write("maps/perf-10.map", f"{CODE:x} 10 shared\n{CODE + 0x1000:x} 10 parents\n")
        self.assertEqual(self.named(r, "--jit-dir=maps"), {"shared": 1})
        r.mmap(4, 11, CODE + 0x1000, 0x1000, "//anon")
        r.sample(5, 11, [CODE + 0x1001])
        r.sample(6, 10, [CODE + 1])
        self.assertNotIn("parents", self.named(r, "--jit-dir=maps"))

    def test_a_perf_map_names_code_in_a_file_that_is_not_elf(self):
        r = started()
        r.mmap(1, 10, CODE, 0x1000, str(self.write("snapshot.bin", "not ELF" * 1000)))
        r.sample(4, 10, [CODE + 1])
        self.write("maps/perf-10.map", f"{CODE:x} 10 warm\n")
        self.assertEqual(self.named(r, "--jit-dir=maps"), {"warm": 1})

    def test_jitdumps_with_a_wall_clock_or_a_false_flag(self):
        for dump in JitDump(created=1_700_000_000 * 10**6), JitDump(cycles=True):
            r = started(Recording([Event(flags="sample_id_all clockid")]))
            r.mmap(1, 10, 0x9000, 0x1000, "/inside/jit-1.dump")
            r.mmap(1, 10, CODE, 0x1000, "//anon")
            r.sample(5, 10, [CODE])
            dump.load(2, CODE, 8, "compiled")
            self.write("dumps/jit-1.dump", dump.file())
            self.assertEqual(self.named(r, "--jit-dir=dumps"), {"compiled": 1})

    def test_powerpcs_stale_link_register_is_no_caller(self):
        r = started(Recording(arch="ppc64le"))
        r.sample(1, 10, [APP + 0x10, APP + 0x31, APP + 0x31, APP + 0x51])
        self.assertEqual(list(places(self.convert(r))), ["app+10 app+30 app+50"])

    def test_a_timed_out_map_names_perfs_option(self):
        r = started()
        r.side(1, r.pack("II3Q", 10, 10, CODE, 0x1000, 0) + pd.padded("/x/c"), 1, 10, 1 << 12 | 2)
        r.sample(2, 10, [APP])
        self.write("perf.data", r.file())
        self.assertIn("--proc-map-timeout", self.check("perf_to_profile perf.data").stderr)

    def test_a_range_of_time_has_its_own_duration(self):
        r = started()
        for second in range(11):
            r.sample(10**9 * (5 + second), 10, [APP])
        profile = self.convert(r, "--time=+2s,+4500ms")
        self.assertEqual(profile.total("cpu-clock_sample"), 3)
        self.assertEqual(profile.duration_nanos, 2_500_000_000)

    def test_waits_are_from_each_switch_out_to_the_next_switch_in(self):
        r = started(
            Recording(
                [Event("context-switches", config=3, period=1, flags="sample_id_all switches")]
            )
        )
        for out, back, place, is_preempted in (100, 400, 0x10, False), (1000, 1050, 0x20, True):
            r.sample(out - 1, 10, [APP + place], period=1)
            r.side(14, b"", out, 10, 1 << 13 | is_preempted << 14)
            r.side(14, b"", back, 10)
        self.assertEqual(
            self.convert(r).by_label("state", "off_cpu"), {"blocked": 300, "preempted": 50}
        )

    def test_fields_after_simd_registers(self):
        r = started(Recording([Event(fields=f"{pd.USUAL} regs_user weight", registers=1)]))
        general, two_vectors_and_a_predicate = [2 | 4, 9], [2, 2, 1, 1, 7, 7, 7, 7, 7]
        r.sample(1, 10, [APP], regs_user=r.words(*general, *two_vectors_and_a_predicate), weight=33)
        self.assertEqual(
            self.convert(r, "--labels=cache_latency").by_label("cache_latency"), {33: 1000}
        )

    def test_off_cpu_samples_with_pid_and_tid_in_either_order(self):
        for ids in (10, 11), (11, 10):
            event = Event(
                "offcpu-time", config=10, fields="identifier ip tid time period raw", period=1
            )
            r = started(Recording([event]))
            r.fork(1, 10, 10, tid=11)
            raw = r.pack("III", 52, *ids) + r.words(900, 2, pd.IN_USER, APP + 2, 0) + bytes(4)
            r.sample(5, 0, [APP + 2], raw=raw)
            profile = self.convert(r, "--labels=pid,tid")
            self.assertEqual(
                (profile.by_label("pid"), profile.by_label("tid")), ({10: 900}, {11: 900})
            )

    def test_a_map_that_is_older_than_its_process_is_not_used(self):
        pid = int(self.output("echo $$"))  # It has ended, so no other process has this map.
        stale = Path(f"/tmp/perf-{pid}.map")
        stale.write_text(f"{CODE:x} 10 earlier\n")
        self.addCleanup(stale.unlink)
        r = started()
        r.features[3] = r.text(platform.node())
        r.fork(10**9, pid, 10)
        r.mmap(10**9 + 1, pid, CODE, 0x1000, "//anon")
        r.sample(3 * 10**9, pid, [CODE + 1])
        self.assertEqual(self.named(r), {"earlier": 1})
        os.utime(stale, (10**9, 10**9))
        self.assertEqual(self.named(r), {f"{CODE + 1:#x}": 1})
