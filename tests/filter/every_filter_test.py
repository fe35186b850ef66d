"""No filter hangs on a path in its input, and none leaves a file behind after a mishap."""

import signal

from tests.filter import demo
from tests.hpctoolkit import model, version4, xml2
from tests.legacy.support import cpu
from tests.perf.perf_data import KERNEL, NO_PID, USUAL, Event, Recording
from tests.remote import mock_server
from tests.support import e2e, profile_proto

# Each filter with its arguments, and the file that it reads. That of pbfetch is a binary.
COMMANDS = {
    "perf_to_profile --binary=primes perf.data": "perf.data",
    "legacy2pb --symbolize=none cpu.prof": "cpu.prof",
    "hpctoolkit2pb db": "db/profile.db",
    "hpctoolkit2pb xml": "xml/experiment.xml",
    "stacks2pb folded": "folded",
    "pbfetch --binary=primes $SERVER/pprof/heap": "primes",
    "pbsymbolize in.pb": "in.pb",
    "pbfilter in.pb": "in.pb",
    "pbmerge in.pb": "in.pb",
    "pbtop in.pb": "in.pb",
    "pb2folded in.pb": "in.pb",
    "pb2flame in.pb": "in.pb",
}


class MishapTest(demo.TestCase):
    def setUp(self) -> None:
        super().setUp()
        profile = profile_proto.serialize(profile_proto.from_stacks({"main;f": 3}), compress=False)
        self.write("in.pb", profile)
        self.write("cpu.prof", cpu([(1, [0x401010])]))
        self.write("folded", "main;f 3\n")
        for folder, write in ("db", version4.write), ("xml", xml2.write):
            for name, content in write(model.solver()).items():
                self.write(f"{folder}/{name}", content)
        server = mock_server.Server(mock_server.always(mock_server.Reply(profile)))
        self.addCleanup(server.stop)
        self.env["SERVER"] = server.address
        self.env["TMPDIR"] = str(self.write("results/old", "precious").parent)

    def assert_leaves_nothing(self, command: str, message: str, status: int = 1) -> None:
        with self.subTest(command):
            self.assert_fails(f"{command} -f -o results/old", message, status=status)
            self.assertEqual(self.output("ls -A results; cat results/old"), "old\nprecious")

    def test_pprofs_focus_flag_is_not_taken_for_an_output_file(self) -> None:
        self.assert_fails("pbtop -focus=f in.pb", "two dashes: --focus=f", status=2)
        self.assertFalse((self.dir / "cus=f").exists())

    def test_the_commands_cover_every_filter_and_work(self) -> None:
        filters = {path.name for path in e2e.data("cli").iterdir()}
        self.assertEqual({command.split()[0] for command in COMMANDS}, filters)
        for command in COMMANDS:
            self.assertTrue(self.check(command).stdout)

    def test_an_interrupt(self) -> None:
        start = self.with_mishap(f"SIGNAL={signal.SIGINT}")
        for command in COMMANDS:
            self.assert_leaves_nothing(f"{start} {command}", "interrupted", -signal.SIGINT)

    def test_an_input_that_shrinks(self) -> None:
        for command, path in COMMANDS.items():
            content = self.read(path)
            self.assert_leaves_nothing(f"{self.with_mishap(f'SHRINK={path}')} {command}", "shrank")
            self.write(path, content)

    def test_a_full_disk(self) -> None:
        if self.shell("unshare -Urm true").status != 0:
            e2e.unavailable("user namespaces are denied")
        fill = "mount -t tmpfs -o size=1 none results && printf precious > results/old"
        for command in COMMANDS:
            with self.subTest(command):
                script = f"{fill} && {command} -o results/new; echo $?; ls -A results"
                result = self.check(f"unshare -Urm bash -c {e2e.quote(script)}")
                self.assertEqual(result.text, "1\nold\n")
                self.assertRegex(result.stderr, r"^\w+: results/new: No space left on device\n$")


class SpecialFileTest(e2e.TestCase):
    """Nothing writes to the FIFOs and /dev/zero has no end, so reading any would never finish."""

    def setUp(self) -> None:
        super().setUp()
        fifos = ["app", "ext4.ko", "jit-10.dump", "perf-10.map"]
        self.check(f"mkfifo {' '.join(fifos)}; ln -s /dev/zero link; mkdir folder")
        self.paths = [str(self.dir / name) for name in (*fifos, "link", "folder")] + ["/dev/zero"]
        self.starts = {0x10000 * (n + 1): path for n, path in enumerate(self.paths)}

    def assert_keeps_each_sample(self, command: str, count: int) -> None:
        for flags in "", "--jit-dir=. --debug-dir=. --symfs=/":
            with self.subTest(flags):
                profile = self.profile(f"{command} {flags} | pbsymbolize {flags}")
                self.assertEqual(profile.total(profile.sample_types[0].type), count)
                self.assertEqual(profile.functions, [])

    def test_in_a_recording(self) -> None:
        recording = Recording([Event(fields=f"{USUAL} regs_user stack_user", registers=0x180)])
        recording.features[3] = recording.text(self.output("uname -n").strip())
        words = recording.words
        module = 0xFFFFFFFFC0000000
        recording.mmap(0, NO_PID, module, 0x1000, str(self.dir / "ext4.ko"))
        recording.sample(1, 10, [module], mode=KERNEL)
        for start, path in (self.starts | {0x1000: "//anon"}).items():
            recording.mmap(0, 10, start, 0x1000, path)
            copy = words(8, start + 9, 8)
            recording.sample(1, 10, [start], regs_user=words(2, 0x700000, start), stack_user=copy)
        for content in recording.file(), recording.pipe():
            self.write("perf.data", content)
            self.assert_keeps_each_sample("perf_to_profile perf.data", len(self.starts) + 2)

    def test_in_a_memory_map(self) -> None:
        rows = "".join(
            f"{at:x}-{at + 4096:x} r-xp 0 0:0 0 {to}\n" for at, to in self.starts.items()
        )
        self.write("cpu.prof", cpu([(1, [at + 16]) for at in self.starts], rows))
        self.assert_keeps_each_sample("legacy2pb cpu.prof", len(self.starts))

    def test_in_a_database(self) -> None:
        calls = [
            model.call("f", f"{to}:1", model.line(f"{to}:2", 1), module=to) for to in self.paths
        ]
        for folder, write in ("db", version4.write), ("xml", xml2.write):
            for name, content in write(model.Run(calls)).items():
                self.write(f"{folder}/{name}", content)
            profile = self.profile(f"hpctoolkit2pb {folder} | pbsymbolize --force")
            self.assertEqual(profile.stacks(), {"f": len(calls)})
