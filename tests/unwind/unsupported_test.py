"""Stack copies that cannot be unwound keep their samples, and a note says why."""

from tests.perf import support
from tests.perf.perf_data import USUAL, Event, Recording

X86_REGISTERS = 0x1C0  # bp, sp and ip.


class UnsupportedTest(support.WrittenTest):
    def convert_one(self, arch: str, pc: int, abi: int = 2, order: str = "<") -> tuple[str, str]:
        """The stack of a sample whose frame pointer leads to lib, and the messages."""
        event = Event(fields=f"{USUAL} regs_user stack_user", registers=X86_REGISTERS)
        recording = support.started(Recording([event], order, arch=arch))
        words, sp = recording.words, 0x7FFF0000
        stack = words(16, 0, support.LIB + 0x21, 16)
        recording.sample(1, 10, [pc], chain=[], regs_user=words(abi, sp, sp, pc), stack_user=stack)
        (text,) = support.places(self.convert(recording))
        return text, self.check("perf_to_profile --strict --symbolize=none perf.data").stderr

    def test_either_byte_order_is_unwound(self) -> None:
        for order in "<>":
            found = self.convert_one("x86_64", support.APP + 0x10, order=order)
            self.assertEqual(found, ("app+10 lib+20", ""))

    def test_notes(self) -> None:
        for arch, pc, abi, leaf, why in (
            ("riscv64", support.APP + 0x10, 2, "app+10", "are from riscv64"),
            ("x86_64", 0x1234, 2, "1234", "mapping was not recorded"),
        ):
            with self.subTest(why):
                stack, messages = self.convert_one(arch, pc, abi)
                self.assertEqual(stack, leaf)
                self.assertIn(why, messages)
