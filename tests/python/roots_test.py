"""`rootnet.roots` beside `numpy.roots`, and what it adds."""

import unittest
from decimal import Decimal, localcontext
from fractions import Fraction
from math import comb
from typing import Any

import numpy as np
from numpy import polynomial
from numpy.testing import assert_allclose, assert_array_equal

import rootnet
from rootnet import Stability, Status

numpy_roots: Any = np.roots
NAN = complex(np.nan, np.nan)


def wilkinson(degree: int) -> list[int]:
    p = [1]
    for root in range(1, degree + 1):
        p = [a - root * b for a, b in zip([*p, 0], [0, *p])]
    return p


class LikeNumpy(unittest.TestCase):
    def check(self, p: Any) -> None:
        ours, theirs = rootnet.roots(p), numpy_roots(p)
        self.assertEqual((ours.dtype, ours.shape), (theirs.dtype, theirs.shape), repr(p))
        assert_array_equal(ours, np.sort(ours))
        if len(ours):
            distances = abs(ours[:, None] - theirs)
            self.assertLessEqual(max(distances.min(0).max(), distances.min(1).max()), 1e3 * np.finfo(ours.dtype).eps)

    def test_dtypes(self) -> None:
        for dtype in ("i1", "i4", "i8", "f4", "f8", ">f8", "c8", "c16"):
            for p in ([1, -6, 11, -6], [2, 0, 1, 3], [2, 1]):
                self.check(np.array(p, dtype))
        self.check(np.array([2, 3, 1], "u8"))
        self.check(np.array([True, False, True]))

    def test_sequences(self) -> None:
        for p in ([1, -3, 2], (1.5, 2, 7), [1j, 2, 3], range(1, 6), np.poly1d([1, 2, 3]), [np.float32(1), 2, -3]):
            self.check(p)

    def test_empty_and_constant_input(self) -> None:
        for p in ([], np.empty(0), [0], [0.0, 0.0], [0j], [3], [0, 0, 3.0], np.array([3], "f4"), [3j]):
            self.check(p)

    def test_leading_and_trailing_zeros(self) -> None:
        for p in ([0, 0, 1, -3, 2], [1, -3, 2, 0, 0], [0, 1, 0, 1, 0], [0, 1j, 2, 0], [1.0, 0, 0]):
            self.check(p)
        assert_array_equal(rootnet.roots([1, -3, 2, 0, 0]), [0, 0, 1, 2])

    def test_strided_arrays(self) -> None:
        matrix = np.random.default_rng(1).standard_normal((12, 12))
        packed = np.zeros(12, [("flag", "u1"), ("value", "f8")])
        packed["value"] = matrix[0]
        for p in (matrix[:, 3], matrix[2, ::-2], matrix.diagonal(), (matrix + 1j * matrix.T)[::3, 1], packed["value"]):
            self.check(p)

    def test_bad_input(self) -> None:
        for p in ([1, np.nan], [np.inf, 1, 2], np.array([1, complex(0, np.inf)]), [Decimal("nan"), 1], ["x", 1]):
            with self.assertRaisesRegex(ValueError, "^rootnet: .*coefficient"):
                rootnet.roots(p)
        for p in (None, [1, None], np.array([1, 2], "m8[s]")):
            with self.assertRaisesRegex(TypeError, "^rootnet: "):
                rootnet.roots(p)
        for threads in (-1, 2000):
            with self.assertRaisesRegex(ValueError, "threads"):
                rootnet.roots([1, 2, 3], threads=threads)


class Arguments(unittest.TestCase):
    def test_a_masked_coefficient_is_not_a_number(self) -> None:
        masked: Any = np.ma.masked_array
        for dtype in ("f8", "f4", "i8", "c16", "O"):
            p = masked([1, -3, 2], [0, 1, 0], dtype)
            calls: list[Any] = [rootnet.roots, rootnet.solve, rootnet.real_roots]
            for call in calls:
                with self.assertRaisesRegex(ValueError, "coefficient 1"):
                    call(p)
            whole = masked([1, -3, 2], [0, 0, 0], dtype)
            assert_array_equal(rootnet.roots(whole), [1, 2])
            for rows in (masked([whole, p]), [whole, p]):
                assert_array_equal(rootnet.solve(rows).status, [Status.CONVERGED, Status.INVALID_INPUT])

    def test_arrays_without_axes_are_numbers(self) -> None:
        assert_array_equal(rootnet.roots([np.array(1.0), np.array(2e20)]), [-2e20])
        assert_array_equal(rootnet.real_roots([1, 0, -1], np.array(0.0), Decimal("inf")), [1])

    def test_bounds_must_be_real(self) -> None:
        for low in (2j, np.complex128(2j), np.complex64(2j)):
            with self.assertRaisesRegex(TypeError, "^rootnet: .*must be real"):
                rootnet.real_roots([1, -1], low)
            with self.assertRaisesRegex(TypeError, "^rootnet: .*must be real"):
                rootnet.real_roots(polynomial.Chebyshev([1, 2], domain=[low, 1]))


class Batches(unittest.TestCase):
    def test_every_layout_gives_the_roots_of_each_row(self) -> None:
        rng = np.random.default_rng(2)
        for a in (rng.standard_normal((3, 400, 6)), rng.standard_normal((3, 400, 12)).view(complex)):
            expected = rootnet.roots(a)
            self.assertEqual((expected.shape, expected.dtype), ((3, 400, 5), complex))
            for index in ((0, 0), (1, 17), (2, 399)):
                assert_allclose(np.poly(expected[index]) * a[index][0], a[index], atol=1e-12)
            packed = np.zeros(a.shape, [("flag", "u1"), ("value", a.dtype)])
            packed["value"] = a
            for same in (np.asfortranarray(a), a.repeat(2, -1)[..., ::2], a[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1],
                         packed["value"], a.tolist()):
                assert_array_equal(rootnet.roots(same, threads=2), expected)
                assert_array_equal(rootnet.roots(same[1]), expected[1])
            assert_array_equal(rootnet.roots(np.broadcast_to(a[0, 0], (4, 6))), [expected[0, 0]] * 4)

    def test_short_rows_are_padded(self) -> None:
        for one in (1.0, Fraction(1)):
            rows = [[one, -3, 2], [0, 2, -1], [0, 0, 0], [1, 0, 0]]
            assert_array_equal(rootnet.roots(rows), np.array([[1, 2], [0.5, NAN], [NAN, NAN], [0, 0]]))
            found = rootnet.solve(rows)
            assert_array_equal(found.status, [0, 0, Status.INVALID_INPUT, 0])
            assert_array_equal(found.multiplicities, [[1, 1], [1, 0], [0, 0], [2, 2]])

    def test_empty_batches(self) -> None:
        for shape, result in (((0, 4), (0, 3)), ((2, 0, 3), (2, 0, 2)), ((2, 1), (2, 0)), ((2, 0), (2, 0))):
            self.assertEqual(rootnet.roots(np.ones(shape)).shape, result)
            self.assertEqual(rootnet.solve_real(np.ones(shape)).radii.shape, result)

    def test_a_bad_row_is_named(self) -> None:
        rows = np.ones((2, 3, 4), "f4")
        self.assertEqual(rootnet.roots(rows).dtype, np.complex64)
        rows[1, 2, 0] = np.nan
        calls: list[Any] = [rootnet.roots, rootnet.real_roots]
        for call in calls:
            with self.assertRaisesRegex(ValueError, r"coefficient 3 .*at \[1, 2\]"):
                call(rows)


class Exact(unittest.TestCase):
    def test_integers_are_not_rounded(self) -> None:
        assert_allclose(rootnet.roots(wilkinson(30)), range(1, 31), rtol=1e-15)
        n = 2**31 + 1  # a double does not hold its square
        for p in ([1, -2 * n, n * n], [1.0, -2 * n, n * n], np.array([1, -2 * n, n * n]), [[1, -2 * n, n * n]]):
            assert_array_equal(rootnet.solve(p).multiplicities.ravel(), [2, 2])
            assert_array_equal(rootnet.roots(p).ravel(), [n, n])
        assert_allclose(rootnet.roots([10**5000, -3 * 10**5000]), [3], rtol=1e-15)

    def test_fractions_decimals_and_text(self) -> None:
        for kind in (Fraction, Decimal, str):
            found = rootnet.solve([kind("1"), kind("-0.2"), kind("0.01")])
            assert_array_equal(found.multiplicities, [2, 2])
            assert_allclose(found.roots, [0.1, 0.1], rtol=1e-15)
        assert_array_equal(rootnet.solve([1, -0.2, 0.01]).multiplicities, [1, 1])
        assert_allclose(rootnet.roots([Fraction(1, 3), 1 - 2j]), [-3 + 6j], rtol=1e-15)

    def test_long_doubles_keep_their_digits(self) -> None:
        eps = np.finfo(np.longdouble).eps
        assert_allclose(rootnet.roots(np.array([1, -2, 1 + eps])).imag, np.sqrt(float(eps)) * np.array([-1, 1]), 1e-5)

    def test_digits(self) -> None:
        found = rootnet.solve_to_digits([1, 0, -2], 200)
        with localcontext() as context:
            context.prec = 250
            self.assertLessEqual(abs(found.roots[1].real - Decimal(2).sqrt()), found.radii[1])
        self.assertLess(found.radii[1], Decimal("2e-199"))
        self.assertEqual((complex(found.roots[0]), found.status), (-2**0.5, Status.CONVERGED))
        with self.assertRaisesRegex(ValueError, "digits"):
            rootnet.solve_to_digits([1, 2], 0)


class Answers(unittest.TestCase):
    def test_radii_hold_the_exact_roots(self) -> None:
        found = rootnet.solve([9, 0, -1])
        self.assertIs(found.status, Status.CONVERGED)
        self.assertLessEqual(abs(Fraction(found.roots[1].real) - Fraction(1, 3)), found.radii[1])
        self.assertLess(found.radii[1], 4e-16)
        self.assertIs(rootnet.solve([1e-300, 1e300]).status, Status.OUT_OF_RANGE)
        with self.assertRaisesRegex(ValueError, "the polynomial is zero"):
            rootnet.solve([0, 0])

    def test_a_tolerance_joins_what_it_cannot_part(self) -> None:
        assert_array_equal(rootnet.solve([1, -0.2, 0.01], rtol=1e-15).multiplicities, [2, 2])
        with self.assertRaisesRegex(ValueError, "tolerance"):
            rootnet.solve([1, 2], atol=-1)

    def test_stability(self) -> None:
        self.assertIs(rootnet.stability([1, 3, 2], "left_half_plane"), Stability.INSIDE)
        self.assertIs(rootnet.stability([1, 3, 2], "unit_circle"), Stability.OUTSIDE)
        self.assertIs(rootnet.stability([1, -0.999], "unit_circle", rtol=0.01), Stability.BOUNDARY)
        assert_array_equal(rootnet.stability([[0, 2, 1], [1, 0, 1], [1, 0, 4]], "unit_circle"), list(Stability))

    def test_real_roots(self) -> None:
        p = np.polymul([1, 0, 1e-30], [1, -4, 5, -2]).tolist()
        self.assertEqual(len(rootnet.real_roots(p, high=0.5)), 0)
        assert_array_equal(rootnet.real_roots([1, -4, 5, -2]), [1, 1, 2])
        assert_array_equal(rootnet.solve_real([1, -4, 5, -2], 0, 1.5).multiplicities, [2, 2])
        assert_array_equal(rootnet.real_roots([1, -1 - 1j, 1j]), [1])
        assert_allclose(rootnet.real_roots(wilkinson(30), Fraction(57, 2)), [29, 30], rtol=1e-15)
        for one in (1, Decimal(1)):
            assert_array_equal(rootnet.real_roots([[one, -3, 2], [1, 0, 1], [1, 0, -4]], 0),
                               np.array([[1, 2], [np.nan, np.nan], [2, np.nan]]))
        with self.assertRaisesRegex(ValueError, "not an interval"):
            rootnet.real_roots([1, 2], 1, 0)


class Series(unittest.TestCase):
    def test_every_class_and_domain(self) -> None:
        classes: Any = polynomial
        layouts: Any = {}, {"domain": [0.1, 7]}, {"domain": [5, -2]}, {"domain": [0, 1], "window": [2, 5]}
        for name in ("Polynomial", "Chebyshev", "Legendre", "Hermite", "HermiteE", "Laguerre"):
            kind = getattr(classes, name)
            for layout in layouts:
                with self.subTest(name, **layout):
                    p = kind.fromroots([0.25, 0.5, 0.75], **layout)
                    assert_allclose(rootnet.roots(p), [0.25, 0.5, 0.75], rtol=1e-9)
                    assert_allclose(rootnet.real_roots(p), [0.25, 0.5, 0.75], rtol=1e-9)
                    assert_allclose(rootnet.real_roots(p, 0.4, 0.6), [0.5], rtol=1e-9)
                    assert_allclose(rootnet.roots(kind.fromroots([1j, 2], **layout)), [1j, 2], 1e-9)

    def test_high_degree(self) -> None:
        nodes = np.cos(np.pi * (np.arange(300)[::-1] + 0.5) / 300)
        assert_allclose(rootnet.real_roots(polynomial.Chebyshev([0] * 300 + [1])), nodes, atol=1e-15)
        hermite: Any = polynomial.hermite
        assert_allclose(rootnet.roots(hermite.Hermite.basis(60)), hermite.hermgauss(60)[0], rtol=1e-14)

    def test_real_roots_keep_to_the_domain(self) -> None:
        p = polynomial.Chebyshev([-3, 1])
        self.assertEqual((len(rootnet.real_roots(p)), rootnet.real_roots(p, high=np.inf).tolist()), (0, [3]))

    def test_exact_complex_coefficients(self) -> None:
        coef: Any = [Fraction(1, 4), 1j]
        assert_array_equal(rootnet.roots(polynomial.Chebyshev(coef)), [0.25j])

    def test_bernstein(self) -> None:
        assert_array_equal(rootnet.real_roots(rootnet.Bernstein([1, -1], ("2", "10")), 3), [6])
        with self.assertRaisesRegex(ValueError, "two ends"):
            rootnet.real_roots(rootnet.Bernstein([1, -1], (0, 1, 2)))  # type: ignore[arg-type]
        assert_array_equal(rootnet.real_roots(rootnet.Bernstein([1, -1, 1], (2, 6))), [4, 4])
        cube = [Fraction(comb(k, 3), comb(5, 3)) - Fraction(1, 27) for k in range(6)]
        assert_allclose(rootnet.real_roots(rootnet.Bernstein(cube)), [1 / 3], rtol=1e-15)
