"""`solve_modes` on problems with closed forms."""

import math
import unittest
from typing import Any

import numpy as np
from numpy.testing import assert_allclose

import rootnet

K = np.arange(4)


class Modes(unittest.TestCase):
    def test_a_string(self) -> None:
        modes = rootnet.solve_modes(4, interval=(0, math.pi), p=2, first=1)
        self.assertIs(modes.status, rootnet.Status.CONVERGED)
        assert_allclose(modes.eigenvalues, 2 * (K + 2)**2, rtol=1e-10)
        x = np.linspace(0, 3, 6).reshape(2, 3)
        assert_allclose(modes.eigenfunction(0, x), math.sqrt(2 / math.pi) * np.sin(2 * x), atol=1e-7)
        self.assertAlmostEqual(modes.eigenfunction(0, 0, derivative=True), 2 * math.sqrt(2 / math.pi), 5)

    def test_conditions(self) -> None:
        assert_allclose(rootnet.solve_modes(4, interval=(0, math.pi), left="neumann", right=(0, 1)).eigenvalues, K**2,
                        atol=1e-9)
        ring = rootnet.solve_modes(interval=(0, 1), bloch_phase=1, below=30)
        assert_allclose(ring.eigenvalues, [1, (2 * math.pi - 1)**2], rtol=1e-10)
        assert_allclose(ring.eigenfunction(0, 0.5), np.exp(0.5j), rtol=1e-7)

    def test_functions_that_raise_or_underflow_at_the_ends(self) -> None:
        hydrogen = rootnet.solve_modes(4, interval=(0, math.inf), q=lambda x: -2 / x + 2 / x**2)
        assert_allclose(hydrogen.eigenvalues, -1 / (K + 2)**2, atol=1e-10)
        well = rootnet.solve_modes(4, interval=(-math.inf, math.inf), q=lambda x: -6 / math.cosh(x)**2)
        assert_allclose(well.eigenvalues, [-4, -1], rtol=1e-10)
        self.assertEqual(well.bound_states, 2)
        for weight in (lambda x: math.exp(-x**2), lambda x: 2 * np.exp(-x * x)):
            hermite = rootnet.solve_modes(4, interval=(-math.inf, math.inf), p=weight, w=weight)
            assert_allclose(hermite.eigenvalues, 2 * K, atol=1e-9)

    def test_no_imaginary_part_is_dropped(self) -> None:
        problems: list[Any] = [{"q": lambda x: np.exp(1j * x)}, {"q": np.complex64(1j)}, {"left": np.array([1, 1j])},
                               {"bloch_phase": np.complex128(1j)}]
        for problem in problems:
            with self.assertRaisesRegex(TypeError, "^rootnet: .*must be real"):
                rootnet.solve_modes(interval=(0, 1), **problem)
        with self.assertRaisesRegex(TypeError, "x must be real"):
            rootnet.solve_modes(interval=(0, 1)).eigenfunction(0, np.array([0.5j]))

    def test_errors(self) -> None:
        with self.assertRaisesRegex(ValueError, "p must be positive"):
            rootnet.solve_modes(interval=(-1, 1), p=lambda x: x)
        with self.assertRaisesRegex(ValueError, "'robin'"):
            rootnet.solve_modes(interval=(0, 1), left="robin")  # type: ignore[arg-type]
        table: dict[float, float] = {}
        with self.assertRaises(KeyError):
            rootnet.solve_modes(interval=(0, 1), q=lambda x: table[x])
