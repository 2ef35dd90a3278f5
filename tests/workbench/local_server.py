"""Starts a server on a free port of this machine, and talks to it."""

import http.client
import re
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Optional


@contextmanager
def serving(command: list[str], announcement: str) -> Iterator[tuple[int, int]]:
    """Yields the process's id and the port, which the announcement's group matches in the server's output."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            matches = (re.search(announcement, line) for line in process.stdout)
            yield process.pid, next(int(match[1]) for match in matches if match)
        finally:
            process.terminate()


def request(port: int, method: str, path: str, body: Optional[str] = None,
            headers: Optional[dict[str, str]] = None) -> tuple[int, str]:
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request(method, path, body, {"Content-Type": "application/json", **(headers or {})})
        response = connection.getresponse()
        return response.status, response.read().decode()
