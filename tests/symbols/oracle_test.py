"""The two back ends agree, over seeded addresses of what real compilers make."""

import random

from tests.support import e2e
from tests.symbols.support import Image, SymbolTest

RUST = """
use std::collections::HashMap;
fn main() {
    let mut counts = HashMap::new();
    std::env::args().for_each(|word| *counts.entry(word).or_insert(0) += 1);
    println!("{:?}", counts);
}
"""


class OracleTest(SymbolTest):
    def assert_agree(self, image):
        code = image.code()
        addresses = random.Random(1).sample(code, min(len(code), 3000))
        ours, theirs = (
            self.frames(image, addresses, f"--symbolizer={name}") for name in ("builtin", "llvm")
        )
        self.assertGreater(sum(len(frames) > 1 for frames in ours.values()), 10)
        self.assert_same_frames(ours, theirs)

    def test_c_plus_plus(self):
        for compiler in "g++", "clang++-19":
            for flags in "-gdwarf-4", "-gdwarf-5", "-gsplit-dwarf", "-flto":
                with self.subTest(compiler=compiler, flags=flags):
                    linker = "-fuse-ld=lld-19" * (compiler != "g++")
                    self.assert_agree(
                        self.build("shapes.cc", "shapes", f"-O2 {flags} {linker}", compiler)
                    )

    def test_clangs_shorter_forms_of_addresses(self):
        for form in "Ranges", "Expressions", "Form":
            with self.subTest(form):
                flags = f"-O2 -gdwarf-5 -mllvm -minimize-addr-in-v5={form}"
                self.assert_agree(self.build("shapes.cc", "shapes", flags, "clang++-19"))

    def test_rust(self):
        self.require("rustc")
        self.check(f"rustc -g -O -o words {e2e.quote(self.write('words.rs', RUST))}")
        self.assert_agree(Image(self, self.dir / "words"))
