"""Whether a file is the profiled one, where no build ID or a misleading one was recorded."""

import os
import tempfile
import time

from tests.support import profile_proto
from tests.symbols.support import IN_HOT, PAGE, ChainTest, Image, names_of

REFUSED = "no build ID was recorded, and the file has been"


def tick() -> None:
    """Waits for the file system's coarse clock, which may lag far, to pass the present."""
    now = time.time_ns()
    with tempfile.TemporaryFile() as probe:
        while os.fstat(probe.fileno()).st_mtime_ns <= now:
            time.sleep(0.005)
            os.utime(probe.fileno())


class MemoryMapTest(ChainTest):
    def dump(self, *others: Image, inode_change: int = 0, pages_less: int = 0) -> None:
        """Writes a heap profile with one frame in `chain`, and a map as the kernel gives it."""
        rows = ""
        for number, image in enumerate([self.chain, *others]):
            (code,) = image.mappings()
            start, limit = code.start + (number << 30), code.limit + (number << 30)
            rows += f"{start:x}-{limit - pages_less * PAGE:x} r-xp {code.offset:x} fe:00 "
            rows += f"{image.path.stat().st_ino + inode_change} {image.path}\n"
        callers = "".join(
            f" {image.mappings()[0].start + (number << 30) + 2:#x}"
            for number, image in enumerate(others, 1)
        )
        row = f"1: 8 [1: 8] @ {self.chain.bias + self.address + 1:#x}{callers}"
        tick()
        self.write("heap", f"heap profile: 1: 8 [1: 8] @ heapprofile\n{row}\n\n{rows}")
        tick()

    def convert(self, flags: str = "") -> tuple[list[str], str]:
        done = self.check(f"legacy2pb heap {flags}")
        return names_of(profile_proto.parse(done.stdout))[0], done.stderr

    def assert_refused(self, flags: str = "") -> None:
        names, messages = self.convert(flags)
        self.assertEqual(names, [])
        self.assertIn(REFUSED, messages)

    def test_the_same_inode_needs_no_word(self) -> None:
        self.dump()
        self.assertEqual(self.convert(), (IN_HOT, ""))

    def test_what_may_be_a_copy_or_another_build_is_used_only_if_given(self) -> None:
        for inode_change, command in [
            (1, "true"),
            (0, "cp -p chain copy && mv copy chain"),
            (0, "cp -p chain copy && cp -p copy chain"),
        ]:
            with self.subTest(command):
                self.dump(inode_change=inode_change)
                self.check(command)
                self.assert_refused()
                self.assertEqual(self.convert("--strict --binary=chain"), (IN_HOT, ""))
                self.assertEqual(self.profile("legacy2pb heap").mappings[0].build_id, "")

    def test_a_running_container_does_not_vouch_for_a_touched_file(self) -> None:
        """It shares the folder, so the same file is met again below its root."""
        self.start_container()
        self.dump()
        self.check("chmod go-rx chain")
        self.assert_refused()
        self.assert_refused("--symfs=.")

    def test_the_recorded_inode_in_a_container_beats_another_file_in_place(self) -> None:
        self.build_impostor("other")
        self.check("mkdir app && mv chain real && mv other app/chain")
        self.start_container("mount --bind real app/chain")
        self.chain.path = self.dir / "app/chain"
        self.dump(inode_change=(self.dir / "real").stat().st_ino - self.chain.path.stat().st_ino)
        self.assertEqual(self.convert(), (IN_HOT, ""))
        self.check("chmod go-rx real")
        self.assert_refused()

    def test_another_inode_needs_exactly_the_mappings_size(self) -> None:
        self.write("padding.c", '__asm__(".section .text.z, \\"ax\\"\\n.skip 16384");\n')
        self.prepare("padding.c")
        self.dump(pages_less=1)
        self.assertEqual(self.convert(), (IN_HOT, ""))
        self.dump(pages_less=1, inode_change=1)
        names, messages = self.convert()
        self.assertEqual(names, [])
        self.assertIn("--symfs", messages)

    def test_a_librarys_debug_file_is_not_taken_for_the_main_program(self) -> None:
        library = self.build("chain.c", "libw.so", "-Dhot=not -Dstep=stop -pie")
        self.check("objcopy --only-keep-debug libw.so libw.debug && strip libw.so")
        self.dump(library)
        self.assertEqual(self.convert("--strict --binary=libw.debug")[0], IN_HOT)


class ReplacedTest(ChainTest):
    def test_an_older_build_that_is_moved_in_after_the_profile(self) -> None:
        self.build_impostor("older")
        tick()
        profile = self.chain.profile([self.address], build_id="")
        profile.time_nanos = time.time_ns()
        self.save(profile)
        self.assert_named()
        tick()
        self.check("mv older chain")
        self.assert_unnamed("replaced")

    def test_a_build_that_is_moved_in_while_perf_records(self) -> None:
        """perf then lists the new file's build ID for the old file's samples."""
        self.build_impostor("newer")
        self.check("mkfifo started && cp chain runs-on")
        steps = "./chain forever > started & read -r line < started; sleep 0.3; mv newer chain"
        self.perf_record(f"-k mono sh -c '{steps}; ./runs-on; kill $!'")
        done = self.check("perf_to_profile perf.data")
        self.assertNotIn("not", profile_proto.parse(done.stdout).cum())
        self.assertRegex(done.stderr, "chain: no names .* replaced")
