"""A chunk of the Flight Recorder, with only the types that its events need."""

import struct

_TYPES = {
    "long": "",
    "int": "",
    "java.lang.String": "",
    "jdk.types.Symbol": "string:java.lang.String",
    "java.lang.Class": "name:*jdk.types.Symbol",
    "jdk.types.Method": "type:*java.lang.Class name:*jdk.types.Symbol",
    "jdk.types.StackFrame": "method:*jdk.types.Method lineNumber:int",
    "jdk.types.StackTrace": "frames:+jdk.types.StackFrame",
    "java.lang.Thread": "javaName:java.lang.String osThreadId:long",
    "jdk.ExecutionSample": "startTime:long sampledThread:*java.lang.Thread "
    "stackTrace:*jdk.types.StackTrace",
    "jdk.ObjectAllocationSample": "startTime:long eventThread:*java.lang.Thread "
    "stackTrace:*jdk.types.StackTrace objectClass:*java.lang.Class weight:long",
}
_IDS = {name: 10 + index for index, name in enumerate(_TYPES)}
_HEADER_SIZE = 68


def _pack(*values: int | str | bytes) -> bytes:
    """Numbers take four bytes each, since writers may pad them."""

    def one(value: int | str | bytes) -> bytes:
        if isinstance(value, int):
            return bytes((value >> 7 * n & 127) | (n < 3) << 7 for n in range(4))
        return value if isinstance(value, bytes) else b"\3" + _pack(len(value), value.encode())

    return b"".join(map(one, values))


def _record(*values: int | str | bytes) -> bytes:
    return _pack(4 + len(_pack(*values)), *values)


def _metadata() -> bytes:
    strings: dict[str, int] = {}

    def element(tag: str, attributes: dict[str, str], children: list[bytes]) -> bytes:
        texts = [tag, *(text for pair in attributes.items() for text in pair)]
        name, *pairs = (strings.setdefault(text, len(strings)) for text in texts)
        return _pack(name, len(attributes), *pairs, len(children), *children)

    def field(text: str) -> bytes:
        name, kind = text.split(":")
        marks = {"*": {"constantPool": "true"}, "+": {"dimension": "1"}}.get(kind[0], {})
        return element("field", {"name": name, "class": str(_IDS[kind.lstrip("*+")]), **marks}, [])

    classes = [
        element("class", {"id": str(_IDS[name]), "name": name}, list(map(field, fields.split())))
        for name, fields in _TYPES.items()
    ]
    root = element("root", {}, [element("metadata", {}, classes)])
    return _record(0, 0, 0, 1, len(strings), *strings, root)


def chunk(leaf: str = "pay") -> bytes:
    """Three samples and 4,096 bytes in shop.Cart.main:12 > shop.Cart.LEAF:30, on thread 77."""
    pools = {
        "jdk.types.Symbol": _pack(3, 1, "shop/Cart", 2, "main", 3, leaf),
        "java.lang.Class": _pack(1, 1, 1),
        "jdk.types.Method": _pack(2, 1, 1, 2, 2, 1, 3),
        "jdk.types.StackTrace": _pack(1, 1, 2, 2, 30, 1, 12),
        "java.lang.Thread": _pack(1, 1, "worker", 77),
    }
    events = b"".join(_record(_IDS["jdk.ExecutionSample"], time, 1, 1) for time in (1, 2, 3))
    events += _record(_IDS["jdk.ObjectAllocationSample"], 4, 1, 1, 1, 4096)
    constants = _record(
        1, 0, 0, 0, b"\0", len(pools), *(_pack(_IDS[n], p) for n, p in pools.items())
    )
    body = events + constants + _metadata()
    places = (_HEADER_SIZE + len(part) for part in (body, events, events + constants))
    return b"FLR\0" + struct.pack(">HH7QI", 2, 1, *places, 10**18, 10**9, 0, 1000, 1) + body


def seeds() -> list[bytes]:
    return [chunk(), chunk() + chunk("ship")]
