"""`rootnet modes`, against closed forms."""

import json
from math import acosh, cos, cosh, exp, pi, sin, sqrt, tan

from command_case import CommandCase, needs_gnuplot


class Modes(CommandCase):
    def check_eigenvalues(self, arguments: str, expected: list[float], tolerance: float = 1e-10) -> None:
        with self.subTest(arguments=arguments):
            found = json.loads(self.rootnet(f"modes -f json -n {len(expected)} {arguments}").output)["modes"]
            self.assertEqual(len(found), len(expected))
            for mode, value in zip(found, expected):
                self.assertAlmostEqual(mode["eigenvalue"], value, delta=tolerance * max(1, abs(value)))

    def test_fast_method(self) -> None:
        self.check_eigenvalues("-q x^2 --from -10 --to 10", [1, 3, 5, 7])
        self.check_eigenvalues("--from=-pi/2 --to pi/2 --first 3", [16, 25])
        self.check_eigenvalues("-p '1 - x**2' --from -1 --left bounded --right bounded", [0, 2, 6, 12])
        self.check_eigenvalues("--to pi -w 4 --breakpoints 1,pi/2 --right \"y' = 0\"", [1 / 16, 9 / 16])
        self.check_eigenvalues(f"--right \"y' = {2 / tan(2)}*y\"", [4])

    def test_infinite_and_periodic_ends(self) -> None:
        self.check_eigenvalues("-q x^2 --from -inf --to inf", [1, 3, 5])
        self.check_eigenvalues("-q -2/x --to inf", [-1, -1 / 4, -1 / 9])
        self.check_eigenvalues("--to 2*pi --periodic", [0, 1, 1, 4, 4])
        self.check_eigenvalues("--bloch pi/2", [(pi / 2) ** 2, (3 * pi / 2) ** 2])
        header, *lines = self.rootnet("modes --bloch 1 -n 1 --samples 3 -f csv").output.splitlines()
        self.assertEqual(header, "x,y0,y0_imag")
        for line in lines:
            x, real, imaginary = map(float, line.split(","))
            self.assertAlmostEqual(complex(real, imaginary), complex(cos(x), sin(x)), delta=1e-6)

    def test_fewer_modes_than_asked(self) -> None:
        well = "modes -f json -q -6/cosh(x)^2 --from -inf --to inf"
        done = self.rootnet(f"{well} -n 5 --samples 5")
        found = json.loads(done.output)
        self.assertEqual((len(found["modes"]), found["bound_states"], found["continuum"]), (2, 2, 0))
        self.assertIn("Only 2 modes are bound", done.errors)
        self.assertLess(found["x"][-1], 20)
        self.assertEqual(len(json.loads(self.rootnet(f"{well} --below -2").output)["modes"]), 1)

    def test_a_double_eigenvalue_is_marked(self) -> None:
        done = self.rootnet("modes -f json --periodic -n 3")
        self.assertEqual([mode["mixed"] for mode in json.loads(done.output)["modes"]], [False, True, True])
        self.assertIn("1 to 2", done.errors)

    def test_trainers(self) -> None:
        for method in ("lm", "bayes", "bfgs"):
            self.check_eigenvalues(f"--to pi --method {method} --tolerance 1e-8", [1, 4], 1e-8)
        self.check_eigenvalues("-p x^2 --from 1 --to e --method lm", [pi**2 + 0.25])
        self.check_eigenvalues("-p 1-x^2 --from -1 --left bounded --right bounded --method lm", [0, 2, 6])
        self.check_eigenvalues("--to pi --method lm --units 5 --tolerance 1e-2", [1], 1e-4)

    def test_a_trainer_does_not_hide_a_jump_in_p(self) -> None:
        problem = "modes -f json -n 1 -p 'x < 0.4 ? 1 : 4' -w 'x < 0.4 ? 1 : 4'"
        (exact,) = json.loads(self.rootnet(problem).output)["modes"]
        (mode,) = json.loads(self.rootnet(problem + " --method lm", code=1).output)["modes"]
        self.assertGreaterEqual(mode["error"] or float("inf"), abs(mode["eigenvalue"] - exact["eigenvalue"]))

    def test_nonlinear_equation(self) -> None:
        theta = 4 * acosh(exp(0.5))  # Bratu's solution with y(1/2) = 1
        self.check_eigenvalues("--equation '-lambda*exp(y)' --normalise 'y(1/2) = 1'",
                               [theta**2 / (2 * cosh(theta / 4) ** 2)])
        self.check_eigenvalues("--equation \"-2*y' - lambda*y\" --to pi", [2, 5])

    def test_tables(self) -> None:
        header, *lines = self.rootnet("modes --to pi -n 2").output.splitlines()
        self.assertEqual(header.split(), ["mode", "eigenvalue", "error", "status"])
        self.assertEqual([round(float(line.split()[1]), 9) for line in lines], [1, 4])
        header, *lines = self.rootnet("modes --to pi -n 2 --samples 7 -f csv").output.splitlines()
        self.assertEqual((header, len(lines)), ("x,y0,y1", 7))
        for line in lines:
            x, _, y = map(float, line.split(","))
            self.assertAlmostEqual(y, sqrt(2 / pi) * sin(2 * x), delta=1e-6)

    @needs_gnuplot
    def test_picture(self) -> None:
        self.assertIn("mode 2", self.rootnet("modes -n 3 -f svg").output)

    def test_bad_problems(self) -> None:
        for arguments, message in (("-q 'x +'", 'q "x +"'), ("-q t", 'q "t"'),
                                   ("-q 1,5", "decimals with a point"),
                                   ("-q 'x = 2'", "has no ="), ("-p -1", "must be positive"),
                                   ("--to 0/0", "the right end"), ("--to 0", "is empty"), ("-n 0", "at least 1"),
                                   ("-n -1", "--count"), ("--left free", "is not dirichlet"),
                                   ("--left 'y == 0'", "is not dirichlet"),
                                   ("--left 'y^2 = 0'", "not linear"), ("--left 'y = 1'", "equal 0"),
                                   ("--equation y --method fast", "needs a trainer"),
                                   ("--units 5", "trainers"), ("--to inf --method lm", "finite interval"),
                                   ("--to inf --periodic", "one period"), ("--below 3 -n 2", "excludes"),
                                   ("--periodic --left neumann", "excludes"),
                                   ("-p x -w x --left dirichlet", "choose neumann"),
                                   ("--equation y -q x", "excludes"), ("--method lm -n 40", "up to 30"),
                                   ("--equation y --normalise big", "is not like")):
            self.check_refused(f"modes {arguments}", "", message)
