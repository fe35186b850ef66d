"""Sample types, values, labels and the choice of samples."""

from tests.perf import perf_data as pd
from tests.perf.perf_data import Event, Recording
from tests.perf.support import APP, LIB, WrittenTest, places, started


def totals(profile):
    return {name: profile.total(name) for name, _ in profile.sample_types}


class EventsTest(WrittenTest):
    def test_each_event_has_two_types_and_a_dummy_has_none(self):
        events = [
            Event("dummy", config=9),
            Event("cycles", type=0),
            Event("task-clock", config=1),
            Event("cycles", type=0),
        ]
        r = started(Recording(events))
        r.sample(1, 10, [APP], event=3, period=5)
        r.sample(2, 10, [APP], event=2, period=7)
        profile = self.convert(r)
        want = {
            "cycles_sample": 0,
            "cycles_event": 0,
            "task-clock_sample": 1,
            "task-clock_event": 7,
            "cycles#2_sample": 1,
            "cycles#2_event": 5,
        }
        self.assertEqual(list(totals(profile).items()), list(want.items()))
        self.assertEqual(
            [unit for _, unit in profile.sample_types[1::2]], ["count", "nanoseconds", "count"]
        )
        self.assertEqual(profile.default_sample_type, "task-clock_event")

    def test_events_are_told_apart_by_id_or_identifier(self):
        for one, two in (
            ("ip tid time id cpu period",) * 2,
            ("identifier ip tid time period", "identifier ip tid time addr cpu period"),
        ):
            r = started(Recording([Event(fields=one), Event("page-faults", config=2, fields=two)]))
            r.sample(1, 10, [APP], period=3)
            r.sample(2, 10, [LIB], event=1, period=4)
            self.assertEqual(places(self.convert_as_perf_does(r), "page-faults"), {"lib+0": 1})

    def test_a_fixed_period_is_the_events_own(self):
        r = started(Recording([Event(fields="ip tid time", period=77)]))
        r.sample(1, 10, [APP])
        profile = self.convert(r)
        self.assertEqual((profile.total(), profile.period), (77, 77))

    def test_of_hybrid_twins_the_busier_is_the_default(self):
        names = ["cpu_core/cycles/", "cpu_atom/cycles/", "cpu_atom/instructions/"]
        configs = [4 << 32, 8 << 32, 8 << 32 | 1]
        r = started(
            Recording([Event(name, 0, config) for name, config in zip(names, configs, strict=True)])
        )
        for event in 0, 1, 1, 2, 2, 2:
            r.sample(1, 10, [APP], event=event)
        self.assertEqual(self.convert_as_perf_does(r).default_sample_type, "cpu_atom/cycles/_event")
        self.assertEqual(len(self.convert(r, "--event=cycles").sample_types), 4)

    def test_a_leaders_totals_are_differenced_for_each_member(self):
        both = {
            "fields": f"{pd.USUAL} read",
            "read_format": pd.READ_GROUP | pd.READ_ID | pd.READ_TIMES | pd.READ_LOST,
        }
        r = started(Recording([Event(**both), Event("page-faults", config=2, period=0, **both)]))
        for time, (clock, faults) in enumerate([(10, 3), (25, 3), (45, 9)], 1):
            r.sample(
                time * 10**9, 10, [APP + time], read=r.words(2, 0, 0, clock, 100, 0, faults, 101, 0)
            )
        want = {
            "cpu-clock_sample": 3,
            "cpu-clock_event": 45,
            "page-faults_sample": 2,
            "page-faults_event": 9,
        }
        self.assertEqual(totals(self.convert_as_perf_does(r)), want)
        self.assertEqual(list(totals(self.convert(r, "--time=3,")).values()), [1, 20, 1, 6])

    def test_an_inherited_counter_has_a_total_for_each_thread_unless_it_is_a_cpus(self):
        for follows, want in (10, 70), (2**64 - 1, 45):
            flags = "sample_id_all inherit"
            event = Event(fields=f"{pd.USUAL} read", read_format=pd.READ_ID, flags=flags)
            r = started(Recording([event]))
            r.add(69, r.words(1, event.id, 0, 0, follows))
            for time, (tid, total) in enumerate([(10, 10), (11, 25), (10, 45)], 1):
                r.sample(time, 10, [APP], tid=tid, read=r.words(total, event.id))
            self.assertEqual(self.convert(r).total(), want)

    def test_an_events_name_may_have_commas(self):
        names = ["cpu/event=1,umask=1/", "cpu/event=1,umask=2/u", "faults"]
        r = started(Recording([Event(name, config=n) for n, name in enumerate(names)]))
        profile = self.convert(r, f"--event={names[1]},faults")
        self.assertEqual(list(totals(profile))[::2], [f"{name}_sample" for name in names[1:]])

    def test_off_cpu_time_in_both_forms(self):
        at_the_end = 2**64 - 2**32
        for fields in pd.USUAL, "identifier ip tid time period raw":
            r = started(
                Recording([Event(), Event("offcpu-time", config=10, fields=fields, period=1)])
            )
            r.sample(5, 10, [APP])
            r.sample(8, 10, [APP])
            packed = (
                r.pack("III", 60, 10, 10)
                + r.words(900, 3, pd.IN_USER, LIB + 1, APP + 2, 0)
                + bytes(4)
            )
            r.sample(
                at_the_end,
                10 * (fields == pd.USUAL),
                [LIB + 1, APP + 2],
                event=1,
                period=900,
                raw=packed,
            )
            profile = self.convert(r)
            self.assertEqual(places(profile, "offcpu-time"), {"lib+1 app+1": 1})
            self.assertEqual(
                (profile.total("offcpu-time_event"), profile.sample_types[3].unit),
                (900, "nanoseconds"),
            )
            self.assertEqual(profile.duration_nanos, 3)

    def test_time_host_and_command_are_kept(self):
        r = started()
        r.features[11] = r.pack("I", 2) + r.text("perf") + r.text("record")
        r.features[29] = r.pack("IIQQ", 1, 1, 10**18, 100)
        r.sample(150, 10, [APP])
        r.sample(175, 10, [APP])
        profile = self.convert(r)
        self.assertEqual((profile.time_nanos, profile.duration_nanos), (10**18 + 50, 25))
        self.assertLessEqual({"command: perf record", "host: elsewhere"}, set(profile.comments))


class LabelsTest(WrittenTest):
    def test_every_label_from_a_sample_with_every_field(self):
        want = [
            ("comm", "app", ""),
            ("thread_comm", "caf\ufffd", ""),
            ("pid", 10, "pid"),
            ("tid", 11, "tid"),
            ("cpu", 0, "cpu"),
            ("execution_mode", "Host User", ""),
            ("cgroup", "/web", ""),
            ("code_page_size", 4096, "bytes"),
            ("data_page_size", 1 << 21, "bytes"),
            ("cache_latency", 33, "cycles"),
            ("data_src", "L2", ""),
            ("timestamp_ns", 7, "nanoseconds"),
        ]
        for order, weight, absent in (
            ("<", "weight_struct", "weight"),
            (">", "weight", "weight_struct"),
        ):
            fields = " ".join(name for name in pd.FIELDS if name not in (absent, "read"))
            r = started(
                Recording([Event(fields=fields, branches=pd.BRANCH_ANY, registers=0b101)], order)
            )
            r.comm(1, 10, b"caf\xc3", tid=11)
            r.sample(
                7,
                10,
                [APP],
                tid=11,
                branch_stack=r.words(1, 2, 3, 4),
                regs_user=r.words(0),
                stack_user=r.words(16, 1, 2, 8),
                regs_intr=r.words(2, 5, 6),
                data_src=0x22 << 5,
                cgroup=5,
                data_page_size=1 << 21,
                code_page_size=4096,
                aux=r.words(8, 9),
                **{weight: 33 | (9 << 32) * (weight == "weight_struct")},
            )
            r.side(19, r.words(5) + pd.padded("/web"), 1)
            profile = self.convert(r, "--labels=" + ",".join(key for key, _, _ in want))
            self.assertEqual([tuple(label) for label in profile.samples[0].labels], want)
            if order == "<":
                self.require("perf")
                shown = self.output(
                    "perf script -f -i perf.data -F weight,code_page_size,data_page_size"
                )
                self.assertEqual(shown.split(), ["33", "2M", "4K"])

    def test_a_label_that_was_not_recorded_says_how_to(self):
        r = started()
        r.sample(1, 10, [APP])
        self.assertEqual(self.convert(r, "--labels=cpu").samples[0].labels, [])
        self.assertIn("--sample-cpu", self.check("perf_to_profile --labels=cpu perf.data").stderr)
        self.assert_fails("perf_to_profile --labels=cpus perf.data", "thread_comm", status=2)


class SelectionTest(WrittenTest):
    def test_flags_keep_only_some_samples(self):
        fields = f"{pd.USUAL} cpu"
        r = started(Recording([Event(fields=fields), Event("faults:u", config=2, fields=fields)]))
        r.comm(0, 20, "other")
        rows = [(10, 10, 0, 0), (10, 11, 1, 0), (20, 20, 2, 0), (20, 20, 3, 1)]
        for n, (pid, tid, cpu, event) in enumerate(rows):
            r.sample((100 + n) * 10**9 + 1, pid, [APP], event, tid=tid, cpu=cpu, period=1 << n)
        cases = {
            "--pid=10": 3,
            "--tid=11,20": 14,
            "--comm=other": 12,
            "--cpu=0,2-3": 13,
            "--cpu=1 --cpu=2": 6,
            "--event=faults": 8,
            "--event=faults:u": 8,
            "--time=101.000000001,102.5": 6,
            "--time=+2,": 12,
            "--time=,+0.5": 1,
            "--pid=20 --cpu=1-2": 4,
            "--pid=99": 0,
        }
        for flags, want in cases.items():
            with self.subTest(flags):
                kept = totals(self.convert(r, flags))
                self.assertEqual(
                    sum(value for name, value in kept.items() if name.endswith("_event")), want
                )

    def test_names_may_be_given_as_they_were_typed(self):
        r = started(Recording([Event("cpu-clock/overwrite/"), Event("cs/overwrite/", config=3)]))
        r.comm(0, 10, "a_program_with_")
        for event in 0, 1, 1:
            r.sample(1, 10, [APP], event)
        self.assertEqual(self.convert(r).default_sample_type, "cpu-clock/overwrite/_event")
        profile = self.convert(r, "--event=cs --comm=a_program_with_a_long_name")
        self.assertEqual(totals(profile), {"cs/overwrite/_sample": 2, "cs/overwrite/_event": 2000})

    def test_a_choice_that_cannot_be_met_is_an_error(self):
        self.write("perf.data", started().file())
        self.assert_fails("perf_to_profile --event=cycles perf.data", "cycles", "cpu-clock")
        self.assert_fails("perf_to_profile --cpu=1 perf.data", "--sample-cpu")
        for flag in "--pid=x", "--cpu=3-1", "--time=5", "--time=a,b", "--comm=":
            self.assert_fails(f"perf_to_profile {flag} perf.data", flag, status=2)
