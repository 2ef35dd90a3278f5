"""Formulas mean what they say, or are refused with the place and what to write."""

import json
from math import pi

from command_case import CommandCase


class Formulas(CommandCase):
    def eigenvalue(self, arguments: str) -> float:
        return float(json.loads(self.rootnet(f"modes -f json -n 1 {arguments}").output)["modes"][0]["eigenvalue"])

    def test_a_chain_of_comparisons(self) -> None:
        plain = self.eigenvalue("--to pi -q '(x > 1) * (x < 2)'")
        self.assertTrue(1.5 < plain < 1.6)
        for q in ("1<x<2", "2 >= x > 1", "0 < 1 < x < 2 ? 1 : 0", "max(0, 2 < 2*x ≤ 4)", "x < 0 || 1 < x < 2"):
            self.assertAlmostEqual(self.eigenvalue(f"--to pi -q '{q}'"), plain, delta=1e-9, msg=q)

    def test_typographic_symbols(self) -> None:
        self.assertAlmostEqual(self.eigenvalue("-q 'x²' --from=−3×π --to 10"), 1, delta=1e-9)
        self.assertAlmostEqual(self.eigenvalue("--equation '−2·y′ − λ*y' --to π --left 'y = 0'"), 2, delta=1e-8)
        self.assertAlmostEqual(self.eigenvalue("--to π --right 'y′ = 0'"), 0.25, delta=1e-9)

    def test_an_error_has_a_place_and_advice(self) -> None:
        for q, message in (("1 + 2x", "character 5: 2x: write 2*x"), ("π(x + 1)", "character 1: π(: write π*("),
                           ("π + t", 'character 5: "t" is unknown; the names allowed are x, pi, e, and the functions'),
                           ("sin x", "write sin(x)"), ("sin^2(x)", "sin(x)^2"), ("|x|", "write abs(x)"),
                           ("(x + (1)", "character 1: this ( is never closed"), ("x)", "character 2: this )"),
                           ("x * / 2", "character 5: a value must come before"), ("x ? 1", "write a choice as"),
                           ("1 < x > 0", "join these with &&"), ("exp(1,5)", "decimals with a point"),
                           ("1<(" * 12 + "x" + ")<2" * 12, "too long")):
            self.check_refused(f"modes -q '{q}'", "", message)
        self.check_refused("modes --left 'y′ = 2y'", "", "\"y′ = 2y\", character 6: 2y: write 2*y")

    def test_counts_are_decimal(self) -> None:
        self.assertAlmostEqual(self.eigenvalue("--first 010"), (11 * pi) ** 2, delta=1e-6)
        self.check_roots("-d --skip-rows 010", "1 -1\n" * 10 + "1 -2\n", [[2]])
        self.check_refused("modes --first 0x10", "", "not a whole number")
