"""Which file and offset each frame gets: time order, tasks, mmaps and call chains."""

import random
from collections import Counter

from tests.perf import perf_data as pd
from tests.perf.perf_data import Event, Recording
from tests.perf.support import APP, KALLSYMS, KERNEL_AT, LIB, WrittenTest, places, started


class OrderTest(WrittenTest):
    def test_a_change_may_come_a_round_after_its_samples(self):
        r = started()
        r.sample(10, 10, [LIB + 1])
        r.round()
        r.sample(30, 10, [LIB + 2])
        r.round()
        r.mmap(20, 10, LIB, 0x10000, "/x/new")
        r.sample(15, 10, [LIB + 3])
        r.round()
        self.assertEqual(places(self.convert_as_perf_does(r)), {"lib+1": 1, "new+2": 1, "lib+3": 1})

    def test_file_order_breaks_ties_and_serves_where_there_are_no_times(self):
        for event in Event(), Event(fields="ip tid period callchain"), Event(flags=""):
            with self.subTest(event=event):
                r = started(Recording([event]))
                r.sample(5, 10, [LIB + 1])
                r.mmap(5, 10, LIB, 0x10000, "/x/new")
                r.sample(5, 10, [LIB + 2])
                self.assertEqual(places(self.convert_as_perf_does(r)), {"lib+1": 1, "new+2": 1})

    def test_what_perf_synthesizes_at_the_end_applies_from_the_start(self):
        r = Recording()
        r.sample(10, 10, [APP + 1])
        self.assertEqual(places(self.convert_as_perf_does(started(r))), {"app+1": 1})

    def test_a_snapshot_at_the_end_holds_for_many_rounds_with_or_without_times(self):
        for event in Event(), Event(fields="ip tid period callchain"):
            r = Recording([event])
            for time in range(1, 101):
                r.sample(time, 10, [APP + 1], chain=[pd.IN_USER, APP + 1] + [0] * 4000)
                r.round()
            self.assertEqual(places(self.convert(started(r))), {"app+1": 100})

    def test_an_overwritten_buffer_is_newest_first(self):
        for fields in pd.USUAL, "ip tid period callchain":
            r = Recording([Event(fields=fields, flags="sample_id_all backward")])
            r.comm(1, 10, "app", is_exec=True)
            for time, name in (2, "old"), (4, "new"):
                r.mmap(time, 10, LIB, 0x1000, f"/x/{name}")
                r.sample(time + 1, 10, [LIB + time])
            r.records.reverse()
            r.round()
            r.kernel(KERNEL_AT)
            self.assertEqual(places(self.convert(r)), {"old+2": 1, "new+4": 1})

    def test_an_overwritten_buffer_may_be_older_than_any_round(self):
        late = Event("task-clock", config=1, flags="sample_id_all backward")
        r = started(Recording([Event(), late]))
        for time in range(10, 200):
            r.mmap(time, 10, LIB, 0x1000, "/x/new")
            r.sample(time, 10, [LIB], chain=[pd.IN_USER, LIB] + [0] * 4000)
            r.round()
        r.sample(5, 10, [LIB + 1], event=1)
        self.assertEqual(places(self.convert(r), "task-clock"), {"lib+1": 1})

    def test_the_final_snapshot_stands_in_for_mmaps_that_were_overwritten(self):
        r = Recording()
        for time, name in (1, "sh"), (3, "app"):
            r.comm(time, 10, name, is_exec=True)
            r.sample(time + 1, 10, [APP + time])
        self.assertEqual(places(self.convert(started(r))), {"400001": 1, "app+3": 1})

    def test_a_fork_may_outlast_the_childs_exec_in_overwritten_buffers(self):
        r = Recording([Event(flags="sample_id_all backward")])
        for child in 10, 11:
            r.fork(1, child, 9)
            r.sample(2, child, [APP + 1])
        started(r)
        for pid, program in (9, "/x/sh"), (11, "/x/other-sh"):
            r.comm(0, pid, "sh")
            r.mmap(0, pid, APP, 0x10000, program)
        profile = self.convert(r)
        self.assertEqual(places(profile), {"app+1": 1, "other-sh+1": 1})
        self.assertEqual(profile.by_label("comm", "cpu-clock_sample"), {"app": 1, "sh": 1})

    def test_shuffled_cpus_give_the_true_stacks_at_any_thread_count(self):
        dice, r, want = random.Random(3), started(), Counter()
        version, buffers, padding = "lib", [[], [], []], [APP + 1] * 200
        start, drained = list(r.records), []
        for time in range(1, 6001):
            if dice.random() < 0.02:
                version = f"v{time}"
                r.mmap(time, 10, LIB, 0x10000, f"/x/{version}")
            else:
                r.sample(time, 10, [LIB + time % 7, *padding])
                want[f"{version}+{time % 7}" + " app+0" * 200] += 1
            dice.choice(buffers).append(r.records.pop())
            if time % 100 == 0:  # perf drains one buffer while the others go on filling.
                cpu = time // 100 % 3
                drained += buffers[cpu] + [r.record(68, b"")] * (cpu == 2)
                buffers[cpu].clear()
        r.records = start + drained + [record for buffer in buffers for record in buffer]
        self.assertEqual(places(self.convert(r)), want)
        outputs = {
            self.check(f"perf_to_profile -q --threads={n} perf.data").stdout for n in (1, 2, 7)
        }
        self.assertEqual(len(outputs), 1)

    def test_addresses_that_differ_only_above_4_gib_stay_apart(self):
        r = started()
        r.mmap(0, 10, 1 << 40, 1 << 36, "/x/huge")
        for time, high in enumerate([0, 1 << 32, 2 << 32] * 2, 1):
            r.sample(time, 10, [(1 << 40) + high + 5])
            r.sample(time, 10, [high + 5])
        names = "5", "100000005", "200000005"
        want = {prefix + name: 2 for prefix in ("", "huge+") for name in names}
        self.assertEqual(places(self.convert(r)), want)

    def test_a_large_file_without_rounds_is_read_twice(self):
        r = started()
        for time, offset in (10, 1), (30, 2):
            r.sample(time, 10, [LIB + offset], chain=[pd.IN_USER, LIB + offset] + [0] * 4000)
            r.records += r.records[-1:] * 999
        r.mmap(20, 10, LIB, 0x10000, "/x/new")
        self.assertEqual(places(self.convert(r)), {"lib+1": 1000, "new+2": 1000})


class TasksTest(WrittenTest):
    def test_a_process_copies_its_parents_maps_and_a_thread_shares_them(self):
        r = started()
        r.fork(1, 11, 10)
        r.fork(2, 10, 10, tid=12)
        r.mmap(3, 10, LIB, 0x10000, "/x/new")
        r.sample(4, 11, [LIB + 1])
        r.sample(5, 10, [LIB + 2], tid=12)
        self.assertEqual(places(self.convert_as_perf_does(r)), {"lib+1": 1, "new+2": 1})

    def test_a_synthetic_fork_copies_nothing_and_a_fork_replaces_a_known_task(self):
        r = started()
        r.fork(1, 11, 10, synthetic=True)
        r.sample(2, 11, [APP + 1])
        r.mmap(3, 11, LIB, 0x10000, "/x/old")
        r.fork(4, 11, 10)
        r.sample(5, 11, [LIB + 2])
        self.assertEqual(places(self.convert_as_perf_does(r)), {"400001": 1, "lib+2": 1})

    def test_a_thread_with_another_process_as_its_parent_changes_no_maps(self):
        r = started()
        r.fork(0, 10, 1, tid=12)
        r.sample(1, 10, [APP + 1], tid=12)
        self.assertEqual(places(self.convert(r)), {"app+1": 1})

    def test_exec_drops_the_maps_but_a_rename_and_an_exit_do_not(self):
        r = started()
        r.comm(1, 10, "renamed")
        r.sample(2, 10, [LIB + 1])
        r.comm(3, 10, "next", is_exec=True)
        r.mmap(4, 10, APP, 0x1000, "/x/next")
        r.exit(5, 10)
        r.sample(6, 10, [APP + 2, LIB + 3])
        profile = self.convert(r)
        self.assertEqual(places(profile), {"lib+1": 1, "next+2 7f0000000002": 1})
        self.assertEqual(profile.by_label("comm", "cpu-clock_sample"), {"renamed": 1, "next": 1})

    def test_while_execve_loads_a_program_its_callers_are_the_old_ones(self):
        r = started()
        chain = [pd.IN_KERNEL, KERNEL_AT, pd.IN_USER, LIB + 1, APP + 3]
        r.comm(1, 10, "next", is_exec=True)
        r.sample(2, 10, [KERNEL_AT], mode=pd.KERNEL, chain=chain)
        r.mmap(3, 10, APP, 0x1000, "/x/next")
        r.sample(4, 10, [KERNEL_AT], mode=pd.KERNEL, chain=chain)
        r.mmap(5, 10, 0x7000, 0x1000, "[vdso]")
        r.sample(6, 10, [APP + 4])
        self.assertEqual(places(self.convert(r)), {"kernel+0 lib+1 app+2": 2, "next+4": 1})

    def test_an_mmap_replaces_only_what_it_overlaps(self):
        r = started()
        r.mmap(1, 10, LIB + 0x1000, 0x1000, "/x/hole", offset=0x5000)
        r.sample(2, 10, [LIB + 0xFFF, LIB + 0x1001, LIB + 0x2001])
        self.assertEqual(places(self.convert_as_perf_does(r)), {"lib+fff hole+5000 lib+2000": 1})

    def test_one_file_at_two_addresses_has_one_mapping_at_a_sampled_address(self):
        r = started()
        for pid in 11, 12:
            r.mmap(1, pid, pid << 20, 0x10000, "/x/lib")
            r.sample(2, pid, [(pid << 20) + 5])
        profile = self.convert(r, "--labels=")
        self.assertEqual([(m.file, m.start) for m in profile.mappings], [("/x/lib", 11 << 20)])
        self.assertEqual([sample.values for sample in profile.samples], [[2, 2000]])
        self.assertIn("#rebased /x/lib", profile.comments)

    def test_generated_code_has_one_mapping_for_each_process(self):
        r = started()
        r.fork(1, 11, 10)
        for pid, start, name in (
            (10, 0x5000, "//anon"),
            (10, 0x9000, "/memfd:jit (deleted)"),
            (11, 0x5000, "//anon"),
        ):
            r.mmap(2, pid, start, 0x1000, name)
            r.mmap(3, pid, start, 0x1000, name, is_data=True)
            r.sample(4, pid, [start + 1])
        want = {"perf-10.map+5001": 1, "perf-10.map+9001": 1, "perf-11.map+5001": 1}
        self.assertEqual(places(self.convert(r)), want)

    def test_code_that_was_moved_to_huge_pages_keeps_its_file(self):
        huge, r = 2 << 20, Recording()
        start, hole, rest = APP + 0x1000, APP + huge, APP + 2 * huge

        def load(pid, name):
            r.mmap(1, pid, start, 3 * huge, name, offset=0x1000)

        def attach(pid, offset):
            r.mmap(1, pid, start, hole - start, "/x/app", offset=0x1000)
            r.mmap(1, pid, hole, huge, "//anon")
            r.mmap(1, pid, rest, huge, "/x/app", offset=offset)

        load(10, "/x/app")
        r.mmap(2, 10, hole, huge, "//anon")
        attach(11, 2 * huge)
        attach(12, 3 * huge)  # The parts do not fit together.
        load(13, "/x/app")
        r.mmap(2, 13, hole, 0x1000, "//anon")  # No huge page.
        r.mmap(1, 14, LIB, 0x1000, "/x/main")
        load(14, "/x/plugin")  # It may have been unloaded.
        r.mmap(2, 14, hole, huge, "//anon")
        for pid in range(10, 15):
            r.sample(3, pid, [hole + 1])
        want = {"app+200001": 2} | {f"perf-{pid}.map+600001": 1 for pid in (12, 13, 14)}
        self.assertEqual(places(self.convert(r)), want)

    def test_the_main_program_is_the_command_unless_that_only_launches(self):
        for samples, want in (5, "/x/first"), (50, "/x/second"):
            r = Recording()
            for pid, name, count in (1, "first", 1), (2, "second", samples):
                r.comm(pid, pid, name, is_exec=True)
                r.mmap(pid, pid, APP, 0x1000, f"/x/{name}")
                r.mmap(pid, pid, LIB, 0x1000, "/x/lib")
                for _ in range(count):
                    r.sample(9, pid, [LIB])
            self.assertEqual([m.file for m in self.convert(r).mappings], [want, "/x/lib"])

    def test_build_ids(self):
        r = started()
        names = ["sized", "padded", "twice", "own", "replaced", "replaced"]
        for n, name in enumerate(names, 1):
            r.mmap(
                n, 10, APP, 0x1000, f"/x/{name}", inode=n, build_id=b"\x99" * 8 * (name == "own")
            )
            r.sample(n, 10, [APP])
        r.sample(9, 10, [KERNEL_AT], mode=pd.KERNEL)
        r.build_id("/x/sized", b"\x11" + bytes(7))
        r.build_id("/x/padded", b"\x22" * 16, says_size=False)
        for path, byte in ("/x/twice", 3), ("/x/twice", 4), ("/x/own", 5), ("/x/replaced", 6):
            r.build_id(path, bytes([byte] * 20))
        r.build_id("/boot/vmlinux-6.1.0", b"\x77" * 20, mode=pd.KERNEL)
        got = [m.build_id for m in self.convert(r).mappings[1:]]
        self.assertEqual(got, ["11" + "00" * 7, "22" * 16, "", "99" * 8, "", "06" * 20, "77" * 20])

    def test_a_paths_build_id_is_not_given_to_a_namesake_that_perf_did_not_read(self):
        r = started()
        for pid, stack in (11, [LIB]), (12, [APP, LIB + 1]):
            r.mmap(1, pid, LIB, 0x1000, "/x/libc", inode=pid, device=pid)
            r.sample(2, pid, stack)
        r.build_id("/x/libc", b"\x11" * 20)
        self.assertEqual([m.build_id for m in self.convert(r).mappings], ["11" * 20, ""])


class ChainsTest(WrittenTest):
    def test_one_is_subtracted_only_from_return_addresses(self):
        r = started()
        chain = [pd.IN_KERNEL, KERNEL_AT + 5, KERNEL_AT + 9, pd.IN_USER, LIB + 5, 0x1235, APP + 9]
        r.sample(1, 10, [KERNEL_AT + 5], mode=pd.KERNEL, chain=chain)
        self.assertEqual(
            places(self.convert_as_perf_does(r)), {"kernel+5 kernel+8 lib+5 1234 app+8": 1}
        )

    def test_the_leaf_is_the_sampled_address(self):
        cases = {
            "app+1 lib+8": (pd.USER, APP + 1, [pd.IN_USER, APP + 4, LIB + 9]),  # A precise event.
            "kernel+1 app+4": (
                pd.KERNEL,
                KERNEL_AT + 1,
                [pd.IN_USER, APP + 4],
            ),  # --user-callchains
            "app+2": (pd.USER, APP + 2, []),
            "app+4 8": (pd.USER, APP + 4, [pd.IN_USER, APP + 4, 0, 9]),
            "app+3 0 lib+8": (pd.USER, APP + 3, [pd.IN_USER, APP + 3, 0, 0, LIB + 9, 0]),
        }
        r = started()
        for mode, ip, chain in cases.values():
            r.sample(1, 10, [ip], mode=mode, chain=chain)
        self.assertEqual(places(self.convert(r)), dict.fromkeys(cases, 1))

    def test_modules_and_bpf_programs_have_their_own_mappings_while_they_live(self):
        r, module, program = started(), 0xFFFFFFFFC0000000, 0xFFFFFFFFC0100000
        r.mmap(0, pd.NO_PID, module, 0x1000, "/lib/modules/6.1.0/a.ko")
        for time, removed in (2, 0), (4, 1):
            r.side(17, r.pack("QIHH", program, 64, 1, removed) + pd.padded("bpf_prog_1_f"), time)
            r.sample(time + 1, 10, [program + 1, module + 3], mode=pd.KERNEL)
        want = {"bpf_prog_1_f+1 a.ko+2": 1, "ffffffffc0100001 a.ko+2": 1}
        self.assertEqual(places(self.convert(r)), want)

    def test_a_kernel_whose_address_was_hidden_is_named_by_the_users_list(self):
        r = Recording()
        r.sample(1, 10, [KERNEL_AT + 0x11], mode=pd.KERNEL)
        self.write("perf.data", r.file())
        self.write("kallsyms", KALLSYMS)
        profile = self.profile("perf_to_profile --kallsyms=kallsyms perf.data")
        self.assertEqual(profile.stacks(), {"schedule": 1000})
        self.assertIn("--kallsyms", self.check("perf_to_profile perf.data").stderr)

    def test_the_kernels_symbols_are_read_once_for_all_inputs(self):
        r = started()
        r.sample(1, 10, [KERNEL_AT + 0x11], mode=pd.KERNEL)
        self.write("a", r.file())
        self.write("kallsyms", KALLSYMS)
        merged = self.profile("pbmerge --kallsyms=<(cat kallsyms) a a a")
        self.assertEqual(merged.stacks(), {"schedule": 3000})

    def test_a_guests_addresses_never_meet_the_hosts_mappings(self):
        r = started()
        for mode, ip in (pd.GUEST_KERNEL, KERNEL_AT), (pd.GUEST_USER, APP), (pd.HYPERVISOR, APP):
            r.sample(1, 10, [ip], mode=mode, chain=[])
        profile = self.convert(r, "--labels=execution_mode")
        want = {
            "[guest.kernel.kallsyms]+ffffffff81000000": 1,
            "[guest.user]+400000": 1,
            "400000": 1,
        }
        self.assertEqual(places(profile), want)
        self.assertEqual(
            set(profile.by_label("execution_mode")), {"Guest Kernel", "Guest User", "Hypervisor"}
        )

    def branches(self, options):
        r = started(Recording([Event(fields=f"{pd.USUAL} branch_stack", branches=options)]))
        index = [7] * bool(options & pd.BRANCH_INDEX)
        counters = [0, 0] * bool(options & pd.BRANCH_COUNTERS)
        stack = r.words(2, *index, APP + 0x20, LIB, 0, APP + 0x30, APP, 0, *counters)
        chain = [pd.IN_KERNEL, KERNEL_AT, pd.IN_USER, LIB + 5, LIB + 9]
        r.sample(1, 10, [KERNEL_AT], mode=pd.KERNEL, chain=chain, branch_stack=stack)
        return places(self.convert(r))

    def test_an_lbr_call_stack_gives_the_user_callers(self):
        for more in 0, pd.BRANCH_INDEX | pd.BRANCH_COUNTERS, pd.BRANCH_INDEX:
            self.assertEqual(
                self.branches(pd.BRANCH_CALL_STACK | more), {"kernel+0 lib+5 app+20 app+30": 1}
            )
        # perf shows the same calls, with the last one's target between.
        self.require("perf")
        shown = self.output("perf script -f -i perf.data -F ip,dso").split()[1::2]
        self.assertEqual(shown[-2:], ["(/x/app)"] * 2)

    def test_plain_branch_records_are_no_callers(self):
        self.assertEqual(self.branches(pd.BRANCH_ANY), {"kernel+0 lib+5 lib+8": 1})

    def test_deferred_user_chains_join_their_samples(self):
        r = started(Recording([Event(flags="sample_id_all defer")]))
        r.side(22, r.words(1, 2, LIB + 1, APP + 2), 2, 10)  # Before its sample, from another CPU.
        for cookie in 1, 2, 2, 3:
            r.sample(
                cookie,
                10,
                [KERNEL_AT],
                mode=pd.KERNEL,
                chain=[pd.IN_KERNEL, KERNEL_AT, pd.DEFERRED, cookie],
            )
            r.round()
        r.side(22, r.words(2, 1, LIB + 7), 9, 10)
        want = {"kernel+0 lib+1 app+1": 1, "kernel+0 lib+7": 2, "kernel+0": 1}
        self.assertEqual(places(self.convert(r)), want)
