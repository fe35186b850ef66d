"""Each language's names, and code that has no symbol of its own."""

import json
import re
from pathlib import Path

from tests.support import e2e
from tests.symbols.support import SOURCES, Image, SymbolTest, names_of


class LanguagesTest(SymbolTest):
    def all_names(self, image: Image, wanted: str, flags: str = "") -> set[str]:
        """Of the functions whose symbols have this text, and of what is inlined into them."""
        code = [at for name, body in image.functions().items() if wanted in name for at in body]
        self.save(image.profile(code))
        return {name for names in names_of(self.symbolize(flags)[0]) for name in names}

    def test_cpp_in_each_style(self) -> None:
        image = self.build("shapes.cc", "shapes", f"{e2e.data(SOURCES)}/area.cc")
        for style, name in {
            "short": "shapes::Grid::At",
            "templates": "shapes::Grid<double>::At",
            "full": "shapes::Grid<double>::At(int) const",
            "none": "_ZNK6shapes4GridIdE2AtEi",
        }.items():
            self.assertIn(name, self.all_names(image, "3Sum", f"--demangle={style}"))

    def test_a_part_of_a_c_function_has_its_name(self) -> None:
        image = self.build("chain.c", "chain")
        self.check("objcopy --redefine-sym hot=hot.constprop.0 chain")
        self.assertEqual(self.all_names(image, "hot."), {"hot", "step"})
        self.assertIn("hot.constprop.0", self.all_names(image, "hot.", "--demangle=full"))

    def test_so_has_a_part_of_one_that_starts_with_an_underscore(self) -> None:
        image = self.build("chain.c", "chain", "-Dhot=_hot")
        self.check("objcopy --redefine-sym _hot=_hot.cold chain")
        self.assertEqual(self.all_names(image, "hot."), {"_hot", "step"})

    def test_a_constructor_has_the_alias_that_llvm_gives(self) -> None:
        kinds = "struct K# { K#(); ~K#(); }; K#::K#() { put(#); } K#::~K#() { put(-#); }\n"
        source = "volatile int v; static inline void put(int x) { v = x; }\n"
        self.write("kinds.cc", source + "".join(kinds.replace("#", n) for n in "12345678"))
        image = Image(self, self.compile("kinds.cc", "kinds.so", "-O2 -shared -fPIC"))
        code = image.code()
        self.assert_same_frames(self.frames(image, code), self.llvm_frames(image, code))

    def test_the_c_librarys_internal_aliases_lose(self) -> None:
        alias = 'static void __GI_f(void) __attribute__((used, alias("__f_generic")));'
        self.write("f.c", "static void __f_generic(void) {} " + alias)
        image = Image(self, self.compile("f.c", "f.so", "-O0 -shared -nostdlib"))
        self.assertEqual(self.all_names(image, "_f"), {"__f_generic"})

    def test_its_internal_prefix_is_dropped_where_a_function_is_inlined(self) -> None:
        image = self.build("chain.c", "chain", "-Dstep=__GI_step")
        self.assertEqual(self.all_names(image, "hot"), {"hot", "step"})
        self.assertIn("__GI_step", self.all_names(image, "hot", "--demangle=none"))

    def test_fortran_modules(self) -> None:
        image = self.build("solver.f90", "solver")
        self.assertEqual(self.all_names(image, "relax"), {"solver::relax", "solver::blend"})
        code = image.functions()["__solver_MOD_relax"]
        self.assert_same_frames(self.frames(image, code), self.llvm_frames(image, code))

    def build_rust(self, flags: str) -> Image:
        self.require("rustc")
        self.check(f"rustc -O -g {flags} {e2e.data(SOURCES)}/books.rs")
        return Image(self, "books")

    def test_rust_in_both_manglings(self) -> None:
        for flags in "", "-C symbol-mangling-version=v0":
            with self.subTest(flags):
                image = self.build_rust(flags)
                names = self.all_names(image, "books")
                wanted = {"books::audit", "books::mix", "<books::Ledger as books::Settle>::settle"}
                self.assertLessEqual(wanted, names)
                self.assertEqual([n for n in names if re.search(r"\$|::h\w{16}|^_[RZ]", n)], [])
                code = [at for n, body in image.functions().items() if "books" in n for at in body]
                self.assert_same_frames(self.frames(image, code), self.llvm_frames(image, code))


class GoTest(SymbolTest):
    def assert_agrees_with_the_runtime(self, image: Image) -> None:
        settle = image.functions()["main.settle"]
        self.check("strip stacks")
        rows = [json.loads(line) for line in self.output("./stacks").splitlines()]
        frames = self.frames(image, [settle[offset] for offset, *_ in rows])
        ours = [[at - settle[0], *(list(f[:3]) for f in frames[at])] for at in frames]
        self.assertEqual(ours, rows)
        self.assertEqual([len(row) - 1 for row in rows], [3, 2, 1])

    def test_stripped(self) -> None:
        for flags in "", "-buildmode=pie":
            with self.subTest(flags):
                path = self.go_build(f"{SOURCES}/stacks.go", "stacks", flags)
                self.assert_agrees_with_the_runtime(Image(self, path))

    def test_external_linkers(self) -> None:
        """They put C code before Go's, and lld leaves the module's pointers to the loader."""
        self.require("go", "gcc", "ld.lld")
        for mode, linker in ("exe", "bfd"), ("pie", "bfd"), ("pie", "lld"):
            with self.subTest(mode=mode, linker=linker):
                flags = (
                    f"-buildmode={mode} -ldflags='-linkmode=external -extldflags=-fuse-ld={linker}'"
                )
                self.check(f"CC=gcc CGO_ENABLED=1 go build {flags} {e2e.data(SOURCES)}/stacks.go")
                self.assert_agrees_with_the_runtime(Image(self, "stacks"))

    def test_the_debug_file_alone_gives_the_same(self) -> None:
        path = self.go_build(f"{SOURCES}/stacks.go", "stacks", f"-ldflags=-B=0x{'5a' * 20}")
        image = Image(self, path)
        whole = self.frames(image, image.code(stride=97))
        # Go's DWARF says less than its table of the wrappers that it generates.
        code = [at for at in whole if whole[at][-1].file != "<autogenerated>"]
        self.check("objcopy --only-keep-debug stacks stacks.debug && rm stacks")
        for at, frames in self.frames(image, code, "--binary=stacks.debug").items():
            self.assertEqual([f[:3] for f in frames], [f[:3] for f in whole[at]], hex(at))


class NamelessCodeTest(SymbolTest):
    def test_plt_stubs(self) -> None:
        """Each stub is found through the call to it, so no other tool need know its name."""
        self.require("clang-19", "ld.lld", "llvm-objdump-19")
        callees = ["first", "second", "third"]
        calls = "".join(f"void {f}(void); int to_{f}(void) {{ {f}(); return 1; }}" for f in callees)
        self.write("calls.c", calls + "void* taken(void) { return third; }")
        protected = "-fcf-protection -Wl,-z,ibtplt"
        cross = "-fuse-ld=lld --target="
        for compiler, flags in [
            *(("gcc", f"{bits} {more}") for bits in ("", "-m32") for more in ("", protected)),
            ("gcc", "-Wl,-z,now"),
            ("gcc", "-fuse-ld=gold"),
            ("gcc", "-fuse-ld=lld"),
            ("gcc", "-fuse-ld=lld -fcf-protection -Wl,-z,force-ibt"),
            ("aarch64-linux-gnu-gcc", ""),
            ("aarch64-linux-gnu-gcc", "-mbranch-protection=standard -Wl,-z,pac-plt"),
            ("clang-19", f"{cross}aarch64-linux-gnu -mbranch-protection=standard"),
            ("clang-19", f"{cross}armv7-linux-gnueabihf"),
            ("clang-19", f"{cross}i386-linux-gnu"),
        ]:
            with self.subTest(compiler=compiler, flags=flags):
                flags = f"-shared -fPIC -nostdlib {flags}"
                image = Image(self, self.compile("calls.c", "calls.so", flags, compiler))
                stubs = []
                for callee in callees:
                    text = self.output(
                        f"llvm-objdump-19 --disassemble-symbols=to_{callee} calls.so"
                    )
                    stubs.append(int(re.findall(r"\t(?:call.|bl)\t(0x\w+)", text)[-1], 16))
                self.check("llvm-strip-19 calls.so")
                self.save(image.profile([at + into for at in stubs for into in (0, 4)]))
                wanted = [[f"{callee}@plt"] for callee in callees for _ in range(2)]
                self.assertEqual(names_of(self.symbolize()[0]), wanted)

    def test_a_function_without_a_symbol_takes_no_neighbours_name(self) -> None:
        for command in "strip", "strip --discard-all", "strip -g --strip-symbol=hot":
            with self.subTest(command):
                image = self.build("chain.c", "chain", "-rdynamic")
                hot = image.functions()["hot"]
                self.check(f"{command} chain")
                self.assertEqual([f for f in self.frames(image, hot).values() if f], [])

    def test_a_label_without_a_size_names_its_code(self) -> None:
        self.write("label.S", ".globl by_hand\nby_hand: nop; nop; nop; nop\n")
        image = Image(self, self.compile("label.S", "label.so", "-g0 -shared -nostdlib"))
        self.save(image.profile([image.section(".text")[-1]]))
        self.assertEqual(names_of(self.symbolize()[0]), [["by_hand"]])

    def test_the_vdso(self) -> None:
        rows = re.findall(r"(\w+)-(\w+) .*\[vdso\]", Path("/proc/self/maps").read_text())
        start, limit = (int(word, 16) for word in rows[0])
        with open("/proc/self/mem", "rb") as memory:
            memory.seek(start)
            image = Image(self, self.write("copy.so", memory.read(limit - start)))
        code = [next(body[0] for name, body in image.functions().items() if "getres" in name)]
        self.check("rm copy.so")
        self.save(image.profile(code, file="[vdso]"))
        self.assertIn("clock_getres", names_of(self.symbolize()[0])[0][-1])
        self.save(image.profile(code, file="[vdso]", build_id="12" * 20))
        profile, messages = self.symbolize()
        self.assertEqual(names_of(profile), [[]])
        self.assertIn("not the running kernel's", messages)

    def test_a_vdso_function_that_only_jumps_to_its_body(self) -> None:
        body = "static __attribute__((noipa)) int {}(int x) {{ return x * x + {}; }}\n"
        jumps = {"gettime": "own", "first": "shared", "second": "shared"}
        source = body.format("own", 1) + body.format("shared", 2)
        source += "".join(f"int {f}(int x) {{ return {to}(x); }}\n" for f, to in jumps.items())
        self.write("vdso.c", source)
        flags = "-O2 -fomit-frame-pointer -shared -fPIC -nostdlib -Wl,-z,noseparate-code"
        for more in "", "-fcf-protection":
            image = Image(self, self.compile("vdso.c", "vdso.so", f"{flags} {more}"))
            functions = image.functions()
            self.save(image.profile([functions["own"][2], functions["shared"][2]], file="[vdso]"))
            self.check("strip vdso.so")
            self.assertEqual(names_of(self.symbolize("--binary=vdso.so")[0]), [["gettime"], []])
