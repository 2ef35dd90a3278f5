"""The workbench's server: whom it answers, and how much it will do."""

import json
import os
import subprocess
import unittest
from contextlib import ExitStack

from local_server import request, serving

WORKBENCH = os.environ["ROOTNET_WORKBENCH"]
CUBIC = {"coefficients": "1 -6 11 -6", "order": "descending"}
STRING = {"p": "1", "q": "0", "w": "1", "from": "0", "to": "pi", "left": "y = 0", "right": "y = 0",
          "first": "0", "count": "2", "tolerance": "1e-10", "method": "fast", "kind": "linear",
          "ends": "separate"}


class Server(unittest.TestCase):
    def setUp(self) -> None:
        stack = ExitStack()
        self.addCleanup(stack.close)
        _, self.port = stack.enter_context(serving([WORKBENCH], r"http://127\.0\.0\.1:(\d+)"))

    def test_only_its_own_page_is_answered(self) -> None:
        own = f"localhost:{self.port}"
        for headers, status in (({"Host": own, "Origin": f"http://{own}"}, 200),
                                ({"Host": f"example.invalid:{self.port}"}, 403),
                                ({"Host": "localhost.example.invalid"}, 403),
                                ({"Origin": "http://example.invalid"}, 403),
                                ({"Origin": "null"}, 403)):
            self.assertEqual(request(self.port, "GET", "/", headers=headers)[0], status, headers)
        self.assertEqual(request(self.port, "POST", "/roots", "", {"Origin": "null"})[0], 403)

    def test_a_busy_port_is_reported(self) -> None:
        done = subprocess.run([WORKBENCH, "--port", str(self.port)], capture_output=True, timeout=60)
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"cannot listen", done.stderr)

    def test_work_is_bounded(self) -> None:
        for path, form, message in (("/modes", {**STRING, "count": "21"}, "from 1 to 20"),
                                    ("/modes", {**STRING, "first": "1e9"}, "from 0 to 400"),
                                    ("/modes", {**STRING, "method": "lm", "units": "200"}, "from 1 to 40"),
                                    ("/modes", {**STRING, "q": "x+" * 2000 + "x"}, "2000 characters"),
                                    ("/roots", {**CUBIC, "coefficients": "1 " * 202}, "the limit is 200")):
            _, body = request(self.port, "POST", path, json.dumps(form))
            self.assertIn(message, json.loads(body)["error"])
        self.assertEqual(request(self.port, "POST", "/roots", " " * 70_000)[0], 413)
        self.assertEqual(request(self.port, "POST", "/roots", "", {"Content-Encoding": "gzip"})[0], 411)

    def test_it_outlives_malformed_requests(self) -> None:
        for body in ("", "{", "[]", '{"order": 1}', "[" * 30_000 + "]" * 30_000):
            self.assertEqual(request(self.port, "POST", "/roots", body)[0], 400, body[:20])
        self.assertIn("error", json.loads(request(self.port, "POST", "/modes", "{}")[1]))
        status, body = request(self.port, "POST", "/roots", json.dumps(CUBIC))
        self.assertEqual((status, [row["cells"][0] for row in json.loads(body)["rows"]]), (200, ["1", "2", "3"]))

    def test_roots_without_paths_still_show(self) -> None:
        for coefficients, count in (("5", 0), ("1 0 0", 1), ("1e-200 1 1e200", 2), ("1 " * 61, 60)):
            form = {**CUBIC, "coefficients": coefficients}
            status, body = request(self.port, "POST", "/roots", json.dumps(form))
            self.assertEqual((status, len(json.loads(body)["rows"])), (200, count))

    def test_closed_formulas_are_not_called_a_refusal_of_the_network(self) -> None:
        _, body = request(self.port, "POST", "/roots", json.dumps(CUBIC))
        self.assertIn("The pretrained network covers degrees 5 to 25.", json.loads(body)["notes"])
