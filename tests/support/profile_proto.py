"""Reads and writes profile.proto for tests, sharing no code with the library that it checks.

    profile = profile_proto.parse(data)
    profile.stacks()                    # {"main;f": 3, "main;0x4010": 1}, root first
    profile.flat("cpu")["f"], profile.share("f"), profile.by_label("comm")

    data = profile_proto.serialize(profile_proto.from_stacks({"main;f": 3}))

Ids and string indices are resolved on reading and made anew on writing. A method's `sample_type` is
a type's name; without one, it is the type that a viewer opens.
"""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class ValueType(NamedTuple):
    type: str = ""
    unit: str = ""


class Label(NamedTuple):
    key: str
    value: str | int
    unit: str = ""


class Mapping(NamedTuple):
    start: int = 0
    limit: int = 0
    offset: int = 0
    file: str = ""
    build_id: str = ""
    has_functions: bool = False
    has_filenames: bool = False
    has_line_numbers: bool = False
    has_inline_frames: bool = False


class Function(NamedTuple):
    name: str = ""
    system_name: str = ""
    file: str = ""
    start_line: int = 0


class Line(NamedTuple):
    function: Function
    line: int = 0
    column: int = 0


class Location(NamedTuple):
    mapping: Mapping | None = None
    address: int = 0
    lines: tuple[Line, ...] = ()  # Innermost first.
    is_folded: bool = False

    @property
    def names(self) -> list[str]:
        """Innermost first. The address in hex, if it has no name."""
        return [line.function.name for line in self.lines] or [hex(self.address)]


@dataclass
class Sample:
    locations: list[Location]  # Leaf first.
    values: list[int]
    labels: list[Label] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        """Leaf first, with inlined frames."""
        return [name for location in self.locations for name in location.names]

    def label(self, key: str) -> str | int | None:
        return next((label.value for label in self.labels if label.key == key), None)


@dataclass
class Profile:
    sample_types: list[ValueType] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    # Writing adds those that the samples use and these lists lack.
    mappings: list[Mapping] = field(default_factory=list)
    locations: list[Location] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    drop_frames: str = ""
    keep_frames: str = ""
    time_nanos: int = 0
    duration_nanos: int = 0
    period_type: ValueType = ValueType()
    period: int = 0
    comments: list[str] = field(default_factory=list)
    default_sample_type: str = ""
    doc_url: str = ""

    def weighted(self, sample_type: str = "") -> Iterator[tuple[Sample, int]]:
        """Each sample whose value is not zero, with that value."""
        name = sample_type or self.default_sample_type
        column = [kind.type for kind in self.sample_types].index(name) if name else -1
        return ((sample, sample.values[column]) for sample in self.samples if sample.values[column])

    def total(self, sample_type: str = "") -> int:
        return sum(value for _, value in self.weighted(sample_type))

    def stacks(self, sample_type: str = "") -> Counter[str]:
        return _sums((";".join(s.names[::-1]), value) for s, value in self.weighted(sample_type))

    def flat(self, sample_type: str = "") -> Counter[str]:
        return _sums((n, value) for s, value in self.weighted(sample_type) for n in s.names[:1])

    def cum(self, sample_type: str = "") -> Counter[str]:
        return _sums((n, value) for s, value in self.weighted(sample_type) for n in set(s.names))

    def share(self, name: str, sample_type: str = "") -> float:
        """The part of the total that has this function anywhere in its stack."""
        return self.cum(sample_type)[name] / self.total(sample_type)

    def by_label(self, key: str, sample_type: str = "") -> Counter[str | int | None]:
        return _sums((sample.label(key), value) for sample, value in self.weighted(sample_type))


def _sums(pairs: Iterable[tuple[Any, int]]) -> Counter[Any]:
    sums: Counter[Any] = Counter()
    for key, value in pairs:
        sums[key] += value
    return sums


def from_stacks(
    stacks: dict[str, int] | dict[str, list[int]],
    sample_types: Sequence[str] = ("samples/count",),
    labels: Sequence[Label] = (),
) -> Profile:
    """From {"main;f|g;0x4010": values}, where g is inlined into f and 0x4010 has no name."""

    def location(text: str) -> Location:
        if text.startswith("0x"):
            return Location(address=int(text, 16))
        return Location(lines=tuple(Line(Function(name, name)) for name in text.split("|")[::-1]))

    profile = Profile([ValueType(*kind.split("/")) for kind in sample_types])
    for stack, values in stacks.items():
        locations = [location(text) for text in stack.split(";")[::-1] if text]
        row = values if isinstance(values, list) else [values]
        profile.samples.append(Sample(locations, row, list(labels)))
    return profile


# Reading.


def _read_varint(data: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while True:
        byte = data[at]
        value |= (byte & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if byte < 0x80:
            return value, at


def _signed(value: int) -> int:
    return value - (value >> 63 << 64)


class _Message:
    """The fields of one message, by number."""

    def __init__(self, data: bytes) -> None:
        self.fields: defaultdict[int, list[Any]] = defaultdict(list)
        at = 0
        while at < len(data):
            key, at = _read_varint(data, at)
            value, at = _read_varint(data, at)
            if key & 7 == 0:
                self.fields[key >> 3].append(value)
            elif key & 7 == 2 and at + value <= len(data):
                self.fields[key >> 3].append(data[at : at + value])
                at += value
            else:
                raise ValueError(f"not a profile.proto: a bad field before byte {at}")

    def __getitem__(self, number: int) -> int:
        return int(self.fields[number][-1]) if self.fields[number] else 0

    def numbers(self, number: int) -> Iterator[int]:
        for item in self.fields[number]:
            if isinstance(item, int):
                yield item
                continue
            at = 0
            while at < len(item):
                value, at = _read_varint(item, at)
                yield value

    def messages(self, number: int) -> list["_Message"]:
        return [_Message(data) for data in self.fields[number]]

    def by_id(self, number: int) -> dict[int, "_Message"]:
        items = {item[1]: item for item in self.messages(number)}
        if 0 in items or len(items) != len(self.fields[number]):
            raise ValueError(f"an id in field {number} is zero or repeated")
        return items


def parse(data: bytes) -> Profile:
    """Reads a profile, gzipped or not. Raises on a bad id, string or number of values."""
    top = _Message(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)
    text: list[str] = [string.decode() for string in top.fields[6]]
    if text[:1] != [""]:
        raise ValueError("the string table does not start with the empty string")
    mappings = {
        key: Mapping(m[2], m[3], m[4], text[m[5]], text[m[6]], *(m[n] != 0 for n in range(7, 11)))
        for key, m in top.by_id(3).items()
    }
    functions = {
        key: Function(text[f[2]], text[f[3]], text[f[4]], _signed(f[5]))
        for key, f in top.by_id(5).items()
    }

    def location(m: _Message) -> Location:
        lines = (Line(functions[n[1]], _signed(n[2]), _signed(n[3])) for n in m.messages(4))
        return Location(mappings[m[2]] if m[2] else None, m[3], tuple(lines), m[5] != 0)

    locations = {key: location(m) for key, m in top.by_id(4).items()}

    def sample(m: _Message) -> Sample:
        values = [_signed(value) for value in m.numbers(2)]
        if len(values) != len(top.fields[1]):
            raise ValueError("a sample does not have one value for each sample type")
        labels = [Label(text[n[1]], text[n[2]] or _signed(n[3]), text[n[4]]) for n in m.messages(3)]
        return Sample([locations[key] for key in m.numbers(1)], values, labels)

    period_type = _Message(b"".join(top.fields[11]))
    return Profile(
        sample_types=[ValueType(text[m[1]], text[m[2]]) for m in top.messages(1)],
        samples=[sample(m) for m in top.messages(2)],
        mappings=list(mappings.values()),
        locations=list(locations.values()),
        functions=list(functions.values()),
        drop_frames=text[top[7]],
        keep_frames=text[top[8]],
        time_nanos=_signed(top[9]),
        duration_nanos=_signed(top[10]),
        period_type=ValueType(text[period_type[1]], text[period_type[2]]),
        period=_signed(top[12]),
        comments=[text[index] for index in top.numbers(13)],
        default_sample_type=text[top[14]],
        doc_url=text[top[15]],
    )


# Writing.


def _varint(value: int) -> bytes:
    value &= (1 << 64) - 1
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)


def _numbered(items: Iterable[Any], first: int = 1) -> dict[Any, int]:
    return {item: index for index, item in enumerate(dict.fromkeys(items), first)}


class _Encoder:
    def __init__(self) -> None:
        self.strings = {"": 0}

    def message(self, *fields: Any) -> bytes:
        """Encodes the arguments as fields 1, 2 and so on."""
        return b"".join(self.field(number, value) for number, value in enumerate(fields, 1))

    def field(self, number: int, value: Any) -> bytes:
        """A list is a repeated field, a tuple a message, and text an index into the strings."""
        if isinstance(value, list):
            return b"".join(self.field(number, item) for item in value)
        if isinstance(value, tuple):
            value = self.message(*value)
        if isinstance(value, str):
            value = self.strings.setdefault(value, len(self.strings))
        if isinstance(value, bytes):
            return _varint(number << 3 | 2) + _varint(len(value)) + value
        return _varint(number << 3) + _varint(value)


def serialize(profile: Profile, compress: bool = True) -> bytes:
    locations = _numbered(profile.locations + [at for s in profile.samples for at in s.locations])
    mappings = _numbered(profile.mappings + [at.mapping for at in locations if at.mapping])
    functions = _numbered(profile.functions + [n.function for at in locations for n in at.lines])

    def label(key: str, value: str | int, unit: str) -> tuple[Any, ...]:
        return (key, value) if isinstance(value, str) else (key, "", value, unit)

    def sample(s: Sample) -> tuple[Any, ...]:
        return [locations[at] for at in s.locations], s.values, [label(*n) for n in s.labels]

    def location(at: Location) -> tuple[Any, ...]:
        lines = [(functions[n.function], n.line, n.column) for n in at.lines]
        return locations[at], mappings.get(at.mapping, 0), at.address, lines, at.is_folded

    encoder = _Encoder()
    data = encoder.message(
        profile.sample_types,
        [sample(s) for s in profile.samples],
        [(key, *mapping) for mapping, key in mappings.items()],
        [location(at) for at in locations],
        [(key, *function) for function, key in functions.items()],
        [],  # The strings follow, once all are known.
        profile.drop_frames,
        profile.keep_frames,
        profile.time_nanos,
        profile.duration_nanos,
        profile.period_type,
        profile.period,
        profile.comments,
        profile.default_sample_type,
        profile.doc_url,
    )
    data += encoder.field(6, [string.encode() for string in encoder.strings])
    return gzip.compress(data, mtime=0) if compress else data
