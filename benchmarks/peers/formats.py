"""Large inputs of the formats that have names of their own, and their peers' programs."""

import json
import random
import subprocess
from pathlib import Path

_GARBAGE = """
public class Garbage {
  static volatile Object kept;
  static void descend(int path) {
    if (path <= 1) kept = new byte[16];
    else if (path % 2 == 0) descend(path / 2);
    else descend(path / 2);
  }
  public static void main(String[] words) {
    for (int i = 0; i < 4_000_000; i++) descend(4096 + i % 4096);
  }
}
"""
READ_JFR = """
import jdk.jfr.consumer.RecordingFile;
public class Read {
  public static void main(String[] words) throws Exception {
    try (var file = new RecordingFile(java.nio.file.Path.of(words[0]))) {
      while (file.hasMoreEvents()) file.readEvent();
    }
  }
}
"""
_EVENT = "+jdk.ObjectAllocationOutsideTLAB"
_RECIPES = {
    "jfr": "java -Xint -XX:+UseSerialGC -XX:-UseTLAB -XX:StartFlightRecording=settings=none,"
    f"{_EVENT}#enabled=true,{_EVENT}#stackTrace=true,filename=jfr Garbage.java",
    "callgrind": "echo '#include <map>' | g++ -E -xc++ - > map.ii && valgrind -q --tool=callgrind "
    "--dump-instr=yes --separate-callers=2 --callgrind-out-file=callgrind "
    "$(g++ -print-prog-name=cc1plus) -quiet map.ii -o /dev/null",
    "heaptrack.zst": "PYTHONMALLOC=malloc heaptrack -o heaptrack /usr/bin/python3 -c 'import ast, "
    "pathlib; [ast.dump(ast.parse(f.read_text())) "
    """for f in pathlib.Path(ast.__file__).parent.glob("*.py")]'""",
}


def record(output: Path) -> None:
    """The file's name chooses the profiler."""
    (output.parent / "Garbage.java").write_text(_GARBAGE)
    subprocess.run(
        _RECIPES[output.name], shell=True, cwd=output.parent, check=True, capture_output=True
    )


def cpu_profile(output: Path) -> None:
    """V8's, of 20,000 functions in a tree of 400,000 nodes, with 3 million samples."""
    dice = random.Random(1)
    count, samples = 400_000, 3_000_000
    children: list[list[int]] = [[] for _ in range(count + 1)]
    for node in range(2, count + 1):
        children[dice.randrange(node // 2, node)].append(node)

    def frame(n: int) -> dict[str, object]:
        url = f"file:///srv/app/node_modules/part{n % 500}/index.js"
        return {
            "functionName": f"handle{n}",
            "scriptId": str(n % 500),
            "url": url,
            "lineNumber": n // 500,
            "columnNumber": 2,
        }

    profile = {
        "nodes": [
            {
                "id": n,
                "callFrame": frame(dice.randrange(20_000)),
                "hitCount": 0,
                "children": children[n],
            }
            for n in range(1, count + 1)
        ],
        "startTime": 0,
        "endTime": 1000 * samples,
        "samples": [dice.randint(2, count) for _ in range(samples)],
        "timeDeltas": [dice.randint(900, 1099) for _ in range(samples)],
    }
    output.write_text(json.dumps(profile, separators=(",", ":")))
