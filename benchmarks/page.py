"""Times a flame page in Chromium: opening it, and each action until the graph answers and
until all is drawn.

From the repository's root: python3 -m benchmarks.page PAGE.html
"""

import statistics
import sys
import time
from pathlib import Path

from tests.flame.chromium import Chromium

_WIDE_BOX = "page.graph.rows.flat().filter((box) => box.depth > 1 && box.children?.length)[0]"
_CHOOSE = "document.querySelector('#functions [data-name]').click()"
ACTIONS = {
    "zoom": f"page.zoom({_WIDE_BOX})",
    "point": f"page.cursor.choose({_WIDE_BOX})",
    "a range of time": "page.change({time: '20-120'})",
    "search": "page.change({search: 'alloc'})",
    "next match": "page.change({search: 'alloc'}); await drawn(); start(); page.step(false)",
    "callers": "page.turn('callers')",
    "group by a label": "page.change({label: page.profile.labelKeys[0]})",
    "another type": "page.change({type: '0'})",
    "sort": "page.change({sort: 'name'})",
    "choose a function": _CHOOSE,
}
_TIMED = """(async () => {
  let began;
  const start = () => (began = performance.now());
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  start();
  ACTION;
  await drawn();
  const first = performance.now() - began;
  while (document.querySelector("[aria-busy=true]")) await drawn();
  return [first, performance.now() - began];
})()"""
RUNS = 5


def main() -> None:
    page = Path(sys.argv[1]).resolve()
    browser = Chromium()
    try:
        openings = []
        for name, action in ACTIONS.items():
            times = []
            for _ in range(RUNS):
                began = time.monotonic()
                browser.open(page)
                openings.append(1000 * (time.monotonic() - began))
                time.sleep(1)  # As a reader would.
                times.append(browser.evaluate(_TIMED.replace("ACTION", action)))
            first, whole = map(statistics.median, zip(*times, strict=True))
            print(f"{name:20} {first:5.0f} ms {whole:5.0f} ms")
        print(f"{'open':20} {statistics.median(openings):5.0f} ms")
    finally:
        browser.close()


if __name__ == "__main__":
    main()
