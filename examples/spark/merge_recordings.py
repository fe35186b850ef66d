"""Converts a folder of recordings on a Spark cluster, and merges the profiles as a tree.

Every executor needs the filters on its PATH, and the folder at the same path as the driver.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from pyspark import SparkContext, StorageLevel  # type: ignore[import-not-found]


def convert(path: Path, converter: list[str], label: str) -> tuple[bytes | None, str]:
    """The labelled profile, or None if the recording is bad, and the converter's messages."""
    done = subprocess.run([*converter, path], capture_output=True)
    messages = done.stderr.decode(errors="replace")
    if done.returncode < 0:  # Killed, perhaps for lack of memory: let Spark try again.
        done.check_returncode()
    if done.returncode != 0:
        return None, f"{messages}left out {path}\n"
    relabel = ["pbfilter", f"--label={label}={path.name}"]
    return subprocess.check_output(relabel, input=done.stdout), messages


def merge(numbered: Iterable[tuple[int, bytes]]) -> bytes:
    """Merges in the order of the numbers, so that the result does not depend on the schedule."""
    with tempfile.TemporaryDirectory() as folder:
        for number, profile in numbered:
            Path(folder, f"{number:012}").write_bytes(profile)
        return subprocess.check_output(["pbmerge", *sorted(Path(folder).iterdir())])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path, help="a new file on the driver")
    parser.add_argument("--converter", type=shlex.split, default="profconv", help="command")
    parser.add_argument("--label", default="node", help="the label that gets each file's name")
    parser.add_argument("--fan-in", type=int, default=32, help="profiles in each merge")
    args = parser.parse_args()
    if not args.folder.is_dir() or args.output.exists() or args.fan_in < 2:
        parser.error("needs a folder, an output that does not exist, and a fan-in of 2 or more")
    paths = sorted(args.folder.resolve().iterdir())

    with SparkContext(appName="profconv") as spark:
        converted = (
            spark.parallelize(list(enumerate(paths)), max(1, len(paths)))
            .mapValues(lambda path: convert(path, args.converter, args.label))
            .persist(StorageLevel.DISK_ONLY)
        )
        sys.stderr.writelines(converted.map(lambda item: item[1][1]).collect())
        level = converted.mapValues(lambda result: result[0]).filter(lambda item: item[1])
        good = level.count()
        if good == 0:
            sys.exit(f"{args.folder}: no recording could be converted")

        # Not treeReduce, which merges two at a time and in any order.
        width = len(paths)
        while width > 1:
            width = -(-width // args.fan_in)
            level = level.groupBy(lambda item: item[0] // args.fan_in, width).mapValues(merge)
        args.output.write_bytes(level.values().collect()[0])
    print(f"merged {good} of {len(paths)} recordings", file=sys.stderr)


if __name__ == "__main__":
    main()
