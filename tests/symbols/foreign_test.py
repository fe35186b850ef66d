"""The files that LLVM reads for us: Mach-O, PE, GSYM, and the ELF files that we do not."""

import os
import random
import re

from tests.support import e2e
from tests.support.profile_proto import Mapping
from tests.symbols.support import SymbolTest, profile_of

BASE = 0x7F0000000000
INLINED = (("shop::Add", 6), ("shop::Pay", 8))


class ForeignTest(SymbolTest):
    def setUp(self):
        super().setUp()
        self.require("clang-19", "llvm-readobj-19", "lld-link-19")

    def compile_for(self, target, flags="-g"):
        source = e2e.quote(e2e.data("tests/symbols/programs/bare.cc"))
        self.check(
            f"clang++-19 --target={target} -O1 -c -fno-exceptions {flags} {source} -o bare.o"
        )

    def mach_o(self, output, arch="arm64", flags="-g"):
        """Gives the UUID."""
        self.compile_for(f"{arch}-apple-macos12", flags)
        self.check(
            f"ld64.lld-19 -arch {arch} -platform_version macos 12 12 -e _start bare.o -o {output}"
        )
        self.check(f"dsymutil-19 {output} && rm bare.o")
        return self.output(f"llvm-dwarfdump-19 --uuid {output}").split()[1].replace("-", "").lower()

    def pe(self, flags=""):
        """Gives the PDB's GUID and age."""
        self.compile_for("x86_64-pc-windows-msvc", f"-g -gcodeview {flags}")
        self.check(
            "lld-link-19 /entry:start /subsystem:console /nodefaultlib /debug bare.o /out:shop.exe"
        )
        summary = self.output("llvm-pdbutil-19 dump --summary shop.pdb")
        return re.search(r"GUID: \{(.*)\}", summary)[1].replace("-", "").lower() + "1"

    def found(self, file, build_id, flags="", base=BASE):
        """The distinct stacks of names and lines in the image's first pages."""
        mapping = Mapping(base, base + 0x8000, 0, str(self.dir / file), build_id)
        self.save(profile_of((mapping, range(base, base + 0x2000, 2))))
        locations = (sample.locations[0] for sample in self.symbolize(flags)[0].samples)
        return {tuple((line.function.name, line.line) for line in at.lines) for at in locations} - {
            ()
        }

    def test_mach_o_with_its_dsym(self):
        uuid = self.mach_o("shop")
        self.assertIn(INLINED, self.found("shop", uuid))
        self.assertEqual(self.found("shop", "0f" * 16), set())
        self.assertEqual(self.found("shop", uuid, "--symbolizer=builtin"), set())
        self.check("mkdir symbols && mv shop.dSYM symbols && rm shop")
        self.assertIn(INLINED, self.found("shop", uuid, "--debug-dir=symbols"))

    def test_a_fat_file_gives_the_profiled_slice(self):
        uuids = [self.mach_o(arch, arch) for arch in ("arm64", "x86_64")]
        self.check("llvm-lipo-19 -create arm64 x86_64 -output shop && rm arm64 x86_64")
        for uuid in uuids:
            self.assertIn(INLINED, self.found("shop", uuid, "--debug-dir=."))

    def test_pe_with_its_pdb_in_place_or_in_a_store(self):
        guid = self.pe()
        self.assertIn(INLINED, self.found("shop.exe", guid))
        self.check(f"mkdir -p store/shop.pdb/{guid.upper()} && mv shop.pdb store/shop.pdb/*/")
        self.assertIn(INLINED, self.found("shop.exe", guid, "--debug-dir=store"))

    def test_the_pdb_of_another_build_is_not_used(self):
        guid = self.pe()
        self.check("mv shop.exe first.exe")
        self.pe("-O0")
        self.check("mv first.exe shop.exe")
        self.assertEqual(self.found("shop.exe", guid), set())

    def elf(self, target):
        self.compile_for(target)
        self.check(
            "ld.lld-19 --build-id --image-base=0x400000 -z separate-code -Ttext=0x401000 "
            "-e start bare.o -o shop"
        )
        return re.search(r"Build ID: (\w+)", self.output("readelf -n shop"))[1]

    def test_gsym(self):
        build_id = self.elf("x86_64-linux-gnu")
        self.check(
            "mkdir symbols && llvm-gsymutil-19 --convert=shop -o symbols/shop.gsym && strip shop"
        )
        self.assertIn(INLINED, self.found("shop", build_id, "--debug-dir=symbols", 0x400000))

    def test_a_damaged_file_costs_only_its_names(self):
        # LLVM's process may crash. A report in the filter's own still fails its command.
        self.env.update(ASAN_OPTIONS="", UBSAN_OPTIONS="")
        dsym = "shop.dSYM/Contents/Resources/DWARF/shop"
        guid, uuid = self.pe(), self.mach_o("shop")
        chance = random.Random(1)
        for binary, build_id, victim in (
            ("shop", uuid, "shop"),
            ("shop", uuid, dsym),
            ("shop.exe", guid, "shop.exe"),
            ("shop.exe", guid, "shop.pdb"),
        ):
            whole = self.read(victim)
            used = [at for at, byte in enumerate(whole) if byte]
            for attempt in range(int(os.environ.get("DAMAGE_ROUNDS", "8"))):
                data = bytearray(whole)
                for at in chance.sample(used, 6):
                    data[at] = chance.choice([0, 1, 127, 255, chance.randrange(256)])
                self.write(victim, bytes(data[: chance.choice(used)] if attempt % 4 == 0 else data))
                with self.subTest(victim, attempt=attempt):
                    self.save(
                        profile_of(
                            (
                                Mapping(BASE, BASE + 0x8000, 0, str(self.dir / binary), build_id),
                                range(BASE, BASE + 0x2000, 8),
                            )
                        )
                    )
                    profile, messages = self.symbolize()
                    self.assertEqual(len(profile.samples), 0x400)
                    self.assertRegex(messages, r"^(pbsymbolize: .*\n)*$")
            self.write(victim, whole)
