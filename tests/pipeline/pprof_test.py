"""Filtering, merging and the table, against go tool pprof on seeded random profiles."""

import re

from tests.pipeline import support
from tests.support import profile_proto

FILTERS = [
    "--focus=^parse",
    "--focus=b.cc --ignore=lex",
    "--focus=libm --hide='eval|add'",
    "--ignore=libz",
    "--hide=libm",
    "--hide='a.cc|Map'",
    "--show='parse|main'",
    "--show-from=eval",
    "--show-from=libz --hide=lex",
    "--prune-from='^(parse|add)$'",
    "--tagfocus=comm=sh",
    "--tagfocus='comm=^sh$,make' --tagignore=phase=load",
    "--tagfocus=comm:sh,run",
    "--tagfocus=cpu=0",
    "--tagignore=cpu=1:2",
    "--tagfocus=bytes=1kb:",
    "--tagfocus=bytes=600b:2kb",
    "--tagignore=bytes=:1kb",
    "--tagfocus=2",
    "--taghide='^c'",
    "--tagshow='comm|cpu' --taghide=cpu --focus=main",
]


class PprofTest(support.TestCase):
    maxDiff = 2000

    def pprof_profile(self, arguments: str) -> profile_proto.Profile:
        self.pprof(f"-symbolize=none -proto -output=pprof.pb.gz {arguments}")
        return profile_proto.parse(self.read("pprof.pb.gz"))

    def save_random(self, count: int) -> None:
        for seed in range(count):
            self.save(f"p{seed}", support.random_profile(seed))

    def test_filters_keep_the_same_samples(self) -> None:
        for seed, flags in enumerate(FILTERS):
            with self.subTest(flags):
                profile = support.random_profile(seed)
                self.save("in", profile)
                ours = support.content(self.profile(f"pbfilter {flags} in"))
                theirs = self.pprof_profile(flags.replace("-from", "_from") + " in")
                self.assertEqual(ours, support.content(theirs))
                self.assertNotIn(ours, [{}, support.content(profile)])

    def test_filters_see_the_stacks_that_drop_frames_leaves(self) -> None:
        profile = support.random_profile(1)
        profile.drop_frames, profile.keep_frames = "malloc|parse.*", "parse"
        self.save("in", profile)
        for flags in "--focus=lex", "--hide=malloc", "--ignore=sbrk":
            with self.subTest(flags):
                self.assertEqual(
                    support.content(self.profile(f"pbfilter {flags} in")),
                    support.content(self.pprof_profile(f"{flags} in")),
                )

    def test_pruning_takes_a_name_without_its_parameters(self) -> None:
        self.save_stacks("in", {"main;parse(char*);lex(int)": 1})
        ours = self.profile("pbfilter --strict '--prune-from=^parse$' in").stacks()
        self.assertEqual(ours, {"main;parse(char*)": 1})
        self.assertEqual(ours, self.pprof_profile("'-prune_from=^parse$' in").stacks())

    def test_sums_are_the_same(self) -> None:
        for seed, unit in enumerate(["ms", "ms", "us", "s", "ms"]):
            profile = support.random_profile(seed, ["samples/count", f"cpu/{unit}"])
            # pprof loses the other values of a sample if the one that it converts is zero.
            profile.samples = [sample for sample in profile.samples if sample.values[1]]
            self.save(f"p{seed}", profile)
        ours, theirs = self.profile("pbmerge p?"), self.pprof_profile("p?")
        self.assertEqual(support.content(ours), support.content(theirs))
        self.assertEqual(len(ours.samples), len(support.content(ours)))
        self.assertCountEqual(ours.mappings, theirs.mappings)
        self.assertEqual([c for c in ours.comments if c[0] != "#"], theirs.comments)
        for field in "sample_types", "time_nanos", "duration_nanos", "period_type", "period":
            self.assertEqual(getattr(ours, field), getattr(theirs, field), field)

    def test_differences_are_the_same(self) -> None:
        self.save_random(3)
        self.assertEqual(
            support.content(self.profile("pbmerge --diff-base=p0 p1 p2")),
            support.content(self.pprof_profile("-diff_base=p0 p1 p2")),
        )

    def test_normalized_differences_differ_only_by_rounding(self) -> None:
        self.save_random(3)
        arguments = "--normalize --diff-base=p0 p1 p2"
        ours = support.content(self.profile(f"pbmerge {arguments}"))
        theirs = support.content(self.pprof_profile(arguments.replace("f-b", "f_b")))
        for key in ours | theirs:
            for a, b in zip(ours.get(key, [0, 0]), theirs.get(key, [0, 0]), strict=True):
                self.assertLessEqual(abs(a - b), 1, key)

    def assert_same_table(self, path: str, our_flags: str = "", their_flags: str = "") -> str:
        text = self.pprof(
            f"-symbolize=none -top -nodefraction=0 -sample_index=samples {their_flags} {path}"
        )
        theirs = {}
        for flat, cum, name in re.findall(r"(?m)^ *(-?\d+) +\S+% +\S+% +(-?\d+) +\S+% +(.*)", text):
            # pprof may give the frames without a name a row for each address.
            name = re.sub(r" \((partial-)?inline\)", "", name)
            if not name.startswith(("[", "0")):
                theirs[name] = int(flat), int(cum)
        ours = {}
        for row in self.table(f"pbtop --csv --sample-type=samples {our_flags} {path}"):
            place = f" {row['file']}:{row['line']}" if "line" in row else ""
            if not row["function"].startswith("["):
                ours[row["function"] + place] = int(row["flat"]), int(row["cum"])
        self.assertGreater(len(ours), 4)
        self.assertEqual(ours, theirs)
        return text

    def test_tables_are_the_same(self) -> None:
        self.save_random(2)
        self.assert_same_table("p0")
        self.assert_same_table("p1", "--granularity=line", "-lines")

    def test_tables_honour_drop_frames_alike(self) -> None:
        profile = support.random_profile(2)
        profile.drop_frames = "malloc|lex"
        self.save("in", profile)
        self.assert_same_table("in")

    def test_tables_of_a_difference_are_of_the_same_base(self) -> None:
        self.save_random(2)
        self.check("pbmerge --diff-base=p0 p1 -o change")
        [base] = re.findall(r"of (\d+) total", self.assert_same_table("change"))
        self.assertIn(f"of the base's {base}\n", self.output("pbtop --sample-type=0 change"))
