"""What pbfilter adds to pprof's filters. pprof_test.py compares the rest."""

import gzip

from tests.pipeline import support
from tests.support import profile_proto
from tests.support.profile_proto import Label, ValueType


class FrameTest(support.TestCase):
    def setUp(self) -> None:
        super().setUp()
        self.save_stacks("in", {"main;parse|lex": 1, "main;parse": 2, "main;eval;secret": 4})

    def test_repeated_flags_act_as_a_pipeline(self) -> None:
        for flags, stacks in [
            ("--focus=parse --focus=lex", {"main;parse;lex": 1}),
            ("--ignore=lex --ignore=eval", {"main;parse": 2}),
            ("--hide=parse --hide=eval", {"main;lex": 1, "main": 2, "main;secret": 4}),
        ]:
            self.assertEqual(self.profile(f"pbfilter {flags} in").stacks(), stacks, flags)

    def test_an_empty_expression_does_nothing(self) -> None:
        self.assertEqual(self.profile("pbfilter --ignore= --tagfocus= in").total(), 7)

    def test_stacks_that_become_equal_combine(self) -> None:
        self.assertEqual(len(self.profile("pbfilter --hide=lex in").samples), 2)

    def test_dropped_names_are_not_in_the_file(self) -> None:
        for flag in "--ignore=eval", "--hide=secret", "--prune-from=eval":
            self.assertNotIn(b"secret", gzip.decompress(self.check(f"pbfilter {flag} in").stdout))

    def test_keeping_nothing_is_a_warning_and_dropping_nothing_a_note(self) -> None:
        result = self.check("pbfilter --focus=typo in | pb2folded")
        self.assertEqual(result.stdout, b"")
        self.assertIn('focus "typo" matches no frame', result.stderr)
        self.assertEqual(self.shell("pbfilter --strict --focus=typo in").status, 1)
        self.assertIn('hide "typo"', self.check("pbfilter --strict --hide=typo in").stderr)

    def test_bad_flags_are_usage_errors_before_any_input_is_read(self) -> None:
        for flag in "--focus=(", "--taghide=[", "--tagignore=k=a,*", "--label=key", "--label==v":
            self.assert_fails(f"pbfilter '{flag}' missing", "expected", status=2)

    def test_without_flags_the_content_stays(self) -> None:
        profile = support.random_profile(3)
        profile.drop_frames = "malloc"
        profile.samples[0].locations = []
        self.save("in", profile)
        filtered = self.profile("pbfilter in")
        self.assertEqual(support.content(filtered), support.content(profile))
        for field in "mappings", "comments", "drop_frames", "time_nanos", "period":
            self.assertEqual(getattr(filtered, field), getattr(profile, field))


class LabelTest(support.TestCase):
    def setUp(self) -> None:
        super().setUp()
        rows = {
            "a": [Label("node", "7"), Label("cpu", 0, "cpu"), Label("wait", 2, "seconds")],
            "b": [Label("node", "17"), Label("cpu", 1, "cpu"), Label("wait", 1500, "ms")],
            "c": [Label("node", "x"), Label("node", "y"), Label("cpu", -2, "cpu")],
        }
        profile = profile_proto.from_stacks(dict.fromkeys(rows, 1))
        for sample, labels in zip(profile.samples, rows.values(), strict=True):
            sample.labels = labels
        self.save("in", profile)

    def test_queries(self) -> None:
        for query, names in {
            "node=7": "a",
            "node=y": "c",
            "cpu=0,1": "ab",
            "cpu=-2,1:": "bc",
            "cpu=:0": "ac",
            "wait=2000ms": "a",
            "wait=1:2s": "ab",
            "wait=1500": "b",
            "wait=1kb:": "",
            "1500": "",
            "cpu=99999999999999999999": "",
        }.items():
            kept = self.profile(f"pbfilter --tagfocus={query} in").stacks()
            self.assertEqual("".join(kept), names, query)

    def test_a_new_label_replaces_all_of_its_key(self) -> None:
        profile = self.profile("pbfilter --label=node=a=b --drop-label=cpu --taghide=^w in")
        self.assertEqual([s.labels for s in profile.samples], [[Label("node", "a=b")]] * 3)

    def test_drop_label_takes_a_whole_key(self) -> None:
        result = self.check("pbfilter --drop-label=cp in")
        self.assertEqual(len(profile_proto.parse(result.stdout).by_label("cpu")), 3)
        self.assertIn("matches no label", result.stderr)


class SampleTypeTest(support.TestCase):
    def setUp(self) -> None:
        super().setUp()
        profile = profile_proto.from_stacks({"f": [1, 2, 3], "g": [0, 0, 4]}, ["a/x", "b/y", "c/z"])
        profile.sample_types[0] = ValueType("cpu/event=0x3c/_sample", "count")
        profile.period_type, profile.default_sample_type = ValueType("b", "y"), "b"
        self.save("in", profile)

    def test_types_are_kept_renamed_and_ordered(self) -> None:
        profile = self.profile("pbfilter --sample-type=b=new --sample-type=0=samples in")
        self.assertEqual(profile.sample_types, [("new", "y"), ("samples", "count")])
        self.assertEqual([sample.values for sample in profile.samples], [[2, 1]])
        self.assertEqual((profile.default_sample_type, profile.period_type.type), ("new", "new"))

    def test_a_name_may_have_an_equals_sign(self) -> None:
        name = "cpu/event=0x3c/_sample"
        for flag, result in (name, name), (f"{name}=n", "n"):
            profile = self.profile(f"pbfilter --sample-type={flag} in")
            self.assertEqual(profile.sample_types, [(result, "count")])
            self.assertEqual(profile.default_sample_type, "")

    def test_unknown_and_doubled_names_are_errors(self) -> None:
        self.assert_fails("pbfilter --sample-type=d in", "in:", '"d"', "b, c")
        self.assert_fails("pbfilter --sample-type=b=c --sample-type=c in", "two", '"c"')
