"""Drives headless Chromium through the DevTools protocol, over a pair of pipes."""

import base64
import json
import os
import select
import signal
import subprocess
import tempfile
from typing import Any

from tests.flame.browser import TIMEOUT_SECONDS, Browser, Point

_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --remote-debugging-pipe"
)

_KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27}


class Chromium(Browser):
    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="profconv-", ignore_cleanup_errors=True)
        flags = [*_FLAGS.split(), f"--user-data-dir={self._folder.name}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # Chromium reads descriptor 3 and writes 4.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >&2', "sh", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"HOME": self._folder.name, "TMPDIR": "/tmp"},
            start_new_session=True,
        )
        self._unread = b""
        self._count = 0
        self._session: dict[str, str] = {}
        self.events: list[dict[str, Any]] = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in "Page", "Runtime", "Network", "Log":
            self.call(f"{domain}.enable")

    def close(self) -> None:
        self._session = {}
        self._send("Browser.close", {})
        try:
            self._process.communicate(timeout=30)
        except subprocess.TimeoutExpired:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self._folder.cleanup()

    def _send(self, method: str, params: dict[str, Any]) -> None:
        assert self._process.stdin
        self._count += 1
        message = {"id": self._count, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()

    def _receive(self) -> dict[str, Any]:
        assert self._process.stdout
        while b"\0" not in self._unread:
            ready, _, _ = select.select([self._process.stdout], [], [], TIMEOUT_SECONDS)
            chunk = os.read(self._process.stdout.fileno(), 1 << 20) if ready else b""
            if not chunk:
                raise RuntimeError(f"Chromium does not answer; its last events: {self.events[-3:]}")
            self._unread += chunk
        text, _, self._unread = self._unread.partition(b"\0")
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: Any) -> Any:
        self._send(method, params)
        while (message := self._receive()).get("id") != self._count:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def evaluate(self, expression: str) -> Any:
        answer = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['result']}")
        return answer["result"].get("value")

    def errors(self) -> list[dict[str, Any]]:
        """Uncaught exceptions and the browser's own errors, since the page opened."""
        return [
            event["params"]
            for event in self.events
            if event["method"] == "Runtime.exceptionThrown"
            or (
                event["method"] == "Log.entryAdded" and event["params"]["entry"]["level"] == "error"
            )
        ]

    def _navigate(self, url: str) -> None:
        self.events.clear()
        self.call("Page.navigate", url=url)
        while not any(event["method"] == "Page.loadEventFired" for event in self.events):
            self._receive()

    def load(self, url: str, size: tuple[int, int]) -> None:
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1}
        self.call("Emulation.setDeviceMetricsOverride", **metrics, mobile=False)
        self._navigate("about:blank")
        self._navigate(url)

    def _stroke(self, points: list[Point], device: str, is_pressed: bool) -> None:
        places = [{"x": x, "y": y} for x, y in points]
        if device == "touch":
            for index, place in enumerate(places):
                kind = "touchMove" if index else "touchStart"
                self.call("Input.dispatchTouchEvent", type=kind, touchPoints=[place])
            self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
            return
        button = {"button": "left", "clickCount": 1} if is_pressed else {}
        kinds = ["mousePressed" if is_pressed else "mouseMoved"] + ["mouseMoved"] * (
            len(places) - 1
        )
        for kind, place in zip(kinds, places, strict=True):
            self.call("Input.dispatchMouseEvent", type=kind, **place, **button)
        if is_pressed:
            self.call("Input.dispatchMouseEvent", type="mouseReleased", **places[-1], **button)

    def _type(self, key: str, with_shift: bool) -> None:
        event = {
            "key": key,
            "modifiers": 8 * with_shift,
            "windowsVirtualKeyCode": _KEY_CODES.get(key, 0),
        }
        text = key if len(key) == 1 else "\r" * (key == "Enter")
        self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
        self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
