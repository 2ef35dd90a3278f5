"""Numbers as typed, digits, tolerances, real roots and series, against closed forms."""

import csv
import json
import random
from decimal import Decimal, localcontext
from fractions import Fraction
from math import cos, pi, sqrt
from typing import Any

from command_case import CommandCase


def expanded(roots: list[Fraction]) -> str:
    """Highest power first."""
    coefficients, zero = [Fraction(1)], [Fraction(0)]
    for root in roots:
        coefficients = [a - root * b for a, b in zip(coefficients + zero, zero + coefficients)]
    return " ".join(map(str, coefficients)) + "\n"


class Exact(CommandCase):
    def row(self, arguments: str, text: str = "") -> Any:
        (row,) = json.loads(self.rootnet(f"solve -f json {arguments}", text).output)
        return row

    def test_numbers_are_taken_as_typed(self) -> None:
        triple = "-d 1 -0.3 0.03 -0.001"
        self.assertEqual((self.row(triple)["real"], self.row(triple)["multiplicity"]), ([0.1] * 3, [3] * 3))
        self.assertEqual(self.row(triple + " --round")["multiplicity"], [1] * 3)
        self.assertEqual(self.row(triple + " --accuracy backward-stable")["status"], "converged")
        self.check_roots("-d", expanded([Fraction(k) for k in range(1, 21)]), [list(range(1, 21))])
        self.check_roots("-d", "1 -2/3 1/9\n1e-400 -3e-400 2e-400\n1 -0.2-0.6i -0.08+0.06i\n",
                         [[1 / 3] * 2, [1, 2], [0.1 + 0.3j] * 2])

    def test_each_disc_holds_its_typed_root(self) -> None:
        generator = random.Random(1)
        wanted = [sorted(Fraction(generator.randrange(-300, 300), 100) for _ in range(5)) for _ in range(200)]
        text = "".join(" ".join(str(Decimal(Fraction(a).numerator) / Fraction(a).denominator)
                                for a in expanded(roots).split()) + "\n" for roots in wanted)
        for options in ("", "--method dk --seeds cauchy", "--real", "--digits 30", "--real --digits 3"):
            rows = json.loads(self.rootnet(f"solve -d -f json {options}", text).output)
            self.assertEqual([len(row["real"]) for row in rows], [5] * len(wanted))
            for row, roots in zip(rows, wanted):
                self.assertEqual(row["multiplicity"], [roots.count(root) for root in roots], options)
                for value, radius, root in zip(row["real"], row["radius"], roots):
                    self.assertLessEqual(abs(Fraction(value) - root), Fraction(radius), options)

    def test_digits(self) -> None:
        with localcontext() as context:
            context.prec = 600
            lines = list(csv.DictReader(self.rootnet("solve -d -f csv --digits 500 1 0 -2").output.splitlines()))
            error = abs(Decimal(lines[1]["real"]) - Decimal(2).sqrt())
            self.assertTrue(error <= Decimal(lines[1]["radius"]) <= Decimal("2e-499"))
        heading, _, line = self.rootnet("solve -d --digits 40 1 0 -2").output.splitlines()
        self.assertEqual(line[heading.index("real"):].split()[0], "1.41421356237309504880168872420969807857")
        self.assertEqual(line[heading.index("multiplicity"):], "1")
        self.assertEqual(self.row("-d --digits 30 --round 1 -0.1")["real"], ["0.100000000000000005551115123126"])
        self.assertEqual(self.row("-d --digits 5 1 -1e500")["real"], ["1e500"])

    def test_limits(self) -> None:
        for arguments, message in (("1 1e999999999", 'column 2: "1e999999999" has an exponent beyond the limit'),
                                   ("1 2-1e-99999999999999999999i", "exponent beyond the limit"),
                                   ("1 " + "7" * 20_001, "more than 20000 digits"), ("1 1/0", "divides by zero"),
                                   ("1 1e999 --round", '"1e999" is too large for a double'),
                                   ("1 1e-999 --round", '"1e-999" is too small for a double'),
                                   ("1 2 --digits 100001", "from 1 to 100000")):
            self.check_refused(f"solve -d {arguments}", "", message)
        fractions = " ".join(f"1/{10**4000 + k}" for k in range(25))
        self.assertIn("more than 262144 bits", self.rootnet("solve -d", fractions, code=1).errors)

    def test_tolerance(self) -> None:
        data = "-d 1 -1 0.333333 -0.037037"
        self.assertEqual(self.row(data)["multiplicity"], [1] * 3)
        for options in ("--tolerance 1e-5", "--absolute-tolerance 1e-6", "--tolerance 1e-5 --real",
                        "--tolerance 1e-5 --round"):
            row = self.row(f"{data} {options}")
            self.assertEqual(row["multiplicity"], [3] * 3, options)
            self.assertLess(abs(row["real"][0] - 1 / 3), 1e-9)

    def test_condition_numbers(self) -> None:
        # sum |a_k| |z|^k / |z p'(z)| for (x - 1) (x - 2) (x - 3)
        for options, expected in (("", [12, 30, 20]), ("--round", [12, 30, 20]), ("--digits 20", [12, 30, 20]),
                                  ("--real --from 1.5", [30, 20]), ("--real --to 2 --digits 20", [12, 30])):
            conditions = self.row(f"-d --condition {options} 1 -6 11 -6")["condition"]
            self.assertEqual([round(value, 9) for value in conditions], expected)
        output = self.rootnet("solve -f csv --condition", "id,a1,a0\nx,1,-2\nconstant,0,1\n").output
        self.assertEqual([(line["condition"], line["label"]) for line in csv.DictReader(output.splitlines())],
                         [("2", "x"), ("nan", "constant")])
        self.assertEqual(self.rootnet("solve -d --condition 1 -2 1").output.split()[-1], "inf")

    def test_real_roots(self) -> None:
        for rounding in ("", "--round"):
            self.check_roots(f"-d --real {rounding}", "1 -2 1 -2\n1 0 0 1\n0 1 0 1\n1 -1-i i 0\n",
                             [[2], [-1], [], [0, 1]])
            self.check_roots(f"-d --real --from=-inf --to pi/2 {rounding}", "1 -6 11 -6", [[1]])
        self.check_roots("-d --real --from 0.1 --to 0.7", "30 -42 14.7 0 0", [[0.7, 0.7]])
        self.assertEqual(self.row("-d --real --digits 3 --from 1 1 -2.0001 1.00009996")["real"], ["1"])
        self.assertIn("row 2: ", self.rootnet("solve -d --real", "1 1\n0 0\n", code=1).errors)

    def test_an_end_that_is_a_number_is_never_rounded(self) -> None:
        self.check_roots("-d --real --to '1 / 3'", "3 -1", [[1 / 3]])
        self.check_roots("-d --real --from '- 1/3'", "3 1", [[-1 / 3]])
        for end, fault in (("1e-99999", "has an exponent beyond"), ("1e-400", "is too small"),
                           ("1e400", "is too large"), ("1/0", "divides by zero")):
            self.check_refused(f"solve -d 1 0 --real --from {end}", "", f'the left end "{end}" {fault}')

    def test_series(self) -> None:
        cases: list[tuple[str, str, list[float]]] = [
            ("--basis chebyshev", "0 " * 60 + "1", [-cos(pi * (k + 0.5) / 60) for k in range(60)]),
            ("--basis legendre --from 2 --to 6", "0 0 1", [4 - 2 / sqrt(3), 4 + 2 / sqrt(3)]),
            ("--basis bernstein", "1 -1 1", [0.5, 0.5]), ("--basis bernstein --to 4", "-1 3", [1])]
        for options, text, expected in cases:
            for rounding in ("", "--round"):
                found = self.row(f"-a {options} {rounding}", text)["real"]
                self.assertEqual([round(x, 13) for x in found], [round(x, 13) for x in expected])

    def test_options_that_do_not_fit(self) -> None:
        for arguments, message in (("--from 0", "pass --real"), ("--real --from 2 --to 1", "interval"),
                                   ("--real --to 2x", "the right end"), ("--basis chebyshev --to inf", "finite"),
                                   ("--basis legendre --digits 30", "power basis only"),
                                   ("--tolerance -1", "not negative"), ("--tolerance 1e-3 --digits 30", "tolerance"),
                                   ("--real --seeds cauchy", "no seeds")):
            self.check_refused(f"solve -d 1 2 {arguments}", "", message)
