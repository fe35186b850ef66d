"""Records two programs and makes docs/flame.png. It needs the right to profile the kernel.

From the repository's root, after bazel build //cli/...: python3 -m docs.flame.make
"""

import os
import subprocess
import tempfile
from pathlib import Path

from tests.flame.chromium import Chromium

HERE = Path(__file__).resolve().parent

SCRIPT = """
cp "$0"/index.cc "$0"/report.js .
g++ -O2 -g -fno-omit-frame-pointer -fdebug-prefix-map="$PWD"=. index.cc -o index
perf record -q -e cpu-clock -F 1999 -g --no-buildid-cache --no-bpf-event sh -c \
  './index > /dev/null; node --perf-basic-prof --interpreted-frames-native-stack < report.js'
pb2flame -q perf.data --show-from='^main$|^JS:.report ' --hide='^Builtins_' --source \\
  --title='index and report.js' > flame.html
"""


def main() -> None:
    path = f"{HERE.parents[1]}/bazel-bin/cli:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        command = ["bash", "-eo", "pipefail", "-c", SCRIPT, str(HERE)]
        subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}, check=True)
        browser = Chromium()
        try:
            browser.open(Path(folder, "flame.html"), "label=comm", size=(1560, 820))
            # The costliest function that has source.
            browser.evaluate("""[...document.querySelectorAll("#functions [data-name]")]
              .map((button) => button.title).find((name) => {
                page.change({function: name});
                page.showPanels();
                return document.querySelector(".hot .text")?.textContent;
              })""")
            browser.wait()
            (HERE.parent / "flame.png").write_bytes(browser.screenshot())
        finally:
            browser.close()


if __name__ == "__main__":
    main()
