"""Writes each target's seeds to FOLDER/TARGET/.

Usage, from the repository's root: python3 -m tests.fuzz.seeds FOLDER
"""

import sys
import tempfile
from pathlib import Path

from tests.fuzz.seeds import binaries, formats, profiles, recordings, texts


def write(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        builder = binaries.Builder(Path(scratch))
        seeds = binaries.seeds(builder) | recordings.seeds(builder)
    for target, contents in (seeds | profiles.seeds() | texts.seeds() | formats.seeds()).items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(contents):
            (folder / target / f"seed-{number}").write_bytes(content)


if __name__ == "__main__":
    write(Path(sys.argv[1]))
