"""The package shares the interpreter, and does what its manual says."""

import doctest
import pickle
import re
import signal
import subprocess
import sys
import threading
import time
import unittest
from collections.abc import Callable
from pathlib import Path

import numpy as np

import rootnet


class Manners(unittest.TestCase):
    def check_stops(self, long_call: Callable[[], object]) -> None:
        """The call would take minutes. The timer can only fire in it if it lets go of the GIL."""
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
        self.addCleanup(timer.cancel)
        start = time.process_time()
        with self.assertRaises(KeyboardInterrupt):
            timer.start()
            long_call()
        self.assertLess(time.process_time() - start, 10)

    def test_ctrl_c_stops_long_calls(self) -> None:
        rng = np.random.default_rng(5)
        hard_rows = np.broadcast_to(np.poly(np.linspace(1, 2, 200)), (20_000, 201))
        self.check_stops(lambda: rootnet.roots(hard_rows, threads=2))
        self.check_stops(lambda: rootnet.solve_to_digits(rng.integers(1, 99, 300), 30_000))
        self.check_stops(lambda: rootnet.train_seeds(rng.random((100, 6)), iterations=10**9))

    def test_python_may_exit_while_a_daemon_thread_solves(self) -> None:
        for call in ("roots([1, 2, 3])", "roots(rows)", "solve_modes(500, interval=(0, 1), q=lambda x: x)"):
            program = ("import numpy, rootnet, threading, time\n"
                       "rows = numpy.broadcast_to(numpy.poly(numpy.linspace(1, 2, 50)), (20_000, 51))\n"
                       "class Slow:\n"
                       "    def __del__(self, sleep=time.sleep): sleep(0.2)\n"
                       "time.slow_exit = Slow()\n"
                       "def work():\n"
                       f"    while True: rootnet.{call}\n"
                       "threading.Thread(target=work, daemon=True).start()\n"
                       "time.sleep(0.1)\n")
            self.assertEqual(subprocess.run([sys.executable, "-c", program], timeout=60).returncode, 0, call)

    def test_every_protocol_of_pickle(self) -> None:
        seeds = rootnet.pretrained_seeds(5)
        for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
            self.assertEqual(pickle.loads(pickle.dumps(seeds, protocol)).degree, 5)
            for other in (seeds.report, rootnet.solve_modes(interval=(0, 1))):
                with self.assertRaisesRegex(TypeError, "cannot pickle"):
                    pickle.dumps(other, protocol)

    def test_the_manual(self) -> None:
        page = Path(__file__).resolve().parents[2] / "docs/python.md"
        examples = "\n".join(re.findall(r"^```pycon\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL))
        result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(examples, {}, page.name, None, 0))
        self.assertEqual(result.failed, 0)
        self.assertGreater(result.attempted, 0)
