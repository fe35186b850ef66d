"""Each format is recognized, from a file or a pipe, however it was packed or saved."""

from tests.fuzz.seeds import formats
from tests.fuzz.seeds.formats import jfr, messages
from tests.support import e2e

BINARY = {"jfr", "otlp", "pstats", "quipper"}
PACKERS = ["cat", "gzip -c", "zstd -c", "xz -c", "bzip2 -c", "lz4 -c", "tar -c", "zip -q -"]


class EntryTest(e2e.TestCase):
    def test_every_format_packed_and_resaved(self):
        self.require("zstd", "xz", "bzip2", "lz4", "zip")
        for name, seeds in formats.seeds().items():
            for number, seed in enumerate(seeds):
                with self.subTest(name, number=number):
                    self.write("in", seed)
                    self.assertRegex(self.output("profconv --info in"), rf"^format +{name}\n")
                    wanted = self.output("pbtop --csv in")
                    for packer in PACKERS if number == 0 else []:
                        self.assertEqual(self.output(f"{packer} in | pbtop --csv"), wanted, packer)
                    if name not in BINARY:
                        resaved = b"\xef\xbb\xbf" + seed.replace(b"\n", b"\r\n") + b"\r\n"
                        self.assertEqual(self.output("pbtop --csv", resaved), wanted)

    def test_an_unknown_file_is_described(self):
        self.write("page", "<!DOCTYPE html><html>")
        self.assert_fails("pbtop page", "page: ", "--formats")

    def test_jfr_gives_its_whole_chunks(self):
        whole = jfr.chunk() + jfr.chunk("ship")
        profile = self.profile("profconv", whole)
        paths = ["shop.Cart.main;shop.Cart.pay", "shop.Cart.main;shop.Cart.ship"]
        self.assertEqual(profile.stacks("samples"), dict.fromkeys(paths, 3))
        self.assertEqual(profile.by_label("class", "alloc_space"), {"shop.Cart": 8192})
        self.assertEqual(profile.by_label("tid", "samples"), {77: 6})
        cut = self.check("profconv --to=folded --sample-type=samples", whole[:-9])
        self.assertEqual(cut.text, f"{paths[0]} 3\n")
        self.assertIn("warning", cut.stderr)

    def test_quipper_is_read_as_its_recording(self):
        profile = self.profile("perf_to_profile --symbolize=none", messages.quipper()[0])
        self.assertEqual(profile.stacks("cpu-clock_event"), {"0x1020;0x1010": 2000})
        self.assertEqual(profile.mappings[0].build_id, bytes(range(1, 21)).hex())
        self.assertEqual(profile.by_label("comm"), {"app": 2000})
        self.assertIn("command: perf record -- app", profile.comments)
        self.assertNotIn("secret", str(profile.comments))
