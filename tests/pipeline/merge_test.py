"""pbmerge."""

import random

from tests.pipeline import support
from tests.support import profile_proto
from tests.support.profile_proto import Label, Location, Mapping, Profile, Sample, ValueType

KERNEL = 0xFFFFFFFF81000000


def in_mapping(
    start: int, file: str, build_id: str = "", offset: int = 0, size: int = 0x1000
) -> Profile:
    """One sample, 16 bytes into the mapping."""
    mapping = Mapping(start, start + size, offset, file, build_id)
    profile = profile_proto.from_stacks({})
    profile.samples.append(Sample([Location(mapping, start + 16)], [1]))
    return profile


class SumTest(support.TestCase):
    def save_varied(self) -> list[str]:
        types = [["a/count", "b/ms"], ["b/us", "a/count"], ["c/bytes"], ["a/count", "c/kb", "b/s"]]
        for seed in range(8):
            self.save(f"p{seed}", support.random_profile(seed, types[seed % 4]))
        return [f"p{seed}" for seed in range(8)]

    def test_any_grouping_gives_the_same_bytes(self) -> None:
        def tree(paths: list[str], rng: random.Random) -> str:
            if len(paths) == 1:
                return paths[0]
            cut = rng.randrange(1, len(paths))
            return f"<(pbmerge {tree(paths[:cut], rng)} {tree(paths[cut:], rng)})"

        paths = self.save_varied()
        for seed in range(12):
            rng = random.Random(seed)
            rng.shuffle(paths)
            grouped = self.check(f"cat {tree(paths, rng)}").stdout
            self.assertEqual(grouped, self.check(f"pbmerge {' '.join(paths)}").stdout, seed)

    def test_any_order_gives_the_same_values(self) -> None:
        paths = self.save_varied()
        types = "pbfilter --sample-type=a --sample-type=b --sample-type=c"
        forward = self.profile(f"pbmerge {' '.join(paths)} | {types}")
        backward = self.profile(f"pbmerge {' '.join(paths[::-1])} | {types}")
        self.assertEqual(support.content(forward), support.content(backward))

    def test_threads_change_nothing(self) -> None:
        self.save_varied()
        results = {self.check(f"pbmerge --threads={n} p? p? p?") for n in (1, 2, 7)}
        self.assertEqual(len(results), 1)

    def test_types_match_by_name_in_the_finest_unit(self) -> None:
        self.save_stacks("a", {"f": [2, 3]}, "n/count", "cpu/milliseconds")
        self.save_stacks("b", {"f": [5, 7, 1]}, "cpu/microseconds", "n/count", "space/bytes")
        result = self.check("pbmerge a b a")
        merged = profile_proto.parse(result.stdout)
        self.assertEqual(
            merged.sample_types, [("n", "count"), ("cpu", "microseconds"), ("space", "bytes")]
        )
        self.assertEqual([sample.values for sample in merged.samples], [[11, 6005, 1]])
        self.assertEqual(merged.default_sample_type, "cpu")
        self.assertIn('a and 1 other input lack the sample type "space" of b', result.stderr)
        self.assertEqual(result.stderr.count("\n"), 1)
        self.assertEqual(self.shell("pbmerge --strict a b").status, 1)

    def test_types_of_one_name_match_in_order(self) -> None:
        self.save_stacks("a", {"f": [2, 3]}, "n/count", "n/bytes")
        self.assertEqual(self.profile("pbmerge a a").samples[0].values, [4, 6])

    def test_units_of_different_things_are_an_error(self) -> None:
        self.save_stacks("time", {"f": 1}, "cost/seconds")
        self.save_stacks("size", {"f": 1}, "cost/bytes")
        self.assert_fails("pbmerge time size", "size:", '"cost"', "in time")

    def test_different_events_have_no_period(self) -> None:
        for name in "cycles", "faults":
            profile = profile_proto.from_stacks({"f": 1})
            profile.period_type, profile.period = ValueType(name, "count"), 5
            self.save(name, profile)
        merged = self.profile("pbmerge cycles faults cycles")
        self.assertEqual((merged.period_type, merged.period), (ValueType(), 0))

    def test_sums_saturate(self) -> None:
        self.save_stacks("a", {"f": 2**62, "g": -(2**63)})
        self.assertEqual(self.profile("pbmerge a a a").stacks(), {"f": 2**63 - 1, "g": -(2**63)})

    def test_what_cancels_out_is_gone(self) -> None:
        self.save_stacks("a", {"main;gone": 2, "main": 1})
        self.save_stacks("b", {"main;gone": -2})
        merged = self.profile("pbmerge a b")
        self.assertEqual([function.name for function in merged.functions], ["main"])

    def test_a_profile_without_types_adds_nothing(self) -> None:
        self.save("empty", Profile())
        self.save("a", support.random_profile(1))
        self.assertEqual(self.check("pbmerge empty a empty").stdout, self.check("pbmerge a").stdout)


class MappingTest(support.TestCase):
    def merge(self, *profiles: Profile) -> Profile:
        for i, profile in enumerate(profiles):
            self.save(f"p{i}", profile)
        return self.profile("pbmerge p?")

    def test_a_binary_combines_at_its_first_address(self) -> None:
        for what, build_id, other in [
            ("by build ID", "ab", in_mapping(0x9000, "/copy", "ab", size=0x2000)),
            ("by path", "", in_mapping(0x9000, "/app")),
            ("by path, as zeros are no ID", "", in_mapping(0x9000, "/app", "0000")),
        ]:
            with self.subTest(what):
                merged = self.merge(in_mapping(0x5000, "/app", build_id), other)
                self.assertEqual(merged.stacks(), {"0x5010": 2})
                self.assertEqual(merged.comments, ["#rebased /app"])

    def test_only_a_move_is_marked_and_the_mark_follows_the_file(self) -> None:
        first, copy = in_mapping(0x5000, "/app", "ab"), in_mapping(0x5000, "/copy", "ab")
        self.assertEqual(self.merge(first, copy).comments, [])
        copy.comments = ["#rebased /copy"]
        self.assertEqual(self.merge(first, copy).comments, ["#rebased /app"])

    def test_other_code_stays_where_it_was(self) -> None:
        def kernel(start: int) -> Profile:
            return in_mapping(start, "[kernel.kallsyms]_text", "ab", offset=start)

        for what, a, b in [
            ("another build", in_mapping(0x5000, "/a", "ab"), in_mapping(0x9000, "/a", "cd")),
            ("another size", in_mapping(0x5000, "/a"), in_mapping(0x9000, "/a", size=0x3000)),
            ("another segment", in_mapping(0x5000, "/a"), in_mapping(0x9000, "/a", offset=0x4000)),
            ("no load address", in_mapping(0, "/a", "ab"), in_mapping(0x9000, "/a", "ab")),
            ("anonymous", in_mapping(0x5000, "//anon"), in_mapping(0x9000, "//anon")),
            ("the kernel", kernel(KERNEL), kernel(KERNEL + 0x200000)),
            ("a module", in_mapping(KERNEL, "[xfs]"), in_mapping(KERNEL + 0x9000, "[xfs]")),
        ]:
            with self.subTest(what):
                self.assertEqual(self.merge(a, b).samples, a.samples + b.samples)

    def test_a_process_has_one_mapping_for_its_generated_code(self) -> None:
        name = "/tmp/perf-7.map"
        merged = self.merge(*(in_mapping(at, name, offset=at) for at in (0x9000, 0x5000, 0x9000)))
        self.assertEqual(merged.mappings, [Mapping(0x5000, 0xA000, 0x5000, name)])
        self.assertEqual(merged.stacks(), {"0x9010": 2, "0x5010": 1})


class DifferenceTest(support.TestCase):
    def test_bases_are_negated_and_labelled(self) -> None:
        self.save_stacks("before", {"f": 3, "g": 1})
        self.save_stacks("after", {"f": 5})
        change = self.profile("pbmerge --diff-base=before --diff-base=before < after")
        self.assertEqual(change.by_label("pprof::base"), {None: 5, "true": -8})
        self.assertEqual(change.stacks(), {"f": -1, "g": -2})

    def test_normalizing_keeps_small_values_in_sum(self) -> None:
        self.save_stacks("before", {"main": [40, 0]}, "n/count", "other/count")
        ones = {f"{'fg'[i // 50]};leaf{i}": [1, 1] for i in range(100)}
        self.save_stacks("after", ones, "n/count", "other/count")
        change = self.profile("pbmerge --normalize --diff-base=before after")
        self.assertEqual([change.cum("n")[name] for name in ("f", "g", "main")], [20, 20, -40])
        self.assertEqual(change.total("other"), 100)

    def test_normalizing_needs_a_base(self) -> None:
        self.assert_fails("pbmerge --normalize a", "--diff-base", status=2)


class InputTest(support.TestCase):
    def setUp(self) -> None:
        super().setUp()
        self.save("a", profile_proto.from_stacks({"f": 1}, labels=[Label("node", "old")]))
        self.save_stacks("sub/b c", {"f": 2})

    def test_sources_are_labelled_as_given(self) -> None:
        merged = self.profile("pbmerge --label-source=node ./a 'sub/b c' - < a")
        self.assertEqual(merged.by_label("node"), {"./a": 1, "sub/b c": 2, "-": 1})

    def test_lists_are_read_as_people_save_them(self) -> None:
        clean = self.check("pbmerge --label-source=node a a 'sub/b c'").stdout
        for text in (
            b"a\nsub/b c\n",
            b"\xef\xbb\xbfa\r\n \r\nsub/b c",
            b" a \nsub/b c\t\n",
            "a\nsub/b c".encode("utf-16"),
        ):
            merged = self.check("pbmerge --label-source=node a --files-from=-", stdin=text)
            self.assertEqual(merged.stdout, clean)

    def test_inputs_may_outnumber_descriptors(self) -> None:
        self.write("list", "a\n" * 500)
        merged = self.profile("ulimit -n 32; pbmerge --threads=4 --files-from=list")
        self.assertEqual(merged.total(), 500)

    def test_the_first_bad_input_is_named_and_nothing_is_written(self) -> None:
        self.write("cut", self.read("a")[:-12])
        self.assert_fails("pbmerge --threads=4 a cut missing a -o out", "cut:")
        self.assert_fails("pbmerge a --diff-base=missing -o out", "missing:")
        self.assertFalse((self.dir / "out").exists())

    def test_bad_lists_are_refused(self) -> None:
        self.assert_fails("pbmerge --files-from=/dev/null", "/dev/null", "no profile")
        self.assert_fails("pbmerge --files-from=a", "a: line", "one path a line")
        self.assert_fails("pbmerge - --diff-base=- < a", "only once")
