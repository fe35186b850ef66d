"""Drives headless Firefox through Marionette, on the loopback address."""

import json
import os
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from tests.flame.browser import TIMEOUT_SECONDS, Browser, Point

_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,  # So that it reaches none of its maker's services.
    "network.proxy.type": 0,
    "dom.w3c_touch_events.enabled": 1,
    "dom.navigation.navigationRateLimit.count": 0,
}
_KEYS = {
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Shift": "\ue008",
    "Escape": "\ue00c",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}


class Firefox(Browser):
    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="profconv-", ignore_cleanup_errors=True)
        home = Path(self._folder.name)
        (home / "user.js").write_text(
            "".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in _PREFERENCES.items())
        )
        self._process = subprocess.Popen(
            ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", home],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"HOME": str(home), "TMPDIR": "/tmp"},
            start_new_session=True,
        )
        port = home / "MarionetteActivePort"
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not (port.exists() and port.read_text()):
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("Firefox did not start")
            time.sleep(0.1)
        self._socket = socket.create_connection(
            ("127.0.0.1", int(port.read_text())), TIMEOUT_SECONDS
        )
        self._replies = self._socket.makefile("rb")
        self._receive()
        self._call("NewSession", timeouts={"script": 1000 * TIMEOUT_SECONDS})

    def close(self) -> None:
        self._replies.close()
        self._socket.close()
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._folder.cleanup()

    def _receive(self) -> Any:
        size = b"".join(iter(lambda: self._replies.read(1).strip(b":"), b""))
        return json.loads(self._replies.read(int(size)))

    def _call(self, command: str, **params: Any) -> Any:
        message = json.dumps([0, 1, f"WebDriver:{command}", params]).encode()
        self._socket.sendall(b"%d:%s" % (len(message), message))
        _, _, error, result = self._receive()
        if error:
            raise RuntimeError(f"{command} {params}: {error['message']}")
        return result

    def evaluate(self, expression: str) -> Any:
        return self._call("ExecuteScript", script=f"return ({expression});", args=[])["value"]

    def errors(self) -> list[Any]:
        return list(self.evaluate("window.errors"))

    def load(self, url: str, size: tuple[int, int]) -> None:
        self._call("Navigate", url="about:blank")
        wide, high = self.evaluate("[outerWidth - innerWidth, outerHeight - innerHeight]")
        self._call("SetWindowRect", width=size[0] + wide, height=size[1] + high)
        self._call("Navigate", url=url)
        self.evaluate(
            'window.errors = [], addEventListener("error", (e) => errors.push(e.message))'
        )

    def _stroke(self, points: list[Point], device: str, is_pressed: bool) -> None:
        moves: list[dict[str, Any]] = [
            {"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in points
        ]
        if is_pressed:
            down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
            moves = [moves[0], down, *moves[1:], up]
        source = {"type": "pointer", "id": device, "parameters": {"pointerType": device}}
        self._call("PerformActions", actions=[source | {"actions": moves}])

    def _type(self, key: str, with_shift: bool) -> None:
        keys = [_KEYS["Shift"]] * with_shift + [_KEYS.get(key, key)]
        presses = [{"type": "keyDown", "value": k} for k in keys]
        presses += [{"type": "keyUp", "value": k} for k in reversed(keys)]
        self._call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": presses}])
