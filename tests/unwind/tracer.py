"""Runs a program under qemu-user one instruction at a time, through gdb's remote protocol.

Each step has real registers and a real stack, and the true callers, which are known from watching
the calls and returns. No unwind table is involved in that truth.
"""

import re
import socket
import struct
import time
from dataclasses import dataclass
from pathlib import Path

from tests.perf.perf_data import USER, USUAL, Event, Recording
from tests.support import e2e

PID = 10
TRAP = 5


@dataclass(frozen=True)
class Architecture:
    name: str
    tools: str  # The prefix of its compiler and binutils.
    root: str  # Of its libraries.
    # Indices among the registers that gdb gets:
    sp: int
    pc: int
    link: int | None
    sampled: dict[int, int]  # By perf's number.


X86_64 = Architecture(
    "x86_64",
    "x86_64-linux-gnu-",
    "/",
    sp=7,
    pc=16,
    link=None,
    sampled={n: n for n in range(8)} | {8: 16} | {n + 8: n for n in range(8, 16)},
)
AARCH64 = Architecture(
    "aarch64",
    "aarch64-linux-gnu-",
    "/usr/aarch64-linux-gnu",
    sp=31,
    pc=32,
    link=30,
    sampled={n: n for n in range(33)},
)


@dataclass
class Step:
    registers: tuple[int, ...]
    stack: bytes
    # Leaf first, as a profile has them, up to the traced function's caller.
    frames: list[int]

    def follow_records(self) -> list[int]:
        """The call chain that AArch64's kernel finds, without signatures."""
        record, _, sp, pc = self.registers[29:33]
        chain = [pc]
        while 0 <= record - sp <= len(self.stack) - 16:
            record, address = struct.unpack_from("<2Q", self.stack, record - sp)
            chain.append(address % 2**48)
        return chain


@dataclass
class Trace:
    architecture: Architecture
    steps: list[Step]
    mappings: list[tuple[int, int, str, int]]  # Start, size, file and offset of the code.

    def start_recording(self, event: Event) -> Recording:
        recording = Recording([event], arch=self.architecture.name)
        recording.comm(0, PID, "steps")
        for mapping in self.mappings:
            recording.mmap(0, PID, *mapping)
        return recording

    def recording(self, copy_size: int = 16384) -> Recording:
        """As `perf record --call-graph dwarf` would have it. The times count the steps from 1."""
        sampled = self.architecture.sampled
        mask = sum(1 << number for number in sampled)
        recording = self.start_recording(
            Event(fields=f"{USUAL} regs_user stack_user", registers=mask)
        )
        words = recording.words
        for number, step in enumerate(self.steps, 1):
            copy = step.stack[:copy_size]
            recording.sample(
                number,
                PID,
                step.frames,
                mode=USER,
                chain=[],
                regs_user=words(2, *(step.registers[sampled[n]] for n in sorted(sampled))),
                stack_user=words(copy_size) + copy.ljust(copy_size, b"\0") + words(len(copy)),
            )
        return recording

    def frame_pointer_recording(self) -> Recording:
        """As `perf record --call-graph fp` would have it on AArch64."""
        recording = self.start_recording(Event(fields=f"{USUAL} regs_user", registers=1 << 30))
        for number, step in enumerate(self.steps, 1):
            link = recording.words(2, step.registers[30])
            recording.sample(number, PID, step.follow_records(), regs_user=link)
        return recording


class Stub:
    """qemu's end of the protocol, and its memory, where the program's is at the same addresses."""

    def __init__(self, test: e2e.TestCase, architecture: Architecture, program: Path) -> None:
        qemu, path = f"qemu-{architecture.name}", test.dir / f"{program.name}.socket"
        test.require(qemu)
        path.unlink(missing_ok=True)
        process = test.start(f"exec {qemu} -L {architecture.root} -g {path.name} {program}")
        self.socket = socket.socket(socket.AF_UNIX)
        test.addCleanup(self.socket.close)
        while self.socket.connect_ex(str(path)) != 0:
            test.assertIsNone(process.poll(), "qemu has ended")
            time.sleep(0.01)
        self.socket.settimeout(e2e.TIMEOUT_SECONDS)
        self.proc = Path(f"/proc/{process.pid}")
        self.memory = (self.proc / "mem").open("rb", buffering=0)
        test.addCleanup(self.memory.close)
        self.register_count = architecture.pc + 1

    def ask(self, request: str) -> str:
        self.socket.sendall(f"${request}#{sum(request.encode()) % 256:02x}".encode())
        reply = b""
        while reply[-3:-2] != b"#":
            if not (more := self.socket.recv(65536)):
                raise EOFError(f"qemu did not answer {request}")
            reply += more
        self.socket.sendall(b"+")
        return reply[reply.index(b"$") + 1 : -3].decode()

    def registers(self) -> tuple[int, ...]:
        return struct.unpack_from(f"<{self.register_count}Q", bytes.fromhex(self.ask("g")))

    def read(self, address: int, size: int) -> bytes:
        self.memory.seek(address)
        return self.memory.read(size)

    def word(self, address: int, size: int = 8) -> int:
        return int.from_bytes(self.read(address, size), "little")

    def mappings(self) -> list[tuple[int, int, str, int]]:
        lines = re.findall(r"(\w+)-(\w+) \S+ (\w+) \S+ \d+ *(.*)", (self.proc / "maps").read_text())
        return [
            (int(start, 16), int(end, 16) - int(start, 16), name or "//anon", int(offset, 16))
            for start, end, offset, name in lines
        ]


class Tracer:
    def __init__(self, stub: Stub, architecture: Architecture, handler: int) -> None:
        self.stub, self.architecture, self.handler = stub, architecture, handler
        self.registers = stub.registers()
        self.stack_limit = self.registers[architecture.sp] + 64  # Past the outermost frame.
        # Outermost first: where each caller resumes, and its address in a profile.
        self.callers: list[tuple[int, int]] = []
        self.trampoline = 0  # To which the last signal handler returns.

    @property
    def pc(self) -> int:
        return self.registers[self.architecture.pc]

    @property
    def sp(self) -> int:
        return self.registers[self.architecture.sp]

    def return_address(self) -> int:
        """At a function's first instruction."""
        link = self.architecture.link
        return self.stub.word(self.sp) if link is None else self.registers[link]

    def resume(self, request: str) -> int:
        """Gives the signal that stopped the program."""
        reply = self.stub.ask(request)
        assert reply.startswith("T"), reply
        self.registers = self.stub.registers()
        return int(reply[1:3], 16)

    def run_to(self, address: int, request: str) -> None:
        self.stub.ask(f"Z0,{address:x},1")
        self.resume(request)
        self.stub.ask(f"z0,{address:x},1")

    def follow(self, function: int) -> list[Step]:
        self.run_to(function, "c")
        self.callers.append((self.return_address(), self.return_address() - 1))
        steps = []
        while self.callers:
            frames = [self.pc, *(frame for _, frame in reversed(self.callers))]
            stack = self.stub.read(self.sp, self.stack_limit - self.sp)
            steps.append(Step(self.registers, stack, frames))
            self.step()
        return steps

    def step(self) -> None:
        pc, sp = self.pc, self.sp
        signal = self.resume("s")
        if signal != TRAP:
            self.enter_handler(signal)
        elif self.has_called(pc, sp):
            self.callers.append((self.return_address(), self.return_address() - 1))
        elif self.pc == self.callers[-1][0] or self.has_left_trampoline(pc):
            self.callers.pop()

    def has_left_trampoline(self, pc: int) -> bool:
        """A step over a system call also runs the instruction after it."""
        return 0 <= pc - self.trampoline < 8 and not 0 <= self.pc - self.trampoline < 8

    def has_called(self, pc: int, sp: int) -> bool:
        if self.architecture.link is None:
            is_push = self.sp == sp - 8 and 0 < self.return_address() - pc <= 8
            return is_push and self.pc != self.return_address()
        instruction = self.stub.word(pc, 4)
        return instruction >> 26 == 0x25 or instruction & 0xFFFFFC1F == 0xD63F0000  # bl, blr

    def enter_handler(self, signal: int) -> None:
        self.callers.append((self.pc, self.pc))
        self.run_to(self.handler, f"C{signal:02x}")
        self.trampoline = self.return_address()
        self.callers.append((self.trampoline, self.trampoline))


def trace(test: e2e.TestCase, architecture: Architecture, program: Path) -> Trace:
    """The steps of the program's function `traced`. Its signals must go to `handler`."""
    stub = Stub(test, architecture, program)
    base = min(start for start, _, name, _ in stub.mappings() if name == str(program))
    is_relative = program.read_bytes()[16] == 3  # ET_DYN
    symbols = re.findall(r"(\w+) T (\w+)\n", test.output(f"{architecture.tools}nm {program}"))
    functions = {name: int(address, 16) + base * is_relative for address, name in symbols}
    steps = Tracer(stub, architecture, functions["handler"]).follow(functions["traced"])
    frames = {frame for step in steps for frame in step.frames}
    code = [m for m in stub.mappings() if any(0 <= frame - m[0] < m[1] for frame in frames)]
    return Trace(architecture, steps, code)
