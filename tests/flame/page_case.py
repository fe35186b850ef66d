"""What the tests of the page share."""

import os
import shutil
from collections import Counter
from typing import Any

from tests.flame.browser import Browser
from tests.flame.chromium import Chromium
from tests.flame.firefox import Firefox
from tests.support import e2e
from tests.support.profile_proto import Profile, serialize

STACKS = {"main;parse;lex": 30, "main;parse": 10, "main;eval;eval;add": 45, "main;eval;lex": 15}


def joined(first: Profile, *others: Profile) -> Profile:
    for other in others:
        first.samples += other.samples
    return first


def prefix_sums(stacks: dict[str, int], step: int = 1) -> dict[str, int]:
    """What each box of a flame graph must be worth."""
    sums: Counter[str] = Counter()
    for stack, value in stacks.items():
        names = stack.split(";")[::step]
        for depth in range(len(names) + 1):
            sums[";".join(names[:depth])] += value
    return sums


class PageCase(e2e.TestCase):
    """Uses the browser that BROWSER_UNDER_TEST names."""

    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        program = os.environ.get("BROWSER_UNDER_TEST", "chromium")
        if not shutil.which(program):
            e2e.unavailable(f"{program} is not installed; run tools/deps test")
        cls.browser = Chromium() if program == "chromium" else Firefox()
        cls.addClassCleanup(cls.browser.close)

    def open(self, profile: Profile, flags: str = "") -> None:
        self.write("in.pb", serialize(profile))
        self.check(f"pb2flame {flags} in.pb > page.html")
        self.browser.open(self.dir / "page.html")

    def values(self) -> dict[str, int]:
        return {box["path"]: box["value"] for box in self.browser.boxes()}

    def box(self, path: str) -> dict[str, Any]:
        return next(box for box in self.browser.boxes() if box["path"] == path)

    def click(self, path: str) -> None:
        box = self.box(path)
        self.browser.click(box["x"], box["y"])

    def text(self, element: str) -> str:
        script = f"(e => e.hidden ? '' : e.innerText)(document.getElementById('{element}'))"
        return " ".join(str(self.browser.evaluate(script)).split())

    def tooltip(self, path: str) -> str:
        box = self.box(path)
        self.browser.point(box["x"], box["y"])
        return self.text("tooltip")

    def push(self, button: str) -> None:
        place = self.browser.rectangle(button if "[" in button else f"#{button}")
        self.assertGreater(place["width"], 0, f"{button} is hidden")
        self.browser.click(place["x"] + 5, place["y"] + 5)

    def choose(self, menu: str, text: str) -> None:
        self.browser.evaluate(f"""(() => {{
          const menu = document.getElementById("{menu}");
          menu.value = [...menu.options].find((option) => option.text === "{text}").value;
          menu.dispatchEvent(new Event("change"));
        }})()""")
        self.browser.wait()

    def colour(self, path: str) -> str:
        """The name of the colour that is on the canvas, above the box's text."""
        box = self.box(path)
        red, green, blue = self.browser.evaluate(f"""(() => {{
          const {{left, top}} = page.graph.canvas.getBoundingClientRect();
          const context = page.graph.canvas.getContext("2d");
          const {{data}} = context.getImageData({box["x"]} - left, {box["y"]} - 8 - top, 1, 1);
          return [...data.slice(0, 3)];
        }})()""")
        if max(red, green, blue) - min(red, green, blue) < 20:
            return "grey"
        if red > blue > green + 30:
            return "pink"
        if blue > max(red, green):
            return "violet" if red > green else "blue"
        if green > red:
            return "green"
        part = (green - blue) / (red - blue)
        return "red" if part < 0.2 else "orange" if part < 0.62 else "yellow"

    def rows(self, selector: str) -> list[list[str]]:
        """The texts of a table's cells, without shares."""
        rows: list[list[str]] = self.browser.evaluate(f"""
          [...document.querySelectorAll("{selector} tr")].map(
          (row) => [...row.querySelectorAll("td")].map((cell) => cell.matches(".cost")
            ? cell.firstChild?.textContent.replaceAll(",", "") ?? "0" : cell.textContent))""")
        return [row for row in rows if row]

    def state(self, state: str) -> None:
        self.browser.open(self.dir / "page.html", state)

    def reload(self) -> None:
        self.state(self.browser.evaluate("location.hash.slice(1)"))
