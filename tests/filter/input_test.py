"""Where a filter reads from, and what it says of an input that it cannot use."""

from tests.filter import demo
from tests.filter.demo import CONVERT, TOOL
from tests.support import profile_proto


class InputTest(demo.TestCase):
    def test_every_way_in_gives_the_profile(self) -> None:
        self.check("gzip -k perf.data; cp perf.data ./-odd; mkfifo fifo")
        for command in (
            CONVERT,
            f"{TOOL} -i perf.data",
            f"{TOOL} -j -i perf.data",
            f"{TOOL} --input=perf.data.gz",
            f"{TOOL} -- -odd",
            f"{TOOL} < perf.data",
            f"{TOOL} - < perf.data.gz",
            f"{TOOL} /dev/stdin < perf.data",
            f"cat perf.data | {TOOL}",
            f"gzip < perf.data.gz | {TOOL}",
            f"dd if=perf.data bs=7 status=none | {TOOL}",
            f"{TOOL} <(cat perf.data)",
            f"cat perf.data > fifo & {TOOL} fifo",
        ):
            with self.subTest(command):
                self.assert_is_the_profile(self.check(command).stdout)

    def test_the_bytes_do_not_depend_on_the_threads(self) -> None:
        outputs = {self.check(f"{CONVERT} --threads={n}").stdout for n in (0, 1, 2, 16)}
        self.assertEqual(len(outputs), 1)

    def test_an_unusable_input_is_named(self) -> None:
        self.write("folder/nothing", "")
        self.write("junk", "Dear reader,\n")
        self.assert_fails(f"{TOOL} gone.data", "gone.data: No such file")
        self.assert_fails(f"{TOOL} folder", "folder: is a directory")
        self.assert_fails(f"{TOOL} folder/nothing", "folder/nothing: is empty")
        self.assert_fails(f"{TOOL} junk", "junk: ", "Dear reader", "--formats")
        self.assert_fails(f"true | {TOOL}", "standard input: is empty")
        self.assert_fails(f"{TOOL} <&-", "standard input: Bad file descriptor")
        self.assert_fails(f"{TOOL} $'two\\nlines'", "two\\x0alines")

    def test_another_format_names_its_filter(self) -> None:
        self.write("heap", "heap profile: 1: 2 [3: 4] @ heapprofile\n")
        self.write("folded", "main;f 12\n")
        self.write("powershell", "main;f 12\r\n".encode("utf-16"))
        self.write("database/meta.db", "HPCTOOLKITmeta")
        self.write("profile", profile_proto.serialize(profile_proto.from_stacks({"main": 1})))
        self.write("packed", b"\xfd7zXZ\0\0")
        for name, remedy in {
            "heap": "legacy2pb",
            "folded": "stacks2pb",
            "powershell": "stacks2pb",
            "database": "hpctoolkit2pb",
            "profile": "pbsymbolize",
            "primes": "--binary",
            "packed": "cannot be unpacked",
        }.items():
            with self.subTest(name):
                self.assert_fails(f"{TOOL} {name}", f"{name}: ", remedy)

    def test_an_input_that_shrinks_is_an_error_and_no_crash(self) -> None:
        self.write("out", "precious")
        command = f"{self.with_mishap('SHRINK=perf.data')} {CONVERT} -o out -f"
        self.assert_fails(command, "shrank")
        self.assertEqual(self.read("out"), b"precious")

    def test_a_pipe_with_nowhere_to_spool_names_the_variable(self) -> None:
        self.check("head -c 2000000 /dev/zero >> perf.data")
        self.assert_fails(f"TMPDIR=gone {TOOL} < <(cat perf.data)", "gone", "TMPDIR")
        self.check(f"cat perf.data | TMPDIR=. {TOOL}")
        self.assertEqual(self.new_files(), [])
