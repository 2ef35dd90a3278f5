"""Runs the rootnet command as a user would."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

COMMAND = os.environ["ROOTNET_COMMAND"]
needs_gnuplot = unittest.skipUnless(shutil.which("gnuplot"), "needs gnuplot")


@dataclass
class Outcome:
    code: int
    output: str
    errors: str


class CommandCase(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def rootnet(self, arguments: str, text: str = "", code: int = 0, encoding: str = "utf-8") -> Outcome:
        done = subprocess.run([COMMAND, *shlex.split(arguments)], input=text.encode(encoding),
                              cwd=self.folder, capture_output=True)
        outcome = Outcome(done.returncode, done.stdout.decode(), done.stderr.decode(errors="replace"))
        self.assertEqual(outcome.code, code, outcome.errors)
        return outcome

    def check_refused(self, arguments: str, text: str, message: str) -> None:
        with self.subTest(arguments=arguments, text=text):
            self.assertIn(message, self.rootnet(arguments, text, code=2).errors)

    def check_roots(self, arguments: str, text: str, expected: list[list[complex]]) -> None:
        with self.subTest(arguments=arguments, text=text[:200]):
            rows = json.loads(self.rootnet(f"solve --format json {arguments}", text).output)
            self.assertEqual([row["row"] for row in rows], list(range(1, len(expected) + 1)))
            for row, roots in zip(rows, expected):
                self.assertEqual(len(row["real"]), len(roots))
                for real, imag, root in zip(row["real"], row["imag"], roots):
                    self.assertLessEqual(abs(complex(real, imag) - root), 1e-15 * abs(root), row)
