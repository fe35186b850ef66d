"""A small writer of perf.data, for what the test machines cannot record."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field

FIELDS = [
    "ip",
    "tid",
    "time",
    "addr",
    "read",
    "callchain",
    "id",
    "cpu",
    "period",
    "stream_id",
    "raw",
    "branch_stack",
    "regs_user",
    "stack_user",
    "weight",
    "data_src",
    "identifier",
    "transaction",
    "regs_intr",
    "phys_addr",
    "aux",
    "cgroup",
    "data_page_size",
    "code_page_size",
    "weight_struct",
]
FLAG_BITS = {
    "inherit": 1,
    "exclude_kernel": 5,
    "freq": 10,
    "sample_id_all": 18,
    "clockid": 25,
    "switches": 26,
    "backward": 27,
    "defer": 38,
}
USUAL = "identifier ip tid time period callchain"

KERNEL, USER, HYPERVISOR, GUEST_KERNEL, GUEST_USER = 1, 2, 3, 4, 5
IN_KERNEL, IN_USER, DEFERRED = 2**64 - 128, 2**64 - 512, 2**64 - 640
READ_TIMES, READ_ID, READ_GROUP, READ_LOST = 3, 4, 8, 16
BRANCH_ANY, BRANCH_CALL_STACK, BRANCH_INDEX, BRANCH_COUNTERS = 1 << 3, 1 << 11, 1 << 17, 1 << 19
NO_PID = 2**32 - 1


@dataclass
class Event:
    name: str = "cpu-clock"
    type: int = 1
    config: int = 0
    fields: str = USUAL
    period: int = 1000
    flags: str = "sample_id_all"
    read_format: int = 0
    branches: int = 0
    registers: int = 0
    id: int = 0  # Given by the recording.

    def has(self, name: str) -> bool:
        return name in self.fields.split()


def padded(text: str | bytes) -> bytes:
    data = text.encode() if isinstance(text, str) else text
    return data + bytes(8 - len(data) % 8)


@dataclass
class Recording:
    events: list[Event] = field(default_factory=lambda: [Event()])
    order: str = "<"
    attr_size: int = 128
    arch: str = "x86_64"
    records: list[bytes] = field(default_factory=list)
    features: dict[int, bytes] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for number, event in enumerate(self.events):
            event.id = 100 + number

    def pack(self, layout: str, *values: object) -> bytes:
        return struct.pack(self.order + layout, *values)

    def words(self, *values: int) -> bytes:
        return self.pack(f"{len(values)}Q", *values)

    def text(self, text: str) -> bytes:
        return self.pack("I", len(padded(text))) + padded(text)

    # Records.

    def record(self, kind: int, body: bytes, misc: int = 0) -> bytes:
        return self.pack("IHH", kind, misc, 8 + len(body)) + body

    def add(self, kind: int, body: bytes = b"", misc: int = 0, payload: bytes = b"") -> None:
        self.records.append(self.record(kind, body, misc) + payload)

    def side(self, kind: int, body: bytes, time: int, pid: int = 0, misc: int = 0) -> None:
        """A record of the kernel's, which ends in some of the first event's fields."""
        event = self.events[0]
        tail = {
            "tid": self.pack("II", pid, pid),
            "time": self.words(time),
            "id": self.words(event.id),
            "stream_id": self.words(event.id),
            "cpu": bytes(8),
            "identifier": self.words(event.id),
        }
        if "sample_id_all" in event.flags:
            body += b"".join(value for name, value in tail.items() if event.has(name))
        self.add(kind, body, misc)

    def comm(
        self, time: int, pid: int, name: str | bytes, tid: int = 0, is_exec: bool = False
    ) -> None:
        self.side(3, self.pack("II", pid, tid or pid) + padded(name), time, pid, is_exec << 13)

    def fork(self, time: int, pid: int, parent: int, tid: int = 0, synthetic: bool = False) -> None:
        self.side(
            7, self.pack("IIIIQ", pid, parent, tid or pid, parent, time), time, pid, synthetic << 13
        )

    def exit(self, time: int, pid: int) -> None:
        self.side(4, self.pack("IIIIQ", pid, 1, pid, 1, time), time, pid)

    def mmap(
        self,
        time: int,
        pid: int,
        start: int,
        size: int,
        name: str,
        offset: int = 0,
        inode: int = 0,
        build_id: bytes = b"",
        is_data: bool = False,
        device: int = 1,
    ) -> None:
        identity = (
            self.pack("B3x20s", len(build_id), build_id)
            if build_id
            else self.pack("IIQQ", 8, device, inode, 0)
        )
        body = self.pack("II", pid, pid) + self.words(start, size, offset) + identity
        body += self.pack("II", 3 if is_data else 5, 2) + padded(name)
        misc = (KERNEL if pid == NO_PID else USER) | is_data << 13 | bool(build_id) << 14
        self.side(10, body, time, pid, misc)

    def kernel(self, start: int, size: int = 0x100000) -> None:
        self.mmap(0, NO_PID, start, size, "[kernel.kallsyms]_text", offset=start)

    def round(self) -> None:
        self.add(68)

    def sample(
        self,
        time: int,
        pid: int,
        stack: Sequence[int],
        event: int = 0,
        mode: int = USER,
        tid: int = 0,
        period: int = 1000,
        chain: Sequence[int] | None = None,
        **values: int | bytes,
    ) -> None:
        """`stack` is leaf first. `values` has other fields: a word, or a longer one's bytes."""
        its = self.events[event]
        chain = [IN_KERNEL if mode == KERNEL else IN_USER, *stack] if chain is None else chain
        known = {
            "identifier": its.id,
            "id": its.id,
            "ip": stack[0],
            "time": time,
            "period": period,
            "tid": self.pack("II", pid, tid or pid),
            "callchain": self.words(len(chain), *chain),
            "raw": self.pack("I4x", 4),
            **values,
        }
        known["cpu"] = self.pack("I4x", values.get("cpu", 0))
        in_order = (
            "identifier ip tid time addr id stream_id cpu period read callchain raw "
            "branch_stack regs_user "
            "stack_user weight weight_struct data_src transaction regs_intr phys_addr cgroup "
            "data_page_size code_page_size aux"
        )
        parts = (known.get(name, 0) for name in in_order.split() if its.has(name))
        self.add(
            9,
            b"".join(part if isinstance(part, bytes) else self.words(part) for part in parts),
            mode,
        )

    def build_id(self, path: str, value: bytes, says_size: bool = True, mode: int = USER) -> None:
        body = self.pack("i20sB3x", -1, value, len(value) * says_size) + padded(path)
        self.features[2] = self.features.get(2, b"") + self.record(0, body, mode | says_size << 15)

    def compress(self, kind: int = 81, piece: int = 100) -> None:
        """Puts the records into one zstd frame of stored blocks, cut without regard to them."""
        data, self.records = b"".join(self.records), []
        start = b"\x28\xb5\x2f\xfd\x00\x58"
        for at in range(0, len(data), piece):
            part = data[at : at + piece]
            part, start = start + (len(part) << 3).to_bytes(3, "little") + part, b""
            self.add(
                kind, part if kind == 81 else self.words(len(part)) + part + bytes(-len(part) % 8)
            )
        self.features[27] = self.pack("5I", 0, 1, 1, 1, 1 << 20)

    # Containers.

    def attr(self, event: Event) -> bytes:
        bits = [FLAG_BITS[flag] for flag in event.flags.split()]
        flags = sum(1 << (bit if self.order == "<" else 63 - bit) for bit in bits)
        fields = sum(1 << FIELDS.index(name) for name in event.fields.split())
        attr = self.pack("II", event.type, self.attr_size)
        attr += self.words(event.config, event.period, fields, event.read_format, flags, 0, 0, 0)
        attr += self.words(event.branches, event.registers) + self.pack(
            "IiQ", 0, "clockid" in event.flags, event.registers
        )
        return attr.ljust(self.attr_size, b"\0")[: self.attr_size]

    def all_features(self) -> list[tuple[int, bytes]]:
        names = self.pack("II", len(self.events), self.attr_size)
        for event in self.events:
            names += (
                self.attr(event) + self.pack("I", 1) + self.text(event.name) + self.words(event.id)
            )
        usual = {
            3: self.text("elsewhere"),
            4: self.text("6.1.0"),
            6: self.text(self.arch),
            7: self.pack("II", 8, 8),
            12: names,
        }
        return sorted((usual | self.features).items())

    def magic(self) -> bytes:
        return b"PERFILE2" if self.order == "<" else b"2ELIFREP"

    def file(self) -> bytes:
        ids = self.words(*(event.id for event in self.events))
        attrs = b"".join(
            self.attr(event) + self.words(104 + 8 * n, 8) for n, event in enumerate(self.events)
        )
        data, features = b"".join(self.records), self.all_features()
        data_at = 104 + len(ids) + len(attrs)
        header = self.magic() + self.words(
            104, self.attr_size + 16, 104 + len(ids), len(attrs), data_at, len(data), 0, 0
        )
        header += self.words(sum(1 << number for number, _ in features), 0, 0, 0)
        at, table = data_at + len(data) + 16 * len(features), b""
        for _, content in features:
            table += self.words(at, len(content))
            at += len(content)
        return header + ids + attrs + data + table + b"".join(content for _, content in features)

    def pipe(self) -> bytes:
        start = [self.record(64, self.attr(event) + self.words(event.id)) for event in self.events]
        start += [
            self.record(80, self.words(number) + content) for number, content in self.all_features()
        ]
        return self.magic() + self.words(16) + b"".join(start + self.records)
