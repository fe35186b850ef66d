"""Records the benchmarks' workloads with perf, and lengthens recordings."""

import shutil
import struct
import subprocess
from array import array
from pathlib import Path

_COMPILE = (
    "while :; do g++ -O2 -g -c service.cc -o /dev/null; done &"
    "while :; do clang++-19 -O2 -c service.cc -o /dev/null; done"
)
# perf's options, the seconds, and the workload.
_RECIPES = {
    "build": ("-a -g -F 20000", 35, _COMPILE),
    "service": ("-g -F 25000", 30, "./service & ./service"),
    "dwarf": ("--call-graph dwarf -F 2500 -m 2048", 12, "./service-bare & ./service-bare"),
}
_PROGRAMS = {"service": "-fno-omit-frame-pointer", "service-bare": "-fomit-frame-pointer"}
_EXIT, _THROTTLE, _SAMPLE, _FINISHED_ROUND = 4, 5, 9, 68
_IP_AND_TID, _TIME, _IDENTIFIER = 3, 4, 1 << 16


def record(name: str, folder: Path, output: Path) -> None:
    """The recorded programs are built in `folder`, and must stay there."""
    shutil.copy(Path(__file__).with_name("service.cc"), folder)
    for program, option in _PROGRAMS.items():
        if not (folder / program).exists():
            command = ["g++", "-O2", "-g", option, "service.cc", "-o", program]
            subprocess.run(command, cwd=folder, check=True)
    options, seconds, workload = _RECIPES[name]
    command = ["perf", "record", *options.split(), "-o", str(output), "--"]
    command += ["timeout", str(seconds), "sh", "-c", workload]
    ended = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if ended.returncode != 124:  # timeout's.
        raise SystemExit(f"perf record failed:\n{ended.stderr}")


def lengthen(recording: Path, times: int, output: Path) -> None:
    """Writes the recording as if its samples had come `times` times, one span after the other."""
    data = bytearray(recording.read_bytes())
    attrs_at, _, data_at, data_size = struct.unpack_from("=4Q", data, 24)
    (fields,) = struct.unpack_from("=Q", data, attrs_at + 24)
    if not fields & _TIME:
        raise SystemExit(f"{recording}: its samples have no times")
    time_word = 1 + (fields & (_IP_AND_TID | _IDENTIFIER)).bit_count()

    words, time_words = array("Q"), array("Q")
    at, end = data_at, data_at + data_size
    while at < end:
        kind, _, size = struct.unpack_from("=IHH", data, at)
        if kind == _EXIT:  # Its process will have more samples.
            struct.pack_into("=I", data, at, _THROTTLE)
        if kind == _SAMPLE:
            time_words.append(len(words) + time_word)
        if kind in (_SAMPLE, _FINISHED_ROUND):
            words.frombytes(data[at : at + size])
        at += size
    span = max(words[i] for i in time_words) - min(words[i] for i in time_words) + 1
    added = (times - 1) * len(words) * words.itemsize

    head, tail = bytearray(data[:end]), bytearray(data[end:])
    struct.pack_into("=Q", head, 48, data_size + added)
    for feature in range(int.from_bytes(data[72:104], "little").bit_count()):
        (offset,) = struct.unpack_from("=Q", tail, 16 * feature)
        struct.pack_into("=Q", tail, 16 * feature, offset + added)
    with output.open("wb") as out:
        out.write(head)
        for _ in range(times - 1):
            for i in time_words:
                words[i] += span
            out.write(words)
        out.write(tail)
