"""The workbench's page in headless Chromium. Screenshots go to the folder SCREENSHOTS."""

import os
import unittest
from contextlib import ExitStack
from pathlib import Path

from browser import Browser
from local_server import serving


class Page(unittest.TestCase):
    browser: Browser
    address: str

    @classmethod
    def setUpClass(cls) -> None:
        stack = ExitStack()
        cls.addClassCleanup(stack.close)
        port = stack.enter_context(serving([os.environ["ROOTNET_WORKBENCH"]], r"http://127\.0\.0\.1:(\d+)"))
        cls.address = f"http://127.0.0.1:{port}/"
        driver = serving([os.environ["CHROMEDRIVER"], "--port=0"], r"successfully on port (\d+)")
        cls.browser = Browser(stack.enter_context(driver), os.environ["CHROMIUM"])
        stack.callback(cls.browser.send, "DELETE", "")

    def open(self, tab: str, form: str) -> None:
        self.form, self.answer = f"#{form}-form", f"#{form}-answer"
        self.browser.send("POST", "/url", {"url": self.address})
        self.browser.click(f'nav a[href="#{tab}"]')
        self.wait()

    def wait(self) -> str:
        """Returns the summary or the error."""
        outcome = f"{self.answer} :is(.summary, .error)"
        self.browser.find(outcome)
        return str(self.browser.read(outcome)[0])

    def solve(self, **fields: str) -> str:
        for name, text in fields.items():
            self.browser.type(f"{self.form} [name={name}]", text)
        self.browser.click(f"{self.form} button")
        return self.wait()

    def check_column(self, column: int, expected: list[float]) -> None:
        cells = self.browser.read(f"{self.answer} td:nth-child({column})")
        self.assertEqual([round(float(cell), 8) for cell in cells], expected)

    def check_pictures(self, count: int) -> None:
        self.assertEqual([width > 0 for width in self.browser.read(f"{self.answer} img", "naturalWidth")],
                         [True] * count)

    def screenshot(self, name: str) -> None:
        self.browser.screenshot(Path(os.environ["SCREENSHOTS"]) / f"workbench_{name}.png")

    def test_eigenproblem(self) -> None:
        self.open("eigenproblem", "modes")
        self.check_column(2, [1, 3, 5, 7])
        self.check_pictures(1)
        self.screenshot("modes")
        self.browser.click('option[value="lm"]')
        self.assertIn("Converged", self.solve(q="0", to="pi", right="y' = 0", count="2", **{"from": "0"}))
        self.check_column(2, [0.25, 2.25])
        self.check_pictures(1)

    def test_polynomial(self) -> None:
        self.open("polynomial", "roots")
        self.check_pictures(3)
        self.screenshot("roots")
        self.assertIn("Converged", self.solve(coefficients="1, -4, 5, -2"))
        self.check_column(1, [1, 2])
        self.check_column(4, [2, 1])
        self.browser.click('option[value="ascending"]')
        self.solve()
        self.check_column(1, [0.5, 1])

    def test_every_example_converges(self) -> None:
        for tab, form, pictures in (("eigenproblem", "modes", 1), ("polynomial", "roots", 3)):
            self.open(tab, form)
            for number, name in enumerate(self.browser.read(f"{self.form} .examples option"), start=1):
                with self.subTest(name):
                    self.browser.click(f"{self.form} .examples option:nth-child({number})")
                    self.assertIn("Converged", self.wait())
                    self.check_pictures(pictures)

    def test_bad_input_is_named_and_stays_text(self) -> None:
        self.open("eigenproblem", "modes")
        markup = "<b id=typed>x</b>"
        self.assertIn(markup, self.solve(q=markup))
        self.assertEqual(self.browser.read("#typed"), [])
        self.screenshot("error")
        self.assertIn("must be positive", self.solve(q="0", p="x"))
        self.assertIn("Converged", self.solve(p="1"))

        self.open("polynomial", "roots")
        self.assertIn('column 2: "two" is not a number', self.solve(coefficients="1 two 3"))
        self.assertIn("polynomial is zero", self.solve(coefficients="0 0"))
        self.assertIn("no coefficients", self.solve(coefficients=""))
