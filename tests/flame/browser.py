"""What the tests do in a browser, whichever it is."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

TIMEOUT_SECONDS = 200  # Only to end a hang.

_DRAWN = """new Promise((resolve) => {
  const look = () => requestAnimationFrame(() => setTimeout(
    document.querySelector("[aria-busy=true]") ? look : resolve));
  addEventListener("error", (event) => resolve(event.message));
  if (globalThis.page) look();
  else resolve("the page's script failed");
})"""

Point = tuple[float, float]


class Browser(ABC):
    """One tab. Each action returns once the page has nothing more to draw."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def evaluate(self, expression: str) -> Any: ...

    @abstractmethod
    def errors(self) -> list[Any]:
        """Uncaught exceptions, since the page opened."""

    @abstractmethod
    def load(self, url: str, size: tuple[int, int]) -> None: ...

    @abstractmethod
    def _stroke(self, points: list[Point], device: str, is_pressed: bool) -> None: ...

    @abstractmethod
    def _type(self, key: str, with_shift: bool) -> None: ...

    def wait(self) -> None:
        if problem := self.errors() or self.evaluate(_DRAWN) or self.errors():
            raise RuntimeError(problem)

    def open(self, page: Path, state: str = "", size: tuple[int, int] = (1400, 700)) -> None:
        self.load(f"{page.as_uri()}#{state}", size)
        self.wait()

    def point(self, x: float, y: float) -> None:
        self._stroke([(x, y)], "mouse", is_pressed=False)
        self.wait()

    def drag(self, *points: Point, device: str = "mouse") -> None:
        """Presses at the first point and lets go at the last, with the "mouse" or by "touch"."""
        self._stroke(list(points), device, is_pressed=True)
        self.wait()

    def click(self, x: float, y: float, device: str = "mouse") -> None:
        self.drag((x, y), device=device)

    def press(self, *keys: str) -> None:
        """Each is a letter, or a name such as "Enter" or "Shift+Tab"."""
        for key in keys:
            self._type(key.removeprefix("Shift+"), key.startswith("Shift+"))
        self.wait()

    def back(self) -> None:
        self.evaluate("""new Promise((resolve) => {
          addEventListener("popstate", () => resolve());
          history.back();
        })""")
        self.wait()

    def rectangle(self, selector: str) -> dict[str, float]:
        place: dict[str, float] = self.evaluate(
            f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()"
        )
        return place

    def boxes(self) -> list[dict[str, Any]]:
        """The flame graph's boxes: the path and value of each, and its middle in the window."""
        boxes: list[dict[str, Any]] = self.evaluate("""page.graph.rows.flat().map((box) => {
          const {graph, graph: {scene: {tree}}} = page;
          const {x, y, width} = graph.rectangleOf(box);
          const {left, top} = graph.sheet.getBoundingClientRect();
          const path = tree.pathTo(box).map((at) => at.kind === "narrow" ? "..." : tree.nameOf(at));
          return {path: path.join(";"), value: box.after - box.before, kind: box.kind, width,
                  x: left + x + width / 2, y: top + y + 9};
        })""")
        return boxes
