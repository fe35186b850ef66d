"""Measures how often `pbdiff --fail-above=10%` is wrong, on pairs of real recordings.

From the repository's root, with the filters on PATH, on an idle machine:
python3 -m benchmarks.gate [PAIRS]
"""

import random
import subprocess
import sys
import tempfile

# Four functions of about 40, 30, 20 and 10%. The arguments are the work of the others and of the
# second, in thousandths.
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
  const long usual = atol(words[1]), second = atol(words[2]);
  for (int i = 0; i < 500; i++) {
    parse(600 * usual); plan(450 * second); run(300 * usual); reply(150 * usual);
  }
}
"""
RECORD = "perf record -N -B --no-bpf-event -e cpu-clock -F 4000 -g"
# A machine that is steady today can stand in for a shared one: each run's work is scaled by a
# random factor with this standard deviation.
UNSTEADINESS = 0, 0.05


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
        dice = random.Random(1)
        for deviation in UNSTEADINESS:
            for slowdown, mistake in (1.0, "false alarms"), (1.2, "misses"):
                wrong = 0
                for _ in range(pairs):
                    for name, factor in ("before", 1.0), ("after", slowdown):
                        work = dice.gauss(1000, 1000 * deviation)
                        run(f"{RECORD} -o {name} ./service {work:.0f} {work * factor:.0f}")
                    wrong += (run("pbdiff --fail-above=10% before after") == 3) != (slowdown > 1)
                print(f"{deviation:.0%} of added noise, {mistake}: {wrong} of {pairs}", flush=True)


if __name__ == "__main__":
    main()
