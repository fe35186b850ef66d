"""That the flags of legacy2pb and the file's name reach the reader, and that messages name them."""

import gzip

from tests.legacy import support
from tests.legacy.support import cpu, totals

GENERATED = """\
goroutine profile: total 1
1 @ 0x1011 0x5011
--- Memory map: ---
1000-2000 rwxp 00000000 00:00 0
5000-6000 rwxp 00000000 00:00 0 [anon:v8]
"""
DUMP = b"--- symbol\n0x10 int a::f<long>(long)\n---\n" + cpu([(8, [0x10])], None, period=1)


class FlagsTest(support.TestCase):
    def test_scale_mutex(self) -> None:
        text = "--- mutex:\ncycles/second=2000000000\nsampling period=5\n600 10 @ 0x11\n"
        self.assertRegex(self.convert_noisy(text)[1], "note: .*--scale-mutex")
        self.assertEqual(totals(self.convert(text, "--scale-mutex")), [50, 1500])

    def test_type(self) -> None:
        self.assertRegex(self.convert_noisy(DUMP)[1], "note: .*--type")
        profile = self.convert(DUMP, "--type=inuse_space/bytes")
        self.assertEqual(profile.sample_types, [("inuse_space", "bytes")])

    def test_demangle(self) -> None:
        name = "int a::f<long>(long)"
        for style, want in {"short": "a::f", "templates": "a::f<long>", "full": name}.items():
            self.assertEqual(self.convert(DUMP, f"--demangle={style}").stacks(), {want: 8})

    def test_frames_without_comments_get_a_remedy(self) -> None:
        self.write("in", "goroutine profile: total 1\n1 @ 0x9 0x11\n#\t0x10\tf+0x1\ta.go:1\n")
        self.assertIn("--binary", self.check("legacy2pb --strict in").stderr)

    def test_generated_code_is_named_after_the_process_if_anything_tells_it(self) -> None:
        counters = "7000-8000 rw-s 00000000 fe:00 7 /tmp/hsperfdata_me/41 (deleted)\n"
        for rows, name, want in [
            (counters, "jeprof.9.0.f.heap", "/tmp/perf-41.map"),
            ("", "my.app.43.7.i7.heap", "/tmp/perf-43.map"),
            (counters + counters.replace("41", "44"), "in", "//anon"),
            ("", "app.2.10.0001.heap", "//anon"),
        ]:
            [mapping] = self.convert(GENERATED + rows, name=name).mappings
            self.assertEqual(mapping.file, want)

    def test_a_given_perf_map_names_the_code_of_an_unknown_process(self) -> None:
        self.write("in", GENERATED)
        self.write("names", "1000 100 void Shop.sell(int)\n5000 100 Interpreter\n")
        stacks = self.profile("legacy2pb --jit-map=names in").stacks()
        self.assertEqual(stacks, {"Interpreter;Shop.sell": 1})

    def test_cut_gzip_gives_its_whole_rows_and_one_warning(self) -> None:
        rows = "".join(f"1 @ {hex(address)}\n" for address in range(0x10000, 0x20000, 7))
        packed = gzip.compress(f"a profile: total 99999\n{rows}".encode())
        profile, messages = self.convert_noisy(packed[: len(packed) // 2])
        self.assertGreater(profile.total(), 1000)
        self.assertEqual({at.address % 7 for at in profile.locations}, {0xFFFF % 7})
        self.assertEqual(messages.count("warning"), 1)
