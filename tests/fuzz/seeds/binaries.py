"""Seeds that are ELF files, as small as the real tools make them."""

import gzip
import lzma
import struct
import subprocess
from pathlib import Path

from tests.fuzz.seeds.pack import Seeds, pack

TOOLS = ["g++", "clang-19", "ld.lld", "llvm-dwp-19", "llvm-objcopy-19", "dwz"]
BUILD_ID = bytes(range(20))
STACK = 0x700000  # As in tests/fuzz/symbol_targets.cc.

_SOURCES = Path(__file__).parent.absolute()
# With no padding between segments.
_FLAGS = f"-shared -fPIC -nostdlib -Wl,-z,noseparate-code,-z,norelro,--build-id=0x{BUILD_ID.hex()}"
GCC = "g++"
CLANG = "clang-19 -fuse-ld=lld"
ARM64 = f"{CLANG} --target=aarch64-linux-gnu"
ARM32 = f"{CLANG} --target=armv7-linux-gnueabihf"
X86 = f"{CLANG} --target=i686-linux-gnu"
BIG_ENDIAN = f"{CLANG} --target=aarch64_be-linux-gnu"


class Builder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def run(self, command: str) -> None:
        subprocess.run(command, shell=True, check=True, cwd=self.folder)

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def build(self, compiler: str, then: str = "true", source: str = "program.cc") -> bytes:
        """Makes the file "app", which the command `then` may change."""
        (self.folder / source).write_bytes((_SOURCES / source).read_bytes())
        flags = f"{_FLAGS} -O2 -fno-exceptions -fdebug-prefix-map={self.folder}=/src"
        self.run(f"{compiler} {flags} {source} -o app && {then}")
        return self.read("app")


def stack_for(binary: bytes) -> bytes:
    """Words that point up the stack, between words that point into the code."""
    order = "<" if binary[5] == 1 else ">"
    # The ends of the calls of x86-64 and AArch64, and of whatever looks like them.
    returns = [at + 5 for at, byte in enumerate(binary) if byte == 0xE8]
    returns += [at + 4 for at in range(0, len(binary) - 4, 4) if binary[at + 3] in (0x94, 0x97)]
    words = [w for i in range(32) for w in (STACK + 16 * i + 32, returns[i % len(returns)])]
    return struct.pack(f"{order}{len(words)}Q", *words)


def _elf(builder: Builder) -> list[bytes]:
    compilers = [GCC, f"{GCC} -Wl,-z,ibtplt", f"{GCC} -fno-plt -s", ARM64, ARM32, X86, BIG_ENDIAN]
    found = [builder.build(compiler) for compiler in compilers]
    found += [gzip.compress(found[0], mtime=0), lzma.compress(found[0])]
    for method in "zlib", "zstd":
        compress = f"llvm-objcopy-19 --compress-debug-sections={method} app"
        found.append(builder.build(f"{GCC} -g", compress))
    split = "llvm-objcopy-19 --only-keep-debug app dbg && llvm-objcopy-19 --strip-all app"
    linked = builder.build(f"{GCC} -g1", f"{split} --add-gnu-debuglink=dbg")
    found += [pack(linked, {"dbg": builder.read("dbg")}), builder.read("dbg")]
    (builder.folder / "mini").write_bytes(lzma.compress(builder.read("dbg")))
    return [*found, builder.build(GCC, f"{split} --add-section=.gnu_debugdata=mini")]


def _dwarf(builder: Builder) -> list[bytes]:
    compilers = [f"{GCC} -gdwarf-{version}" for version in (2, 4, 5)]
    compilers += [f"{GCC} -g -gdwarf64", f"{GCC} -g -flto", f"{CLANG} -g -ffunction-sections"]
    compilers += [f"{X86} -gdwarf-4", f"{BIG_ENDIAN} -g"]
    found = [builder.build(compiler) for compiler in compilers]
    for version in 4, 5:
        compiler = f"{CLANG} -gdwarf-{version} -gsplit-dwarf"
        binary = builder.build(compiler, "mv ./*.dwo dwo && llvm-dwp-19 dwo -o dwp")
        found += [pack(binary, {name: builder.read(name)}) for name in ("dwo", "dwp")]
    for form in "", "-5":
        binary = builder.build(f"{GCC} -g", f"cp app twin && dwz {form} -m dwz app twin")
        found.append(pack(binary, {"dwz": builder.read("dwz")}))
    return found


def _unwind(builder: Builder) -> list[bytes]:
    no_tables = "-fno-asynchronous-unwind-tables -fno-unwind-tables"
    compilers = [
        f"{GCC} -s",
        f"{GCC} -s -Wl,--no-eh-frame-hdr",
        f"{GCC} -g1 {no_tables}",
        f"{CLANG} -s -fno-omit-frame-pointer {no_tables}",
        f"{ARM64} -s -mbranch-protection=standard",
        f"{ARM64} -s {no_tables}",
    ]
    return [pack(binary, {"stack": stack_for(binary)}) for binary in map(builder.build, compilers)]


def seeds(builder: Builder) -> Seeds:
    applied = "-Wl,--apply-dynamic-relocs"
    go = [f"{CLANG} -s {flags}" for flags in ("", applied, f"{applied} -DOLD")]
    return {
        "elf": _elf(builder),
        "dwarf": _dwarf(builder),
        "unwind": _unwind(builder),
        "go_table": [builder.build(compiler, source="go_table.S") for compiler in go],
    }
