"""The formats on protobuf: OpenTelemetry's and quipper's."""

import json
from typing import Any


def message(**fields: Any) -> bytes:
    """Fields are named f1, f2 and so on. A list is a repeated field."""

    def varint(n: int) -> bytes:
        return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + varint(n >> 7)

    def one(number: int, value: int | bytes) -> bytes:
        if isinstance(value, int):
            return varint(number << 3) + varint(value)
        return varint(number << 3 | 2) + varint(len(value)) + value

    return b"".join(
        one(int(name[1:]), value)
        for name, values in fields.items()
        for value in (values if isinstance(values, list) else [values])
    )


def otlp() -> list[bytes]:
    pair = message(f1=b"service.name", f2=message(f1=b"shop"))
    tables = message(
        f1=[b"", message(f2=4096, f4=1, f5=b"\1")],
        f2=[b"", message(f1=1, f2=16, f3=message(f1=1, f2=7))],
        f3=[b"", message(f1=1)],
        f4=[b"", message(f1=bytes(16), f2=bytes(8))],
        f5=[b"", b"f", b"thread.id"],
        f6=[b"", message(f1=2, f2=message(f3=9))],
        f7=[b"", message(f1=b"\1\1")],
    )
    binary = []
    for sample in message(f1=1, f2=b"\1", f3=1, f4=b"\5", f5=bytes(8)), message(f1=1, f2=b"\5"):
        profile = message(f1=message(f1=1, f2=1), f2=sample, f6=1)
        binary.append(message(f1=message(f1=message(f1=pair), f2=message(f2=profile)), f2=tables))
    samples = [{"stackIndex": 1, "attributeIndices": [1], "timestampsUnixNano": ["5"]}]
    text = {
        "resourceProfiles": [{"scopeProfiles": [{"profiles": [{"samples": samples}]}]}],
        "dictionary": {
            "mappingTable": [{}, {"memoryLimit": "99", "filenameStrindex": 1}],
            "locationTable": [{}, {"mappingIndex": 1, "lines": [{"functionIndex": 1}]}],
            "functionTable": [{}, {"nameStrindex": 1}],
            "stringTable": ["", "f"],
            "attributeTable": [{}, {"keyStrindex": 1, "value": {"boolValue": True}}],
            "stackTable": [{}, {"locationIndices": [1]}],
        },
    }
    return [*binary, len(binary[0]).to_bytes(4) + binary[0], json.dumps(text).encode()]


def quipper() -> list[bytes]:
    """Process 10 runs /x/app, and has two samples of 1,000 at its offset 0x10, called from 0x20."""
    ip_tid_time_chain_period = 0x127
    attr = message(f1=1, f2=112, f3=0, f4=1000, f6=ip_tid_time_chain_period, f25=1)
    info = message(f1=10, f2=10, f3=1)
    sample = message(f1=0x1010, f2=10, f3=10, f4=5, f8=1000, f11=[2**64 - 512, 0x1010, 0x1021])
    events = [
        message(f1=message(f1=3), f4=message(f1=10, f2=10, f3=b"app", f6=info)),
        message(
            f1=message(f1=1, f2=2),
            f2=message(f1=10, f2=10, f3=0x1000, f4=0x1000, f6=b"/x/app", f8=info),
        ),
        *[message(f1=message(f1=9, f2=2), f3=sample)] * 2,
        message(f1=message(f1=4), f9=message(f1=10, f2=1, f3=10, f4=1, f5=9, f11=message(f3=9))),
    ]
    words = [message(f1=word) for word in (b"perf", b"record", b"--", b"app", b"secret")]
    return [
        message(
            f1=message(f1=attr, f2=7),
            f2=events,
            f7=message(f1=2, f3=bytes(range(1, 21)), f4=b"/x/app"),
            f10=message(f2=b"cpu-clock"),
            f13=message(f1=message(f1=b"host"), f7=words),
        )
    ]
