"""Memory maps."""

from tests.legacy import support
from tests.support.profile_proto import Profile

GENERATED = "1000-2000 rwxp 00000000 00:00 0\n5000-6000 rwxp 00000000 00:00 0 [anon:v8]\n"


def ranges(profile: Profile) -> list[tuple[int, int, int, str]]:
    return [(m.start, m.limit, m.offset, m.file) for m in profile.mappings]


class MapsTest(support.TestCase):
    def with_map(self, rows: str, name: str = "in") -> Profile:
        start = "goroutine profile: total 1\n1 @ 0x1011 0x2001 0x5011 0x9001\n"
        return self.convert(f"{start}--- Memory map: ---\n{rows}", name=name)

    def test_the_program_comes_first_and_only_code_is_kept(self) -> None:
        profile = self.with_map("""
            1000-2000 r-xp 00001000 fe:00 5    /none/libz.so.1.2 (deleted)
            2000-3000 rw-p 00002000 fe:00 5    /none/libz.so.1.2 (deleted)
            3000-4000 r-xp 00000000 00:00 0    [vdso]
            5000-6000 r-xp 00004000 103:02 18446744073709551615  /none/my app=1
        """)
        self.assertEqual(ranges(profile)[0], (0x5000, 0x6000, 0x4000, "/none/my app=1"))
        files = [at.mapping and at.mapping.file for at in profile.samples[0].locations]
        self.assertEqual(files, ["/none/libz.so.1.2 (deleted)", None, "/none/my app=1", None])

    def test_brief_rows_variables_and_log_prefixes(self) -> None:
        profile = self.with_map("""
            build=/none/out
            1000-2000: $build/my app (@3000) ABCDEF0123
            W1220 15:07:15.201776 8272 main.cc:120]   0x5000 0x6000 r-xp /none/lib.so
        """)
        want = [(0x1000, 0x2000, 0x3000, "/none/out/my app"), (0x5000, 0x6000, 0, "/none/lib.so")]
        self.assertEqual(ranges(profile), want)
        self.assertEqual(profile.mappings[0].build_id, "abcdef0123")

    def test_code_that_was_copied_to_huge_pages_belongs_to_its_file(self) -> None:
        copy = "2000-5000 r-xp 00000000 00:0f 9 /anon_hugepage (deleted)\n"
        for permissions, want in [
            ("r-xp", (0x1000, 0x6000, 0)),
            ("r--p", (0x2000, 0x5000, 0x1000)),
        ]:
            before = f"1000-2000 {permissions} 00000000 fe:00 5 /none/app\n"
            after = f"5000-6000 {permissions} 00004000 fe:00 5 /none/app\n"
            self.assertEqual(ranges(self.with_map(before + copy + after)), [(*want, "/none/app")])

    def test_generated_code_is_named_after_the_process_if_anything_tells_it(self) -> None:
        counters = "7000-8000 rw-s 00000000 fe:00 7 /tmp/hsperfdata_me/41 (deleted)\n"
        for rows, name, want in [
            (counters, "jeprof.9.0.f.heap", "/tmp/perf-41.map"),
            ("7000-8000 r--p 00000000 fe:00 7 /none/jit-42.dump", "in", "/tmp/perf-42.map"),
            ("", "my.app.43.7.i7.heap", "/tmp/perf-43.map"),
            (counters + counters.replace("41", "44"), "in", "//anon"),
            ("", "app.2.10.0001.heap", "//anon"),
        ]:
            profile = self.with_map(GENERATED + rows, name)
            self.assertEqual(ranges(profile), [(0x1000, 0x6000, 0x1000, want)])

    def test_a_given_perf_map_names_the_code_of_an_unknown_process(self) -> None:
        self.with_map(GENERATED)
        self.write("names", "1000 100 void Shop.sell(int)\n5000 100 Interpreter\n")
        stacks = self.profile("legacy2pb --jit-map=names in").stacks()
        self.assertEqual(stacks, {"0x9000;Interpreter;0x2000;Shop.sell": 1})
