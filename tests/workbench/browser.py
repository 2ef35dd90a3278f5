"""The few WebDriver commands that the page's test needs, for headless Chromium."""

import base64
import json
import os
from pathlib import Path
from typing import Any, Optional

from local_server import request

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--window-size=1320,1000"]


class Browser:
    def __init__(self, driver_port: int, binary: str) -> None:
        self.port = driver_port
        self.session = "/session"
        # Chromium refuses to start its sandbox as root.
        flags = FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else [])
        wanted = {"goog:chromeOptions": {"binary": binary, "args": flags}, "timeouts": {"implicit": 30_000}}
        self.session += "/" + self.send("POST", "", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]

    def send(self, method: str, path: str, body: Optional[dict[str, Any]] = None) -> Any:
        payload = None if body is None else json.dumps(body)
        status, text = request(self.port, method, self.session + path, payload)
        if status != 200:
            raise RuntimeError(text)
        return json.loads(text)["value"]

    def find(self, selector: str) -> str:
        """Waits for the element, and returns its path."""
        (reference,) = self.send("POST", "/element", {"using": "css selector", "value": selector}).values()
        return f"/element/{reference}"

    def click(self, selector: str) -> None:
        self.send("POST", self.find(selector) + "/click", {})

    def type(self, selector: str, text: str) -> None:
        field = self.find(selector)
        self.send("POST", field + "/clear", {})
        self.send("POST", field + "/value", {"text": text})

    def run(self, script: str, *arguments: object) -> Any:
        return self.send("POST", "/execute/sync", {"script": script, "args": arguments})

    def devtools(self, command: str, **parameters: object) -> None:
        self.send("POST", "/goog/cdp/execute", {"cmd": command, "params": parameters})

    def resize(self, width: int, height: int) -> None:
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1,
                      mobile=False)

    def read(self, selector: str, attribute: str = "textContent") -> list[Any]:
        script = "return [...document.querySelectorAll(arguments[0])].map((node) => node[arguments[1]])"
        return list(self.run(script, selector, attribute))

    def is_in_view(self, selector: str) -> bool:
        return bool(self.run("""const box = document.querySelector(arguments[0]).getBoundingClientRect();
            return box.height > 0 && box.top >= 0 && box.bottom <= innerHeight && box.right <= innerWidth""", selector))

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.send("GET", "/screenshot")))
