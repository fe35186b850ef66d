"""The two back ends agree, over seeded addresses of what real compilers make."""

import random

from tests.support import e2e
from tests.symbols.support import SOURCES, Image, SymbolTest, names_of

RUST = """
use std::collections::HashMap;
fn main() {
    let mut counts = HashMap::new();
    std::env::args().for_each(|word| *counts.entry(word).or_insert(0) += 1);
    println!("{:?}", counts);
}
"""


class OracleTest(SymbolTest):
    def shapes(self, flags, compiler):
        return self.build("shapes.cc", "shapes", f"{e2e.data(SOURCES)}/area.cc {flags}", compiler)

    def assert_agree(self, image):
        code = image.code()
        addresses = random.Random(1).sample(code, min(len(code), 3000))
        ours, theirs = (
            self.frames(image, addresses, f"--symbolizer={name}") for name in ("builtin", "llvm")
        )
        self.assertGreater(sum(len(frames) > 1 for frames in ours.values()), 10)
        self.assert_same_frames(ours, theirs)
        self.assertEqual(
            *(names_of(self.symbolize(f"--symbolizer={name}")[0]) for name in ("builtin", "llvm"))
        )

    def test_c_plus_plus(self):
        for compiler in "g++", "clang++-19":
            for flags in "-gdwarf-4", "-gdwarf-5", "-gsplit-dwarf", "-flto":
                with self.subTest(compiler=compiler, flags=flags):
                    linker = "-fuse-ld=lld-19" * (compiler != "g++")
                    self.assert_agree(self.shapes(f"-O2 {flags} {linker}", compiler))

    def test_clangs_shorter_forms_of_addresses(self):
        """LLVM itself loses inlined frames in one of them, so the plain form is the oracle."""
        plain = self.shapes("-O2 -gdwarf-5", "clang++-19")
        wanted = self.llvm_frames(plain, plain.code())
        for form in "Ranges", "Expressions", "Form":
            with self.subTest(form):
                flags = f"-O2 -gdwarf-5 -mllvm -minimize-addr-in-v5={form}"
                image = self.shapes(flags, "clang++-19")
                self.assert_same_frames(self.frames(image, image.code()), wanted)

    def test_rust(self):
        self.require("rustc")
        self.check(f"rustc -g -O -o words {e2e.quote(self.write('words.rs', RUST))}")
        self.assert_agree(Image(self, self.dir / "words"))
