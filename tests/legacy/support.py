"""Writes and converts legacy profiles."""

import struct
from collections.abc import Iterable, Sequence

from tests.support import e2e, profile_proto

HEAP_TYPES = ["alloc_objects", "alloc_space", "inuse_objects", "inuse_space"]
LAYOUTS = ["<Q", ">Q", "<I", ">I"]

MAP = """\
00400000-00401000 r--p 00000000 fe:00 11  /none/app
00401000-00500000 r-xp 00001000 fe:00 11  /none/app
70000000-70100000 r-xp 00026000 fe:00 12  /none/libc.so.6
71000000-71100000 r-xp 00007000 fe:00 13  /none/libjemalloc.so.2
"""


def words(values: Iterable[int], layout: str = "<Q") -> bytes:
    return b"".join(struct.pack(layout, value) for value in values)


def cpu(
    records: Iterable[tuple[int, Sequence[int]]],
    text: str | None = MAP,
    period: int = 10000,
    layout: str = "<Q",
    java: bool = False,
) -> bytes:
    """A binary profile of (count, stack) records. Without `text` it has no end marker either."""
    body = [word for count, stack in records for word in (count, len(stack), *stack)]
    end = b"" if text is None else words([0, 1, 0], layout) + text.encode()
    return words([0, 3, java, period, 0, *body], layout) + end


def types(profile: profile_proto.Profile) -> list[str]:
    return [kind.type for kind in profile.sample_types]


def totals(profile: profile_proto.Profile) -> list[int]:
    return [profile.total(name) for name in types(profile)]


class TestCase(e2e.TestCase):
    def convert_noisy(
        self, content: str | bytes, flags: str = "", name: str = "in"
    ) -> tuple[profile_proto.Profile, str]:
        """The profile, with only the file's own names, and the messages."""
        self.write(name, content)
        result = self.check(f"legacy2pb --symbolize=none {flags} {name}")
        return profile_proto.parse(result.stdout), result.stderr

    def convert(
        self, content: str | bytes, flags: str = "", name: str = "in"
    ) -> profile_proto.Profile:
        """The same for a file that must give no warning."""
        return self.convert_noisy(content, f"--strict {flags}", name)[0]
