"""Metrics, units, threads and rounding."""

import random
from collections import Counter

from tests.hpctoolkit import support, version4, xml2
from tests.hpctoolkit.model import Node, Run, call, inlined, line, loop
from tests.hpctoolkit.support import FORMS, handwritten

SUM = '<Metric i="0" n="cycles:Sum (I)" v="derived-incr" t="inclusive"/>'


def one_of_each(metrics: dict[str, float]) -> Run:
    costs = {(0, metric): cost for metric, cost in enumerate(metrics.values())}
    return Run([call("f", "", line("", costs))], list(metrics))


def parallel() -> Run:
    """Its threads are in no order, and the last one did nothing."""
    places = [(2, 0, 0xB), (0, 1, 0xA), (0, 0, 0xA), (70000, 0, 0xB), (1, 0, 0xA)]
    threads = [{"NODE": node, "RANK": rank, "THREAD": thread} for rank, thread, node in places]
    work = call("work", "", line("", {(0, 0): 1, (1, 0): 2, (2, 0): 4}))
    return Run([call("main", "", line("", {(2, 0): 8, (3, 0): 16}, work))], threads=threads)


class MetricsTest(support.TestCase):
    def test_units_come_from_the_names(self) -> None:
        cases = [
            ("CPUTIME (sec)", 0.005993, "CPUTIME", "nanoseconds", 5_993_000),
            ("GKER (s)", 1.5, "GKER", "nanoseconds", 1_500_000_000),
            ("REALTIME (usec)", 12, "REALTIME", "nanoseconds", 12_000),
            ("WALLCLOCK (us)", 3, "WALLCLOCK", "nanoseconds", 3_000),
            ("perf::task-clock", 7, "perf::task-clock", "nanoseconds", 7),
            ("GXCOPY:H2D (B)", 64, "GXCOPY:H2D", "bytes", 64),
            ("IO Bytes Read", 9, "IO Bytes Read", "bytes", 9),
            ("WAIT (cyc)", 5, "WAIT", "cycles", 5),
            ("PAPI_L1_DCM", 2, "PAPI_L1_DCM", "count", 2),
        ]
        run = one_of_each({stored: cost for stored, cost, *_ in cases})
        for form, write in FORMS.items():
            with self.subTest(form):
                profile = self.convert(write(run))
                got = [(*kind, profile.total(kind.type)) for kind in profile.sample_types]
                self.assertEqual(got, sorted(case[2:] for case in cases))
                self.assertEqual(profile.default_sample_type, "CPUTIME")

    def test_only_costs_are_sample_types_unless_named(self) -> None:
        costs = {"GKER (sec)": 1, "GPUOP (sec)": 1, "GINS": 4, "GMEM (sec)": 0}
        run = one_of_each({**costs, "GKER:BLKS_ACUMU": 32, "GSAMP:PER (cyc)": 4096})
        for write in (version4.write, xml2.write):
            profile = self.convert(write(run))
            self.assertEqual([t.type for t in profile.sample_types], ["GINS", "GKER", "GPUOP"])
            self.assertEqual(profile.default_sample_type, "GPUOP")

            profile = self.convert(write(run), "--metric='GKER:BLKS_ACUMU,GMEM (sec),GINS,GINS'")
            types = [kind.type for kind in profile.sample_types]
            self.assertEqual(types, ["GKER:BLKS_ACUMU", "GMEM", "GINS"])
            self.assertEqual([sample.values for sample in profile.samples], [[32, 0, 4]])
            self.assertEqual(profile.default_sample_type, "GKER:BLKS_ACUMU")
            self.refuses(write(run), "no metric GKERN", "GPUOP", flags="--metric=GKERN")

    def test_time_off_the_processor_is_the_default_only_if_it_is_alone(self) -> None:
        for metrics, default in [
            (["BLOCKTIME (sec)", "cycles"], "cycles"),
            (["BLOCKTIME (sec)", "perf::cache-misses"], "perf::cache-misses"),
            (["OMP_IDLE (sec)", "REALTIME (sec)"], "REALTIME"),
            (["BLOCKTIME (sec)"], "BLOCKTIME"),
        ]:
            profile = self.convert(version4.write(one_of_each(dict.fromkeys(metrics, 1))))
            self.assertEqual(profile.default_sample_type, default)

    def test_metrics_that_differ_only_in_unit_stay_apart(self) -> None:
        profile = self.convert(version4.write(one_of_each({"X (sec)": 1, "X (B)": 2})))
        self.assertEqual(profile.sample_types, [("X", "nanoseconds"), ("X (B)", "bytes")])

    def test_a_computed_ratio_is_no_metric_whatever_its_name(self) -> None:
        ratio = """<Metric i="1" n="OCC:Sum (I)" v="derived-incr" t="inclusive">
                   <MetricFormula t="view" frm="$0/2"/></Metric>"""
        tree = '<PF n="f"><M n="0" v="4"/><M n="1" v="2"/></PF>'
        profile = self.convert(handwritten(SUM + ratio, tree))
        self.assertEqual(profile.sample_types, [("cycles", "count")])

    def test_of_a_metric_that_is_only_exclusive_the_statements_count(self) -> None:
        value = '<M n="0" v="4"/>'
        tree = f'<PF n="f">{value}<L>{value}<S>{value}</S></L></PF>'
        files = handwritten('<Metric i="0" n="GINS:Sum (E)" t="exclusive"/>', tree)
        self.assertEqual(self.convert(files).stacks(), {"f": 4})

    def test_a_raw_column_has_values_only_where_they_were_measured(self) -> None:
        tree = """<PF n="f"><S><M n="0" v="1"/></S><C><M n="0" v="2"/>
                  <PF n="g"><L><S><M n="0" v="4"/></S></L></PF></C></PF>"""
        for attributes in ('n="A.[0,0]" t="nil"', 'n="A.[0,0] (I)" t="inclusive"'):
            profile = self.convert(handwritten(f'<Metric i="0" v="raw" {attributes}/>', tree))
            self.assertEqual(profile.stacks("A"), {"f": 3, "f;g": 4})

    def test_the_period_multiplies_samples_but_not_events(self) -> None:
        tree = '<PF n="f"><S><M n="0" v="3"/></S></PF>'
        for units, want in (("", 15_000_000), ('<NV n="units" v="events"/>', 3000)):
            info = f'<Info><NV n="period" v="5000"/>{units}</Info>'
            metric = f'<Metric i="0" n="WALLCLOCK (us)">{info}</Metric>'
            self.assertEqual(self.convert(handwritten(metric, tree)).total("WALLCLOCK"), want)

    def test_a_run_too_short_for_a_sample_gives_an_empty_profile_and_a_warning(self) -> None:
        self.store(version4.write(one_of_each({"CPUTIME (sec)": 0})))
        self.assertIn("every value is zero", self.check("hpctoolkit2pb db").stderr)
        profile = self.profile("hpctoolkit2pb db")
        self.assertEqual(
            (profile.sample_types, profile.samples), ([("CPUTIME", "nanoseconds")], [])
        )


class ThreadsTest(support.TestCase):
    def test_each_rank_and_thread_has_its_own_values(self) -> None:
        expected = {
            ("work", 2, 0): 1,
            ("work", 0, 1): 2,
            ("work", 0, 0): 4,
            ("main", 0, 0): 8,
            ("main", 70000, 0): 16,
        }
        for form, write in FORMS.items():
            with self.subTest(form):
                samples = self.convert(write(parallel())).samples
                got = {
                    (s.names[0], s.label("rank"), s.label("thread")): s.values[0] for s in samples
                }
                self.assertEqual(got, expected)

    def test_threads_that_the_labels_do_not_tell_apart_are_summed(self) -> None:
        for form, write in FORMS.items():
            with self.subTest(form):
                profile = self.convert(write(parallel()), "--labels=rank")
                self.assertEqual(profile.by_label("rank"), {0: 14, 2: 1, 70000: 16})
                self.assertEqual(len(profile.samples), 4)
                samples = self.convert(write(parallel()), "--labels=").samples
                got = sorted((s.names[0], s.values, s.labels) for s in samples)
                self.assertEqual(got, [("main", [24], []), ("work", [7], [])])

    def test_nodes_are_labelled_by_their_host_ids(self) -> None:
        for write in (version4.write, xml2.write):
            profile = self.convert(write(parallel()), "--labels=node")
            self.assertEqual(profile.by_label("node"), {"0000000a": 14, "0000000b": 17})

    def test_a_gpu_stream_has_only_the_labels_of_its_tuple(self) -> None:
        threads = [{"CORE": 3, "THREAD": 0, "NEW": 9}, {"GPUCONTEXT": 1, "GPUSTREAM": 7}]
        run = Run([call("f", "", line("", {(0, 0): 1, (1, 0): 2}))], threads=threads)
        flags = "--labels=rank,thread,core,gpu_device,gpu_context,gpu_stream"
        samples = self.convert(version4.write(run), flags).samples
        got = {s.values[0]: {label.key: label.value for label in s.labels} for s in samples}
        self.assertEqual(got, {1: {"thread": 0, "core": 3}, 2: {"gpu_context": 1, "gpu_stream": 7}})
        self.refuses(version4.write(run), "no ranks", flags="--rank=0")

    def test_keeps_some_ranks(self) -> None:
        for form, write in FORMS.items():
            with self.subTest(form):
                profile = self.convert(write(parallel()), "--rank=1-99999")
                self.assertEqual(profile.by_label("rank"), {2: 1, 70000: 16})
                profile = self.convert(write(parallel()), "--rank=0,2 --labels=")
                self.assertEqual(profile.flat(), {"main": 8, "work": 7})
                self.refuses(write(parallel()), "between 0 and 70000", flags="--rank=5")

    def test_sums_the_threads_where_the_summary_has_no_sum(self) -> None:
        files = version4.write(parallel(), version4.Options(sums=False))
        self.assertEqual(self.convert(files, "--labels=").flat(), {"main": 24, "work": 7})

    def test_xml_without_the_files_that_it_announces_gives_the_sum(self) -> None:
        files = xml2.write(parallel(), "none")
        self.assertEqual(self.convert(files).by_label("rank"), {None: 31})
        self.assertIn("no labels", self.check("hpctoolkit2pb db").stderr)
        self.refuses(files, "--metric-db", flags="--rank=0")

    def test_a_metric_that_the_threads_lack_comes_from_the_summary(self) -> None:
        files = xml2.write(one_of_each({"A": 1, "B": 2}))
        files["experiment.xml"] = files["experiment.xml"].replace(b'n="B (I)"', b'n="B (E)"')
        profile = self.convert(files)
        self.assertEqual(profile.by_label("rank", "A"), {0: 1})
        self.assertEqual(profile.by_label("rank", "B"), {None: 2})
        self.assertIn("all ranks of B", self.check("hpctoolkit2pb --rank=0 db").stderr)
        self.assertEqual(self.profile("hpctoolkit2pb --rank=0 db").sample_types, [("A", "count")])

    def test_processes_with_one_rank_are_one_metric(self) -> None:
        endings = ["[0,0]", "[0,0].1", "[0,1].1", "[2]"]
        metrics = "".join(f'<Metric i="{i}" n="T (us).{end}"/>' for i, end in enumerate(endings))
        values = "".join(f'<M n="{i}" v="{1 << i}"/>' for i in range(len(endings)))
        profile = self.convert(handwritten(metrics, f'<PF n="f"><S>{values}</S></PF>'))
        self.assertEqual(profile.sample_types, [("T", "nanoseconds")])
        got = {(s.label("rank"), s.label("thread")): s.values[0] for s in profile.samples}
        self.assertEqual(got, {(0, 0): 3000, (0, 1): 4000, (2, 0): 8000})

    def test_each_group_of_measurements_has_its_own_files(self) -> None:
        def group(number: int, rank: int, threads: str) -> dict[str, bytes]:
            run = one_of_each({f"{number}.A": 10 * number})
            run.threads = [{"RANK": rank, "THREAD": 0}]
            return xml2.write(run, threads)

        columns = "".join(
            f'<MetricDB n="{n}.A (I)" db-glob="{n}.*.metric-db" db-id="1"/>' for n in (2, 1)
        )
        xml = handwritten(columns, '<PF i="3" n="f"><S i="2"/></PF>')
        (first,) = (data for name, data in group(1, 5, "files").items() if name.endswith("db"))
        second = group(2, 7, "merged")["experiment-1.mdb"]
        # The oldest names end at the process's id.
        for name in (
            "1.app-000005-000-a8c0-42-0.metric-db",
            "1.my-123-000005-000-1234-42.metric-db",
        ):
            profile = self.convert(xml | {name: first, "experiment-2.mdb": second})
            self.assertEqual(profile.by_label("rank", "1.A"), {5: 10})
            self.assertEqual(profile.by_label("rank", "2.A"), {7: 20})

    def test_a_missing_threads_file_is_a_warning_and_the_summary_needs_none(self) -> None:
        files = {
            name: data for name, data in xml2.write(parallel()).items() if "070000" not in name
        }
        self.refuses(files, "48.4%", "--labels=", flags="--strict --quiet")
        self.assertEqual(self.convert(files, "--labels=").total(), 31)


class RoundingTest(support.TestCase):
    def test_six_digits_give_no_false_cost(self) -> None:
        for cost in (333_333_444, 333_333_555):  # The parts round down, and then up.
            callees = [call(name, "", line("", cost)) for name in "abc"]
            run = Run([call("main", "", line("", 0, *callees))])
            flat = self.convert(xml2.write(run, "none")).flat()
            self.assertEqual(flat, dict.fromkeys("abc", round(cost, -3)))
            self.assertEqual(self.convert(xml2.write(run)).flat(), dict.fromkeys("abc", cost))

    def test_what_was_pruned_stays_on_the_nearest_listed_context(self) -> None:
        tree = """<M n="0" v="1e+09"/><PF n="f" f="a.c"><M n="0" v="1e+09"/>
                  <C l="4"><M n="0" v="20000"/></C><S l="5"><M n="0" v="9.999e+08"/></S></PF>"""
        stacks = support.placed_stacks(self.convert(handwritten(SUM, tree)))
        self.assertEqual(stacks, {"f@0": 80_000, "f@4": 20_000, "f@5": 999_900_000})

    def test_fractions_keep_their_total(self) -> None:
        run = Run([call("f", "a.c:1", *(line(f"a.c:{i}", 0.3) for i in range(1, 101)))])
        self.assertEqual(self.convert(version4.write(run)).total(), 30)

    def test_parts_that_exceed_their_whole_are_a_warning(self) -> None:
        files = handwritten(SUM, '<PF n="f"><M n="0" v="5"/><S><M n="0" v="10"/></S></PF>')
        self.refuses(files, "less than their parts", flags="--strict --quiet")
        self.assertEqual(self.profile("hpctoolkit2pb db").flat(), {"f": 10})

    def test_a_value_past_64_bits_is_a_warning(self) -> None:
        files = version4.write(one_of_each({"CPUTIME (sec)": 1e11}))
        self.refuses(files, "more than a profile can hold", flags="--strict --quiet")
        self.assertEqual(self.profile("hpctoolkit2pb db").total(), 2**63 - 1)

    def test_random_runs_give_back_each_procedures_cost_in_each_rank(self) -> None:
        for seed in range(4):
            run, expected = random_run(random.Random(seed))
            for form, write in FORMS.items():
                with self.subTest(seed=seed, form=form):
                    detail = ["procedure", "loop", "line"][seed % 3]
                    got: Counter[tuple[str, int, int]] = Counter()
                    for sample in self.convert(write(run), f"--detail={detail}").samples:
                        stack = "".join(name for name in sample.names[::-1] if ":" not in name)
                        for metric, value in enumerate(sample.values):
                            got[stack, sample.label("rank"), metric] += value
                    self.assertEqual(got, expected)


def random_run(dice: random.Random) -> tuple[Run, Counter[tuple[str, int, int]]]:
    """Also gives the costs by stack, rank and metric. A procedure's name is one letter."""
    expected: Counter[tuple[str, int, int]] = Counter()

    def body(stack: str, depth: int) -> list[Node]:
        place = f"{dice.choice('ab')}.c:{dice.randint(1, 9)}"
        ticks = {(rank, metric): dice.randrange(4) for rank in range(3) for metric in range(2)}
        expected.update({(stack, *key): count * 3000 for key, count in ticks.items()})
        costs = {key: count * (3000 if key[1] else 3e-6) for key, count in ticks.items()}
        name = dice.choice("fgh")
        if depth == 0:
            return [line(place, costs)]
        callee = dice.choice([call, inlined])(name, "a.c:1", *body(stack + name, depth - 1))
        return [line(place, costs, callee), loop(place, *body(stack, dice.randrange(depth)))]

    threads = [{"RANK": rank, "THREAD": 0} for rank in range(3)]
    return Run([call("m", "a.c:1", *body("m", 4))], ["A (sec)", "B"], threads), expected
