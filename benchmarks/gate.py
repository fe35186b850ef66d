"""Measures how often `pbdiff --fail-above=10%` is wrong, on pairs of real recordings.

From the repository's root, with the filters on PATH, on an idle machine:
python3 -m benchmarks.gate [PAIRS]
"""

import subprocess
import sys
import tempfile

# Four functions of about 40, 30, 20 and 10%. The argument is the second one's work, in percent.
SOURCE = """
#include <stdlib.h>
volatile unsigned long sink;
#define WORK(name) __attribute__((noinline)) void name(long n) { \\
  unsigned long x = __LINE__; while (n--) x = x * x + n; sink = x; }
WORK(parse)
WORK(plan)
WORK(run)
WORK(reply)
int main(int count, char** words) {
  for (int i = 0; i < 500; i++) {
    parse(600000); plan(4500 * atol(words[1])); run(300000); reply(150000);
  }
}
"""
RECORD = "perf record -N -B --no-bpf-event -e cpu-clock -F 4000 -g"


def main() -> None:
    pairs = int(sys.argv[1]) if len(sys.argv) > 1 else 50
    with tempfile.TemporaryDirectory() as folder:

        def run(command: str, text: str = "") -> int:
            done = subprocess.run(
                command.split(), cwd=folder, input=text.encode(), capture_output=True
            )
            if done.returncode not in (0, 3):
                sys.exit(f"{command}: {done.stderr.decode()}")
            return done.returncode

        run("gcc -O1 -g -fno-omit-frame-pointer -xc - -o service", SOURCE)
        for percent, mistake in (100, "false alarms"), (120, "misses"):
            wrong = dict.fromkeys(["", "--normalize"], 0)
            for _ in range(pairs):
                for name, work in ("before", 100), ("after", percent):
                    run(f"{RECORD} -o {name} ./service {work}")
                for flag in wrong:
                    fails = run(f"pbdiff --fail-above=10% {flag} before after") == 3
                    wrong[flag] += fails != (percent > 100)
            for flag, count in wrong.items():
                print(f"{mistake} {flag}: {count} of {pairs}")


if __name__ == "__main__":
    main()
