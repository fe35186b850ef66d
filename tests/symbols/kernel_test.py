"""The kernel, its modules and BPF programs: stand-ins of our own, and the running kernel."""

import re
import struct
from pathlib import Path

from tests.support.profile_proto import Mapping
from tests.symbols.support import Image, SymbolTest, frames_at, names_of, profile_of

LINKED_AT = 0xFFFFFFFF81000000
RUN_AT = LINKED_AT + 0x1A400000
MODULE_AT = 0xFFFFFFFFC0200000
FOREIGN_ID = "ab" * 20

KERNEL = """
volatile int jiffies;
static inline __attribute__((always_inline)) void tick(void) { ++jiffies; }
void _text(void) {}
void schedule(void) { tick(); }
"""

MODULE = """
volatile int state;
static inline __attribute__((always_inline)) void set(void) { state = 1; }
void probe(void) { set(); }
__attribute__((section(".init.text"))) void start(void) { state = 2; }
__attribute__((section(".text.unlikely"), aligned(64))) void fail(void) { state = 3; }
"""


def kernel_mapping(build_id: str = FOREIGN_ID, start: int = RUN_AT) -> Mapping:
    return Mapping(start, start + 0x2000000, start, "[kernel.kallsyms]_text", build_id)


def module_mapping(file: str = "/lib/modules/6.1/snd-pcm.ko.xz", build_id: str = "") -> Mapping:
    return Mapping(MODULE_AT, MODULE_AT + 0x4000, 0, file, build_id)


def kallsyms(text: int, module: int = MODULE_AT) -> str:
    return (
        f"{module + 0x40:x} t pcm_write\t[snd_pcm]\n{module:x} t pcm_open\t[snd_pcm]\n"
        f"{text:x} T _text\n{text + 0x100:x} T schedule\n{text + 0x200:x} T _etext\n"
        f"{text + 0x2000000:x} D _edata\n"
    )


class SavedKernelTest(SymbolTest):
    def names(self, flags: str = "") -> list[list[str]]:
        return names_of(self.symbolize(flags)[0])

    def test_kallsyms_of_this_boot_or_another(self) -> None:
        kernel = kernel_mapping(), [RUN_AT + 0x110, RUN_AT + 0x210]
        self.save(profile_of(kernel, (module_mapping(), [MODULE_AT + 0x44])))
        for text in kallsyms(RUN_AT), kallsyms(LINKED_AT + 0x200000, MODULE_AT + 0x7000):
            self.write("saved", text)
            self.assertEqual(self.names("--kallsyms=saved"), [["schedule"], [], ["pcm_write"]])
        self.assertEqual(self.names("--kallsyms=<(sed 's/$/\\r/' saved | xz)")[0], ["schedule"])

    def test_kallsyms_that_cannot_be_the_kernels(self) -> None:
        self.write("saved", kallsyms(RUN_AT))
        hidden = Mapping(0, 2**64 - 1, 0, "[kernel.kallsyms]_text")
        for mapping, addresses, why in [
            (kernel_mapping()._replace(limit=RUN_AT + 0x1000000), [0x110], "another size"),
            (hidden, [-0x1000, 0x110], "elsewhere than the samples"),
        ]:
            self.save(profile_of((mapping, [RUN_AT + at for at in addresses])))
            profile, messages = self.symbolize("--kallsyms=saved")
            self.assertEqual(names_of(profile), [[]] * len(addresses))
            self.assertIn(why, messages)

    def test_kallsyms_in_perfs_cache(self) -> None:
        self.save(profile_of((kernel_mapping(), [RUN_AT + 0x110])))
        self.write(f".debug/[kernel.kallsyms]/{FOREIGN_ID}/kallsyms", kallsyms(LINKED_AT))
        self.assertEqual(self.names(), [["schedule"]])

    def test_another_kernel_gets_no_names_from_the_running_one(self) -> None:
        self.save(profile_of((kernel_mapping(), [RUN_AT + 0x110000])))
        profile, messages = self.symbolize()
        self.assertEqual(names_of(profile), [[]])
        self.assertRegex(messages, "not the profiled one.*--kallsyms")

    def test_unusable_kallsyms(self) -> None:
        self.save(profile_of((kernel_mapping(), [RUN_AT + 0x110])))
        self.write("zeros", re.sub(r"(?m)^\w+", "0" * 16, kallsyms(RUN_AT)))
        self.assertRegex(self.symbolize("--kallsyms=zeros")[1], "only zeros.*as root")
        self.check("truncate -s 257M huge")
        self.assert_fails("pbsymbolize bare.pb --kallsyms=huge", "huge", "256 MiB")
        self.write("empty", "")
        self.assert_fails("pbsymbolize bare.pb --kallsyms=empty", "empty", "with cat")

    def test_vmlinux_under_address_randomization(self) -> None:
        self.write("kernel.c", KERNEL)
        flags = f"-fomit-frame-pointer -nostdlib -static -fpie -Wl,-Ttext={LINKED_AT:#x},-e,_text"
        image = Image(self, self.compile("kernel.c", "vmlinux", flags))
        functions = image.functions()
        address = RUN_AT + functions["schedule"][0] - functions["_text"][0]
        self.check("mkdir store && objcopy --only-keep-debug vmlinux store/kernel.debug")
        self.save(profile_of((kernel_mapping(image.build_id), [address])))
        for flags in "--vmlinux=vmlinux", "--binary=vmlinux", "--debug-dir=store":
            self.assertEqual(self.names(f"--strict {flags}"), [["tick", "schedule"]])
        self.write(f"mirror/buildid/{image.build_id}/debuginfo", self.read("store/kernel.debug"))
        self.env["DEBUGINFOD_URLS"] = f"file://{self.dir}/mirror"
        self.assertEqual(self.names("--strict"), [["tick", "schedule"]])
        self.save(profile_of((kernel_mapping(image.build_id), [address, address + 0x100000])))
        self.assertEqual(self.names("--strict --vmlinux=vmlinux"), [["tick", "schedule"], []])

        self.save(profile_of((kernel_mapping(), [address])))
        profile, messages = self.symbolize("--vmlinux=vmlinux")
        self.assertEqual(names_of(profile), [[]])
        self.assertIn("vmlinux does not have the recorded build ID", messages)

    def test_a_module_from_its_file(self) -> None:
        self.require("xz", "zstd")
        self.write("module.c", MODULE)
        key = Image(self, self.compile("module.c", "snd-pcm.ko", "-g0 -r -nostdlib")).build_id
        self.check("xz -k snd-pcm.ko && zstd -q snd-pcm.ko && gzip -k snd-pcm.ko")
        addresses = [MODULE_AT + 1, MODULE_AT + 65]
        for end in "", ".xz", ".zst", ".gz":
            self.save(profile_of((module_mapping(f"{self.dir}/snd-pcm.ko{end}", key), addresses)))
            self.assertEqual(self.names(), [["probe"], ["fail"]])
        self.save(profile_of((module_mapping("[snd_pcm]"), addresses)))
        self.assertEqual(self.names("--binary=snd-pcm.ko"), [["probe"], ["fail"]])
        self.save(profile_of((module_mapping(f"{self.dir}/snd-pcm.ko", FOREIGN_ID), addresses)))
        self.assertEqual(self.names("--binary=snd-pcm.ko"), [[], []])

    def build_module(self, compiler: str = "", flags: str = "") -> str:
        """Gives its build ID. Its first instruction is inlined."""
        self.write("module.c", MODULE)
        flags += " -O2 -fomit-frame-pointer -fno-pic -fcf-protection=none -r -nostdlib"
        return Image(self, self.compile("module.c", "snd-pcm.ko", flags, compiler)).build_id

    def test_a_module_has_lines_and_inlined_frames(self) -> None:
        for compiler, flags in [
            ("gcc", "-gdwarf-4"),
            ("gcc", "-gdwarf-5 -gz"),
            ("gcc", "-m32"),
            ("clang-19", ""),
            ("aarch64-linux-gnu-gcc", ""),
        ]:
            with self.subTest(compiler=compiler, flags=flags):
                module = module_mapping("[snd_pcm]", self.build_module(compiler, flags))
                self.save(profile_of((module, [MODULE_AT, MODULE_AT + 64])))
                profile, _ = self.symbolize("--strict --binary=snd-pcm.ko")
                lines = [[(f.symbol, f.line) for f in frames_at(at)] for at in profile.locations]
                self.assertEqual(lines, [[("set", 3), ("probe", 4)], [("fail", 6)]])

    def test_a_modules_debug_file_adds_to_kallsyms_where_they_agree(self) -> None:
        module = module_mapping(build_id=self.build_module())
        debug_file = "root/usr/lib/debug/lib/modules/6.1/snd-pcm.ko.debug"
        self.write(debug_file, "")
        self.check(f"objcopy --only-keep-debug snd-pcm.ko {debug_file}")
        self.save(profile_of((module, [MODULE_AT, MODULE_AT + 64])))
        self.write("saved", kallsyms(RUN_AT).replace("pcm_open", "probe"))
        names = self.names("--strict --kallsyms=saved --symfs=root")
        self.assertEqual(names, [["set", "probe"], ["pcm_write"]])

    def save_two_kernels(self, module_id: str = "") -> None:
        other = kernel_mapping("cd" * 20, LINKED_AT), [LINKED_AT + 0x110]
        module = module_mapping(build_id=module_id), [MODULE_AT + 0x44]
        self.save(profile_of((kernel_mapping(), [RUN_AT + 0x110]), other, module))

    def test_of_several_kernels_a_list_names_only_its_own(self) -> None:
        self.save_two_kernels()
        self.write("saved", kallsyms(LINKED_AT))
        profile, messages = self.symbolize("--kallsyms=saved")
        self.assertEqual(names_of(profile), [[], ["schedule"], []])
        self.assertRegex(messages, "snd-pcm.*several kernels.*before merging")
        self.write(f".debug/[kernel.kallsyms]/{FOREIGN_ID}/kallsyms", kallsyms(RUN_AT))
        self.assertEqual(self.names(), [["schedule"], [], []])

    def test_a_loaded_module_is_known_by_its_own_build_id(self) -> None:
        self.require_namespaces()
        self.write("live", kallsyms(RUN_AT, MODULE_AT + 0x7000))
        note = struct.pack("III4s", 4, 20, 3, b"GNU") + b"\x5a" * 20
        self.write("modules/snd_pcm/notes/.note.gnu.build-id", note)
        mounts = "mount --bind live /proc/kallsyms && mount --bind modules /sys/module"
        prefix = f"""unshare -Urm sh -c '{mounts} && exec "$@"' sh"""
        for build_id, names in ("5a" * 20, ["pcm_write"]), ("5b" * 20, []), ("", []):
            self.save_two_kernels(build_id)
            self.assertEqual(names_of(self.symbolize(prefix=prefix)[0]), [[], [], names])

    def test_a_vmlinux_that_cannot_serve_is_explained(self) -> None:
        self.write("kernel.c", KERNEL)
        self.compile("kernel.c", "vmlinux", "-s -nostdlib -static -Wl,-e,_text")
        self.save(profile_of((kernel_mapping(""), [RUN_AT])))
        self.assertIn("vmlinux has no symbol _text", self.symbolize("--vmlinux=vmlinux")[1])
        self.save(profile_of((kernel_mapping("")._replace(offset=0), [RUN_AT])))
        self.assertIn("where the kernel was", self.symbolize("--vmlinux=vmlinux")[1])

    def test_other_producers_mappings_give_no_false_names(self) -> None:
        self.write("kernel.c", KERNEL)
        flags = f"-nostdlib -static -fpie -Wl,-Ttext={LINKED_AT:#x},-e,_text"
        image = Image(self, self.compile("kernel.c", "vmlinux", flags))
        # With the kernel moved, the address where a function was linked is in another.
        address = image.functions()["schedule"][0]
        moved = kernel_mapping(image.build_id, LINKED_AT - 0x200000)
        for name in "vmlinux", str(image.path):
            self.save(profile_of((moved._replace(file=name), [address])))
            self.assertEqual(self.names(), [[]])

    def test_a_bpf_program(self) -> None:
        name = "bpf_prog_6deef7357e7b4530_filter"
        self.save(profile_of((module_mapping(name), [MODULE_AT + 8])))
        self.assertEqual(self.names("--strict"), [[name]])


class RunningKernelTest(SymbolTest):
    def setUp(self) -> None:
        super().setUp()
        self.require_perf(kernel=True)
        self.perf_record("-g dd if=/dev/urandom of=/dev/null bs=1M count=40", event="cpu-clock")

    def test_names_are_those_of_kallsyms(self) -> None:
        profile = self.profile("perf_to_profile perf.data")
        starts: dict[int, set[str]] = {}
        for line in Path("/proc/kallsyms").read_text().splitlines():
            starts.setdefault(int(line.split()[0], 16), set()).add(line.split()[2])
        in_kernel = [at for at in profile.locations if at.mapping and "[kernel" in at.mapping.file]
        named = [at for at in in_kernel if at.lines]  # Code that was patched in has no name.
        self.assertGreater(len(named), max(5, 0.9 * len(in_kernel)))
        for at in named[:50]:
            start = max(start for start in starts if start <= at.address)
            self.assertIn(at.lines[-1].function.system_name, starts[start])
        later = self.profile("perf_to_profile --symbolize=none perf.data | pbsymbolize")
        self.assertEqual(later.stacks(), profile.stacks())

    def test_hidden_addresses_are_explained(self) -> None:
        """In a mount namespace of its own, the filter sees what an unprivileged user does."""
        self.write("zeros", re.sub(r"(?m)^\w+", "0" * 16, kallsyms(RUN_AT)))
        self.require_namespaces()
        no_vmlinux = "for d in /usr/lib/debug /boot /lib/modules; do mount -t tmpfs none $d; done"
        steps = f"{no_vmlinux}; mount --bind zeros /proc/kallsyms && perf_to_profile perf.data"
        self.assertIn("kernel.kptr_restrict=0", self.check(f"unshare -Urm sh -c '{steps}'").stderr)
