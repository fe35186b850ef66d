"""pbtop and pb2folded."""

import os
import pty
import textwrap
from collections import Counter

from tests.pipeline import support
from tests.support import profile_proto
from tests.support.profile_proto import Label

BEFORE = {"main;parse|lex": 30, "main;parse": 10, "main;eval;eval;add": 60}
AFTER = {"main;parse|lex": 5, "main;eval;eval;add": 70}


def binary_of(location: profile_proto.Location) -> str:
    return os.path.basename(location.mapping.file if location.mapping else "")


class ReportTestCase(support.TestCase):
    def setUp(self) -> None:
        super().setUp()
        self.save_stacks("before", BEFORE, "cpu/milliseconds")
        self.save_stacks("after", AFTER, "cpu/milliseconds")

    def assert_prints(self, command: str, text: str) -> None:
        self.assertEqual(self.output(command), textwrap.dedent(text).lstrip("\n"))


class TopTest(ReportTestCase):
    def test_text(self) -> None:
        self.assert_prints(
            "pbtop before",
            """
            cpu: 100.00ms in all

                 flat   flat%       cum    cum%  function
              60.00ms   60.0%   60.00ms   60.0%  add
              30.00ms   30.0%   30.00ms   30.0%  lex
              10.00ms   10.0%   40.00ms   40.0%  parse
                    0    0.0%  100.00ms  100.0%  main
                    0    0.0%   60.00ms   60.0%  eval
            """,
        )

    def test_csv_by_cumulative_cost(self) -> None:
        self.assert_prints(
            "pbtop --csv --cum -n 3 before", "function,flat,cum\nmain,0,100\nadd,60,60\neval,0,60\n"
        )

    def test_a_difference_is_signed_and_sorted_by_size(self) -> None:
        self.assert_prints(
            "pbmerge --diff-base=before after | pbtop --limit=2",
            """
            cpu: -25.00ms, -25.0% of the base's 100.00ms

                 flat   flat%       cum    cum%  function
             -25.00ms  -25.0%  -25.00ms  -25.0%  lex
             -10.00ms  -10.0%  -35.00ms  -35.0%  parse
                                                 ... and 3 more (--limit=0 shows all)
            """,
        )

    def test_text_compares_groups(self) -> None:
        self.assert_prints(
            "pbmerge --label-source=run after before | pbfilter --show=add | pbtop --by=run",
            """
            cpu: 130.00ms in all
            2 groups by run: mean 65.00ms, least 60.00ms, most 70.00ms

                total  total% of mean  run
              70.00ms   53.8%   1.08x  after
              60.00ms   46.2%   0.92x  before

                 flat   flat%       cum    cum%      mean     least      most  function, run
             130.00ms  100.0%  130.00ms  100.0%   65.00ms   60.00ms   70.00ms  add
              70.00ms  100.0%   70.00ms  100.0%                                  after
              60.00ms  100.0%   60.00ms  100.0%                                  before
            """,
        )

    def test_a_group_without_the_function_counts_as_zero(self) -> None:
        text = self.output("pbmerge --label-source=run after before | pbtop --by=run --csv")
        header = "function,flat,cum,run,flat_mean,flat_least,flat_most,cum_mean,cum_least,cum_most"
        self.assertEqual(text.splitlines()[0], header)
        self.assertIn("parse,10,40,before,5,0,10,22.500,5,40\nparse,0,5,after,5,0,10,", text)

    def test_groups_by_several_labels_add_up(self) -> None:
        profile = support.random_profile(4)
        self.save("in", profile)
        want: Counter[tuple[str, ...]] = Counter()
        for sample, value in profile.weighted():
            labels = [
                "" if sample.label(k) is None else str(sample.label(k)) for k in ("comm", "cpu")
            ]
            for binary in {binary_of(at) for at in sample.locations}:
                want[binary, *labels] += value
        rows = self.table("pbtop --csv --granularity=binary --by=comm,cpu in")
        self.assertEqual({(r["binary"], r["comm"], r["cpu"]): int(r["cum"]) for r in rows}, want)
        self.assertEqual(sum(int(row["flat"]) for row in rows), profile.total())

    def test_which_labels_make_one_group(self) -> None:
        profile = profile_proto.from_stacks({"a": 1, "b": 2, "c": 4})
        profile.samples[0].labels = [Label("k", "x"), Label("k", "y"), Label("wait", 1, "s")]
        profile.samples[1].labels = [Label("k", "y"), Label("k", "x"), Label("wait", 1, "ms")]
        profile.samples[2].labels = [Label("k", "x"), Label("k", "x"), Label("cpu", 1, "cpu")]
        self.save("in", profile)
        self.assertEqual(
            [(r["k"], r["wait"], r["cpu"]) for r in self.table("pbtop --csv --by=k,wait,cpu in")],
            [("x", "", "1"), ("x,y", "1 ms", ""), ("x,y", "1 s", "")],
        )

    def test_readable_figures(self) -> None:
        for stacks, kind, text in (
            ({"f": 999_999_999}, "cpu/nanoseconds", "cpu: 1.00s in all"),
            ({"f": 999_990_000}, "cpu/nanoseconds", "cpu: 999.99ms in all"),
            ({"f": 2**20 - 1}, "space/bytes", "space: 1.00MB in all"),
            ({"f": 999_999}, "samples/count", "samples: 999999 in all"),
            ({"f": 12}, "energy/joules", "energy: 12 joules in all"),
            ({"f": 10**6, "g": -1}, "samples/count", " -1  -<0.1% "),
        ):
            self.save_stacks("in", stacks, kind)
            self.assertIn(text, self.output("pbtop in"))

    def test_sums_past_64_bits_are_a_warning(self) -> None:
        for value in 2**62, -(2**62):
            self.save_stacks("in", {"main;f": value, "main;g": value})
            for command in "pbtop in", "pb2folded in", "pbmerge in":
                self.assertIn("limit of 64 bits", self.check(command).stderr)
        self.save_stacks("in", {"main;f": 2**63 - 2, "main;g": 1 - 2**63})
        self.check("pbtop --strict in")

    def test_names_stay_text(self) -> None:
        names = ["=1+2", " @x", "-[A b]", "+x", "＝x", 'f<a,"b">', "a\x1b[2J\nb"]
        labels = [Label("flat", "=cmd"), Label("n", -3)]
        self.save("in", profile_proto.from_stacks(dict.fromkeys(names, 1), labels=labels))
        rows = self.table("pbtop --csv --by=flat,n in")
        safe = [f"'{name}" for name in names[:5]] + ['f<a,"b">', r"a\x1b[2J\x0ab"]
        self.assertCountEqual([row["function"] for row in rows], safe)
        self.assertEqual(
            [rows[0][key] for key in ("flat", "label:flat", "n")], ["1", "'=cmd", "-3"]
        )
        self.assertNotIn("\x1b", self.output("pbtop in"))

    def test_only_a_terminal_gets_a_short_list(self) -> None:
        self.save_stacks("in", {f"f{i}": 1 for i in range(45)})
        self.assertEqual(self.output("pbtop in").count("\n"), 48)
        screen, terminal = pty.openpty()
        with open(screen, "rb", buffering=0) as reader:
            process = self.start("pbtop in", stdout=terminal)
            os.close(terminal)
            lines = [reader.readline() for _ in range(44)]
            self.assertEqual(self.finish(process).status, 0)
        self.assertIn(b"and 5 more", lines[-1])

    def test_a_profile_without_samples(self) -> None:
        self.save_stacks("in", {})
        self.assert_prints("pbtop --by=node in", "samples: 0 in all\n")
        self.assert_prints("pbtop --csv in", "function,flat,cum\n")

    def test_errors_list_the_choices(self) -> None:
        self.save("in", support.random_profile(1))
        self.assert_fails("pbtop --by=node in", "in:", '"node"', "bytes, comm, cpu, phase")
        self.assert_fails("pbtop --by=node before", "--label-source")
        self.assert_fails("pbtop --sample-type=x in", "in:", "samples, cpu")


class FoldedTest(ReportTestCase):
    def test_a_difference_has_net_values_and_no_zeros(self) -> None:
        self.save_stacks("after", AFTER | {"main;parse": 10}, "cpu/milliseconds")
        self.assert_prints(
            "pbmerge --diff-base=before after | pb2folded",
            "main;eval;eval;add 10\nmain;parse;lex -25\n",
        )

    def test_lines_are_in_the_order_of_their_bytes(self) -> None:
        self.save_stacks("in", dict.fromkeys(["f;g", "f.cold;g", "f", "f<a>", "é", "Z"], 1))
        self.assert_prints("pb2folded in", "Z 1\nf 1\nf.cold;g 1\nf;g 1\nf<a> 1\né 1\n")

    def test_names_cannot_break_the_format(self) -> None:
        profile = profile_proto.from_stacks(
            {"La:;b\nc": 1, "placeholder;b\nc": 2, "": 4, "0x10": 8}
        )
        semicolon = profile_proto.Line(profile_proto.Function("La;"))
        profile.samples[1].locations[1] = profile_proto.Location(lines=(semicolon,))
        self.save("in", profile)
        self.assert_prints("pb2folded in", "La:;b\\x0ac 3\n[no stack] 4\n[unknown] 8\n")

    def test_a_note_names_the_leaf_that_flamegraph_misreads(self) -> None:
        self.save_stacks("in", {"pool 2;f2": 1, "a;7": 1, "a;b ...": 1})
        self.assertEqual(self.check("pb2folded in").stderr, "")
        self.save_stacks("in", {"main;pool 2": 4})
        result = self.check("pb2folded --strict in")
        self.assertEqual(result.text, "main;pool 2 4\n")
        self.assertIn('"pool 2"', result.stderr)

    def test_random_profiles_keep_their_stacks(self) -> None:
        for seed in range(5):
            profile = support.random_profile(seed)
            self.save("in", profile)
            want: Counter[str] = Counter()
            for sample, value in profile.weighted("samples"):
                names = []
                for at in sample.locations:
                    names += at.names if at.lines else [f"[{binary_of(at)}]"]
                want[";".join(names[::-1])] += value
            lines = self.output("pb2folded --sample-type=samples in").splitlines()
            self.assertEqual(lines, sorted(f"{stack} {value}" for stack, value in want.items()))
