"""Lines and inlined frames, for every byte of code, beside those of llvm-symbolizer."""

import random
from pathlib import Path

from tests.support import e2e
from tests.symbols.support import SOURCES, Frames, Image, SymbolTest, names_of

CLANG = "clang++-19"


class ShapesTest(SymbolTest):
    def build_shapes(self, flags: str = "", compiler: str = "", output: str = "shapes") -> Image:
        return self.build("shapes.cc", output, f"{e2e.data(SOURCES)}/area.cc {flags}", compiler)

    def all_frames(self, image: Image, flags: str = "--strict") -> Frames:
        return self.frames(image, image.code(), flags)


class AgreementTest(ShapesTest):
    def assert_agrees(self, flags: str, compiler: str = "") -> None:
        with self.subTest(flags=flags, compiler=compiler):
            image = self.build_shapes(flags, compiler)
            self.assert_same_frames(self.all_frames(image), self.llvm_frames(image, image.code()))

    def test_dwarf_versions(self) -> None:
        for flags in "-gdwarf-2", "-gdwarf-3", "-gdwarf-4", "-gdwarf-5", "-g1":
            self.assert_agrees(flags)
        for flags in "-gdwarf-4", "-gdwarf-5", "-gdwarf64", "-gline-tables-only":
            self.assert_agrees(flags, CLANG)

    def test_linkers_and_discarded_code(self) -> None:
        for linker in "bfd", "gold", "lld":
            self.require(f"ld.{linker}")
            self.assert_agrees(f"-fuse-ld={linker} -ffunction-sections -Wl,--gc-sections")
            self.assert_agrees(f"-fuse-ld={linker} -fno-pie -no-pie -gdwarf-4")

    def test_functions_that_gold_discarded_do_not_cover_live_code(self) -> None:
        """They keep their offsets in the discarded section, and so lie over all of main."""
        self.require("ld.gold")
        source = "volatile int v;\nstatic inline void put(int x) { v = x * v; }\n"
        source += "int main() { " + "v += 3; " * 12 + "}\n"
        source += "".join(f"void dead{n}(int x) {{ put(x + {n}); }}\n" for n in range(200))
        self.write("dead.c", source)
        for version in 4, 5:
            flags = f"-O2 -gdwarf-{version} -fuse-ld=gold -Wl,--gc-sections"
            image = Image(self, self.compile("dead.c", "dead", flags))
            found = self.frames(image, image.functions()["main"]).values()
            stacks = {tuple((frame.symbol, frame.line) for frame in frames) for frames in found}
            self.assertEqual(stacks, {(("main", 3),)})

    def test_folded_functions_are_listed_without_the_lines_of_either(self) -> None:
        names = {2: "parse_header", 3: "flush"}
        body = "(int n) { while (n--) v = n; }\n"
        source = "".join(f"__attribute__((noinline)) void {name}{body}" for name in names.values())
        self.write(
            "same.c", f"volatile int v;\n{source}int main() {{ parse_header(v); flush(v); }}"
        )
        flags = "-ffunction-sections -fuse-ld=lld -Wl,--icf=all"
        image = Image(self, self.compile("same.c", "same", flags, "clang-19"))
        code = image.functions()
        self.assertEqual(code["flush"], code["parse_header"])
        ((frame,),) = self.frames(image, code["flush"][:1]).values()
        self.assertEqual((frame.symbol, frame.line), ("flush | parse_header", 0))

    def test_inlining_past_the_limit_leaves_the_outer_function(self) -> None:
        calls = "".join(
            f"static inline __attribute__((always_inline)) void f{n}() {{ f{n - 1}(); }}\n"
            for n in range(1, 1030)
        )
        mains = "void below() { f1000(); }\nvoid past() { f1029(); }\nint main() {}\n"
        self.write("deep.c", f'#define f0() __asm__("nop")\n{calls}{mains}')
        image = Image(self, self.compile("deep.c", "deep", "-O0", "clang-19"))
        for name, depth in ("below", 1001), ("past", 1):
            stacks = self.frames(image, image.functions()[name]).values()
            self.assertEqual(max(map(len, stacks)), depth)
            self.assertEqual({stack[-1].symbol for stack in stacks}, {name})

    def test_link_time_optimization(self) -> None:
        self.assert_agrees("-flto")

    def test_one_address_of_compressed_units_that_refer_to_each_other(self) -> None:
        for flags in "-gz", "-gz -flto", "-gz -gdwarf64":
            image = self.build_shapes(flags)
            for address, frames in self.llvm_frames(image, image.code(stride=60)).items():
                self.assertEqual(self.frames(image, [address])[address], frames, flags)

    def test_type_units(self) -> None:
        self.assert_agrees("-fdebug-types-section -gdwarf-4")
        self.assert_agrees("-fdebug-types-section -gdwarf-5", CLANG)

    def test_other_machines(self) -> None:
        for target in "aarch64", "aarch64_be", "i386", "armv7":
            flags = f"--target={target}-linux-gnu -fuse-ld=lld -nostdlib -shared -fPIC"
            self.assert_agrees(f"{flags} -fno-exceptions", CLANG)

    def test_the_c_library(self) -> None:
        """Debian's debug file is compressed, and found by build ID."""
        libc = Image(self, Path(self.output("gcc -print-file-name=libc.so.6").strip()).resolve())
        if not Path(
            f"/usr/lib/debug/.build-id/{libc.build_id[:2]}/{libc.build_id[2:]}.debug"
        ).exists():
            e2e.unavailable("libc6-dbg is not installed; run tools/deps test")
        addresses = random.Random(1).sample(libc.section(".text"), 3000)
        ours = {at: frames for at, frames in self.frames(libc, addresses).items() if frames}
        self.assertGreater(len(ours), 0.95 * len(addresses))  # The rest is padding.
        theirs = self.llvm_frames(libc, list(ours))
        for frames in *ours.values(), *theirs.values():
            frames[-1] = frames[-1]._replace(symbol="")  # Nearly all have several names.
        self.assert_same_frames(ours, theirs)


class StorageTest(ShapesTest):
    """However the DWARF is stored, it gives what it gave inside the binary."""

    def test_compressed_sections(self) -> None:
        image = self.build_shapes()
        plain = self.all_frames(image)
        for method in "zlib", "zlib-gnu", "zstd":
            with self.subTest(method):
                self.check(f"objcopy --compress-debug-sections={method} shapes packed")
                self.assertLess(len(self.read("packed")), len(self.read("shapes")))
                self.assert_same_frames(self.all_frames(Image(self, "packed")), plain)

    def test_split_dwarf(self) -> None:
        for compiler, version, packer in [
            ("g++", 4, "dwp"),
            ("g++", 5, ""),  # Neither packer takes GCC's DWARF 5.
            (CLANG, 4, "llvm-dwp-19"),
            (CLANG, 5, "llvm-dwp-19"),
        ]:
            with self.subTest(compiler=compiler, version=version):
                self.check("rm -rf moved *.dwo *.dwp && mkdir moved")
                plain = self.all_frames(self.build_shapes(f"-gdwarf-{version}", compiler))
                image = self.build_shapes(f"-gdwarf-{version} -gsplit-dwarf", compiler)
                self.assert_same_frames(self.all_frames(image), plain)
                self.check("mv *.dwo moved")
                self.assert_same_frames(self.all_frames(image, "--debug-dir=moved"), plain)
                if packer:
                    self.require(packer)
                    self.check(f"{packer} moved/*.dwo -o shapes.dwp")
                    self.assert_same_frames(self.all_frames(image), plain)

    def test_a_split_file_of_another_build_is_not_used(self) -> None:
        self.build_shapes("-gsplit-dwarf")
        self.check("cp shapes first")
        self.build_shapes("-gsplit-dwarf -DMix=Fix")
        image = Image(self, "first")
        self.save(image.profile(image.functions()["main"]))
        profile, messages = self.symbolize()
        self.assertEqual({tuple(names) for names in names_of(profile)}, {("main",)})
        self.assertIn(".dwo of this build", messages)

    def share_with_dwz(self, options: str) -> tuple[Image, list[int], Frames]:
        self.require("dwz")
        image = self.build_shapes()
        self.build_shapes("-O1", output="sibling")
        code, plain = image.code(), self.all_frames(image)
        self.check(f"dwz -m common.debug {options} shapes sibling")
        return image, code, plain

    def test_dwz_as_debian_ships_it(self) -> None:
        shared = "usr/lib/debug/.dwz/x86_64-linux-gnu/shapes.debug"
        image, code, plain = self.share_with_dwz(f"-M /{shared}")
        own = f"usr/lib/debug/.build-id/{image.build_id[:2]}/{image.build_id[2:]}.debug"
        self.write(f"root/{shared}", self.read("common.debug"))
        self.write(f"root/{own}", "")
        self.check(f"objcopy --only-keep-debug --compress-debug-sections shapes root/{own}")
        self.check(f"objcopy --compress-debug-sections root/{shared}")
        self.check("strip shapes && rm common.debug")
        for flags in "--symfs=root", "--debug-dir=root/usr/lib/debug", "--debug-dir=root":
            self.assert_same_frames(self.frames(image, code, f"--strict {flags}"), plain)

    def test_dwz_in_the_form_of_dwarf_5(self) -> None:
        image, code, plain = self.share_with_dwz("--dwarf-5 --relative")
        self.assert_same_frames(self.frames(image, code), plain)

    def test_a_dwz_file_of_another_build_is_not_used(self) -> None:
        image, code, plain = self.share_with_dwz("--relative")
        self.check("mv shapes first")
        for output in "shapes", "sibling":
            self.build_shapes("-DMix=Fix", output=output)
        self.check("dwz -m common.debug --relative shapes sibling && mv first shapes")
        for at, frames in self.frames(image, code, "").items():
            for frame in frames:  # It may have only the plain part of its name.
                self.assertIn(frame.symbol.partition("<")[0], str([f.symbol for f in plain[at]]))
            self.assertEqual(frames[-1].symbol, plain[at][-1].symbol)
        self.assertIn("no common.debug of this build", self.symbolize()[1])

    def test_only_the_debug_file(self) -> None:
        for flags in "", "-fuse-ld=lld", "-fuse-ld=gold", "-no-pie", "-Wl,-z,noseparate-code":
            with self.subTest(flags):
                image = self.build_shapes(flags)
                code, plain = image.code(), self.all_frames(image)
                self.check("objcopy --only-keep-debug shapes symbols && rm shapes")
                self.assert_same_frames(self.frames(image, code, "--binary=symbols"), plain)

    def test_mini_debug_info(self) -> None:
        """As Fedora makes it: it has only the functions that the dynamic table lacks."""
        self.require("xz")
        image = self.build_shapes("-Wl,--export-dynamic-symbol=main")
        functions = {name: body[0] for name, body in image.functions().items()}
        self.check("objcopy --only-keep-debug shapes mini && objcopy -g -N main mini && xz mini")
        self.check("objcopy --strip-all --add-section .gnu_debugdata=mini.xz shapes")
        frames = self.frames(image, list(functions.values()))
        self.assertEqual({frames[at][0].symbol: at for at in frames}, functions)


class DamageTest(ShapesTest):
    def test_damage_anywhere_in_a_compressed_section(self) -> None:
        image = self.build_shapes("-gz")
        whole, code = self.read("shapes"), image.code(stride=64)
        section = image.stored(".debug_info")
        profile = image.profile(code)
        for at in [*section[:24], *section[24::2]]:
            path = self.write(
                f"damaged-{at}", whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]
            )
            profile.samples += image.profile(code, file=str(path)).samples
        self.save(profile)
        self.assertEqual(self.symbolize()[0].total(), profile.total())

    def test_a_compressed_section_that_is_shorter_than_it_says(self) -> None:
        image = self.build_shapes("-gz")
        data = bytearray(self.read("shapes"))
        data[image.stored(".debug_info")[10]] += 1  # The size in Elf64_Chdr grows by 65,536.
        self.write("shapes", bytes(data))
        self.save(image.profile(image.code(stride=64)))
        self.assertIn("cannot decompress .debug_info", self.symbolize()[1])

    def test_damage_costs_only_that_binary_its_names(self) -> None:
        good = self.build("chain.c", "chain")
        profile = good.profile([good.functions()["main"][0]])
        seeded = random.Random(7)
        for number, (flags, compiler) in enumerate([("", ""), ("-gz", ""), ("", CLANG)]):
            image = self.build_shapes(flags, compiler)
            whole, code = self.read("shapes"), image.code(stride=16)
            for copy in range(100):
                data = bytearray(whole)
                for _ in range(seeded.choice([1, 10, 100])):
                    data[seeded.randrange(len(data))] = seeded.choice([0, 1, 0x7F, 0x80, 0xFF])
                size = seeded.randrange(len(data)) if copy % 10 == 0 else len(data)
                path = self.write(f"damaged-{number}-{copy}", bytes(data[:size]))
                profile.samples += image.profile(code, file=str(path)).samples
        self.save(profile)
        named, messages = self.symbolize()
        self.assertEqual(named.total(), profile.total())
        self.assertEqual(names_of(named)[0], ["main"])
        self.assertIn("damaged-", messages)
        self.assertLessEqual(messages.count("\n"), 12, messages)
