"""The workbench's page in headless Chromium. Screenshots go to the folder SCREENSHOTS."""

import csv
import os
import re
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import unquote, urlencode

from browser import Browser
from local_server import serving

DESKTOP, PHONE = (1320, 1000), (390, 700)
SLOW = {"method": "bfgs", "first": "10", "count": "20", "tolerance": "1e-12", "q": "50*sin(9*x)"}
SHOWN = "section:not([hidden]) "


class Page(unittest.TestCase):
    browser: Browser
    address: str
    server: int

    @classmethod
    def setUpClass(cls) -> None:
        stack = ExitStack()
        cls.addClassCleanup(stack.close)
        cls.server, port = stack.enter_context(serving([os.environ["ROOTNET_WORKBENCH"]], r"127\.0\.0\.1:(\d+)"))
        cls.address = f"http://127.0.0.1:{port}/"
        _, port = stack.enter_context(serving([os.environ["CHROMEDRIVER"], "--port=0"], r"successfully on port (\d+)"))
        cls.browser = Browser(port, os.environ["CHROMIUM"])
        stack.callback(cls.browser.send, "DELETE", "")
        cls.browser.send("POST", "/url", {"url": cls.address})

    def setUp(self) -> None:
        self.browser.resize(*DESKTOP)

    def visit(self, address: str) -> str:
        """As someone who has never been here."""
        self.browser.run("sessionStorage.clear(); history.pushState(null, '', arguments[0])", address)
        self.browser.send("POST", "/refresh", {})
        return self.wait()

    def go(self, tab: str, fields: dict[str, str]) -> None:
        """Changes the address without loading the page again, which is slow."""
        self.browser.run("history.pushState(null, '', arguments[0]); dispatchEvent(new PopStateEvent('popstate'))",
                         f"#{tab}?{urlencode(fields)}")

    def open(self, tab: str, fields: dict[str, str]) -> str:
        self.go(tab, fields)
        return self.wait()

    def wait(self) -> str:
        """Returns the summary or the error."""
        self.until(lambda: self.text(":is(.summary, .error)"))
        return self.text(":is(.summary, .error)")

    def until(self, condition: Callable[[], object], seconds: float = 30) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def text(self, selector: str) -> str:
        return " ".join(self.browser.read(SHOWN + selector))

    def value(self, name: str) -> str:
        return str(self.browser.read(f"{SHOWN}[name={name}]", "value")[0])

    def example(self) -> str:
        return self.text(".examples option:checked")

    def choose_example(self, number: int) -> None:
        self.browser.run("""const menu = document.querySelector(arguments[0]);
            menu.selectedIndex = arguments[1] - 1;
            menu.dispatchEvent(new Event("change"))""", SHOWN + ".examples", number)

    def fill(self, fields: dict[str, str]) -> None:
        self.browser.run("""for (const [name, value] of Object.entries(arguments[1])) {
            const field = Object.assign(document.querySelector(`${arguments[0]}[name=${name}]`), { value });
            field.dispatchEvent(new Event("input", { bubbles: true })); }""", SHOWN, fields)

    def press(self, selector: str) -> None:
        self.browser.run("const node = document.querySelector(arguments[0]); node.focus(); node.click()",
                         SHOWN + selector)

    def solve(self, fields: dict[str, str]) -> str:
        self.fill(fields)
        self.press(".solve")
        return self.wait()

    def check_column(self, column: int, expected: list[float]) -> None:
        cells = self.browser.read(f"{SHOWN}td:nth-child({column})")
        self.assertEqual([round(float(cell), 8) for cell in cells], expected)

    def pictures(self) -> list[str]:
        self.until(lambda: all(self.browser.read(SHOWN + "img", "naturalWidth")))
        return [unquote(source.partition(",")[2]) for source in self.browser.read(SHOWN + "img", "src")]

    def screenshot(self, name: str) -> None:
        self.browser.screenshot(Path(os.environ["SCREENSHOTS"]) / f"workbench_{name}.png")

    def server_is_busy(self) -> bool:
        """Whether any of its threads wants to run, at each of a few looks."""
        def is_running() -> bool:
            time.sleep(0.02)
            tasks = Path(f"/proc/{self.server}/task").glob("*/stat")
            return any(task.read_text().rpartition(")")[2].split()[0] == "R" for task in tasks)
        return all(is_running() for _ in range(5))

    def test_eigenproblem(self) -> None:
        self.visit(self.address)
        self.check_column(2, [1, 3, 5, 7])
        self.assertEqual(len(self.pictures()), 1)
        self.screenshot("modes")
        string = {"method": "lm", "q": "0", "from": "0", "to": "π", "right": "y′ = 0", "count": "2"}
        self.assertIn("Converged", self.solve(string))
        self.check_column(2, [0.25, 2.25])
        self.assertIn("q = 0, w = 1, for x from 0 to π", self.text(".problem"))
        self.assertIn("Right: y′ = 0", self.text(".problem"))
        self.assertIn("Levenberg–Marquardt", self.text(".method"))

    def test_infinite_and_periodic_ends(self) -> None:
        self.open("eigenproblem", {"q": "-6/cosh(x)^2", "from": "-inf", "to": "∞"})
        self.check_column(2, [-4, -1])
        self.assertIn("Only 2 modes are bound", self.text(".note"))
        self.solve({"q": "0", "from": "0", "to": "2*pi", "ends": "periodic"})
        self.check_column(2, [0, 1, 1, 4])
        self.solve({"ends": "bloch", "phase": "pi/2"})
        self.check_column(2, [0.0625, 0.5625, 1.5625, 3.0625])

    def test_polynomial(self) -> None:
        self.visit("#polynomial")
        self.assertEqual(len(self.pictures()), 3)
        self.screenshot("roots")
        self.assertIn("Converged", self.solve({"coefficients": "1, -4, 5, -2"}))
        self.check_column(1, [1, 2])
        self.check_column(4, [2, 1])
        self.solve({"order": "ascending"})
        self.check_column(1, [0.5, 1])
        self.solve({"coefficients": "11+5i, -1, 0, 2"})
        self.assertIn("2 x^3 − x + (11+5i)", self.text(".problem"))

    def test_exact_input_and_real_roots(self) -> None:
        self.open("polynomial", {"coefficients": "1 -0.3 0.03 -0.001"})
        self.check_column(4, [3])
        self.solve({"numbers": "rounded"})
        self.check_column(4, [1, 1, 1])
        self.solve({"numbers": "uncertain", "tolerance": "1e-12", "coefficients": "1 -0.3 0.03 -0.0010000000000001"})
        self.check_column(4, [3])
        self.press("[name=conditions]")
        self.solve({"numbers": "exact", "coefficients": "1 0 -1 0 -2", "find": "real", "from": "0", "digits": "60"})
        self.assertEqual(self.text("td:first-child"), "1.41421356237309504880168872420969807856967187537694807317668")
        self.assertEqual(self.text("th"), "real proved radius multiplicity condition")
        self.assertIn("real roots from 0 to inf", self.text(".problem"))
        self.assertIn("The graph", self.text("figcaption"))
        self.screenshot("digits")
        self.solve({"coefficients": "1 -1 1", "basis": "bernstein", "to": "4"})
        self.check_column(1, [2])
        self.solve({"basis": "power", "coefficients": "1 -1e500", "find": "all", "digits": ""})
        self.assertEqual(self.text("tr.failed td:first-child"), "out of range")
        self.assertIn("Ask for a number of digits", self.text(".advice"))

    def test_every_example_converges(self) -> None:
        for tab in ("eigenproblem", "polynomial"):
            self.go(tab, {})
            for number, name in enumerate(self.browser.read(SHOWN + ".examples option")[:-1], start=1):
                with self.subTest(name):
                    self.choose_example(number)
                    self.assertIn("Converged", self.wait())
                    self.assertEqual(self.example(), name)
                    self.assertTrue(self.pictures())

    @unittest.skipUnless(sys.platform == "linux", "reads /proc")
    def test_a_solve_can_be_stopped_or_replaced(self) -> None:
        for button, summary in ((".stop", "Stopped"), (".solve", "Converged")):
            with self.subTest(button):
                self.go("eigenproblem", SLOW)
                self.until(self.server_is_busy)
                self.fill({"method": "fast"})
                self.press(button)
                self.until(lambda: not self.server_is_busy(), seconds=5)  # half of the time limit
                self.assertIn(summary, self.wait())
        self.assertIn("fast method", self.text(".method"))

    def test_an_answer_is_marked_once_the_form_differs(self) -> None:
        self.open("eigenproblem", {"q": "x"})
        self.assertFalse(self.browser.is_in_view(SHOWN + ".stale"))
        self.fill({"q": "2*x"})
        self.assertTrue(self.browser.is_in_view(SHOWN + ".stale"))
        self.assertIn("q = x,", self.text(".problem"))
        self.screenshot("stale")
        self.fill({"q": "x"})
        self.assertFalse(self.browser.is_in_view(SHOWN + ".stale"))

    def test_the_address_holds_the_problem(self) -> None:
        self.open("polynomial", {"coefficients": "1 -7"})
        self.solve({"coefficients": "1\n-8+0i"})
        link = self.browser.send("GET", "/url")
        for step, root in (("/refresh", 8), ("/back", 7), ("/forward", 8)):
            self.browser.send("POST", step, {})
            self.until(lambda: self.text("td:first-child") == str(root))
        self.visit(link)
        self.check_column(1, [8])
        self.assertEqual((self.value("coefficients"), self.example()), ("1\n-8+0i", "Your own problem"))

    def test_examples_do_not_destroy_what_was_typed(self) -> None:
        self.visit(self.address)
        self.assertEqual(self.example(), "Harmonic oscillator")
        self.browser.type(SHOWN + "[name=q]", "4*x^2")
        self.assertEqual(self.example(), "Your own problem")
        for number in (2, 3):
            self.browser.click(f"{SHOWN}.examples option:nth-child({number})")
        self.browser.send("POST", "/refresh", {})
        self.browser.click('nav a[href="#polynomial"]')
        self.browser.click('nav a[href="#eigenproblem"]')
        self.browser.click(SHOWN + ".examples option:last-child")
        self.wait()
        self.check_column(2, [2, 6, 10, 14])

    def test_tables_and_pictures_can_be_taken_away(self) -> None:
        self.open("polynomial", {"coefficients": "1 -4 5 -2"})
        with tempfile.TemporaryDirectory() as name:
            self.browser.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=name)
            table, picture = Path(name, "roots.csv"), Path(name, "cauchy-s-circle.svg")
            for link, file in ((".save-table", table), (".save-picture", picture)):
                self.browser.click(SHOWN + link)
                self.until(lambda: file.exists() and file.stat().st_size > 0)
            rows = list(csv.DictReader(table.read_text().splitlines()))
            self.assertEqual([(row["real"], row["multiplicity"]) for row in rows], [("1", "2"), ("2", "1")])
            self.assertEqual(picture.read_text(), self.pictures()[0])
        self.browser.click(SHOWN + ".copy")
        self.until(lambda: self.text(".copy") == "Copied")
        self.browser.type(SHOWN + "[name=coefficients]", "\ue009v")  # Control-V
        self.assertEqual(list(csv.DictReader(self.value("coefficients").splitlines(), delimiter="\t")), rows)

    def test_doubtful_commas_are_asked_about(self) -> None:
        self.assertIn("Which do you mean?", self.open("polynomial", {"coefficients": "1, -2,5, 1"}))
        self.assertEqual(self.browser.read(SHOWN + ".error button"), ["x^3 − 2 x^2 + 5 x + 1", "x^2 − 2.5 x + 1"])
        self.assertEqual(self.text("td"), "")
        self.screenshot("question")
        self.browser.click(SHOWN + ".error button:last-child")
        self.wait()
        self.check_column(1, [0.5, 2])
        self.assertIn("Which do you mean?", self.solve({"coefficients": "1, -3,5, 1"}))

    def test_the_faulty_field_is_marked_and_in_view(self) -> None:
        markup = "<b id=typed>x</b>"
        for size in (DESKTOP, PHONE):
            self.browser.resize(*size)
            self.open("eigenproblem", {"q": "x"})
            for name, text, message in (("q", markup, markup), ("p", "x - 0.5", "must be positive"),
                                        ("to", "-1", "is empty"), ("left", "y^2 = 0", "not linear"),
                                        ("count", "21", "from 1 to 20"), ("tolerance", "-1", "must be from"),
                                        ("w", "1 + 2x", "write 2*x")):
                with self.subTest(size=size, name=name):
                    before = self.value(name)
                    self.assertIn(message, self.solve({name: text}))
                    self.assertEqual(self.browser.read('[aria-invalid="true"]', "name"), [name])
                    self.assertTrue(self.browser.is_in_view(SHOWN + f"[name={name}]"))
                    self.assertTrue(self.browser.is_in_view(SHOWN + ".error"))
                    self.assertEqual(self.browser.read("#typed"), [])
                    if name == "w":
                        self.screenshot(f"error_{size[0]}")
                    self.fill({name: before})
            self.assertIn("Converged", self.solve({}))
            self.assertTrue(self.browser.is_in_view(SHOWN + ".summary"))
            self.assertEqual(self.browser.read("html", "scrollWidth"), self.browser.read("html", "clientWidth"))
            self.screenshot(f"answer_{size[0]}")

    def test_messages_name_no_flag_and_no_function(self) -> None:
        self.go("polynomial", {})
        for text, message in (("1 two 3", '"two" is not a number'), ("0 0", "are zero"), ("", "no coefficients"),
                              ("1 2\n3", "1 cells"), ("1;2.345", "thousands"), ("1 2\n3 4", "2 polynomials"),
                              ("title\n1 2", "alone"), ("1 -3 2", "Converged"), ("1e-200 1 1e200", "Converged")):
            with self.subTest(text):
                self.assertIn(message, self.solve({"coefficients": text}))
                self.assertNotRegex(self.text(":is(.error, .answer p)"), r"--|_|rootnet")

    def test_a_failed_mode_is_no_result(self) -> None:
        summary = self.open("eigenproblem", {"to": "pi", "method": "lm", "units": "2", "count": "2"})
        self.assertIn("Not solved: 0 of 2 modes", summary)
        self.assertEqual(self.browser.read(SHOWN + "tr.failed td:nth-child(2)"), ["not found"] * 2)
        self.assertIn("Try a larger tolerance, more hidden units, or the fast method", self.text(".advice"))
        self.assertNotIn("_", self.text(".answer"))
        self.assertEqual(self.pictures(), [])
        self.screenshot("failed")

    def test_high_modes_are_legible(self) -> None:
        for size in (DESKTOP, PHONE):
            self.browser.resize(*size)
            self.open("eigenproblem", {"q": "x^2", "from": "-inf", "to": "inf", "first": "400"})
            self.solve({})
            close_up, _ = self.pictures()
            (low, high), = re.findall(r"x = (\S+) to (\S+)\. ", self.text("figcaption"))
            zeros = (float(high) - float(low)) * 807**0.5 / 3.14159
            self.assertTrue(20 < min(size[0], 880) / zeros < 60, "pixels between zeros")
            self.assertLess(len(close_up), 100_000)
            self.browser.run("document.querySelector('.answer').scrollIntoView()")
            self.screenshot(f"high_{size[0]}")
        self.solve({"view_from": "26", "view_to": "29"})
        self.assertIn("from x = 26 to 29", self.text("figcaption"))

    def test_seed_pictures_of_low_degree(self) -> None:
        self.browser.resize(*PHONE)
        self.go("polynomial", {})
        for coefficients in ("1 -3 2", "1 0 0 -1", "0.5 0.3 0.8 0.2 0.6"):
            self.solve({"coefficients": coefficients})
            captions = self.text("figcaption")
            self.assertIn("Closed formula: the seeds are already within", captions)
            self.assertNotRegex(captions, "polygon|0 sweeps|1 sweeps")
        self.screenshot("roots_390")
