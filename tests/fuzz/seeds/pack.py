"""Several files as one input, as tests/fuzz/files.h takes it apart."""

Seeds = dict[str, list[bytes]]  # By target.


def pack(first: bytes, files: dict[str, bytes]) -> bytes:
    return first + b"".join(f"\n==> {name} <==\n".encode() + data for name, data in files.items())
