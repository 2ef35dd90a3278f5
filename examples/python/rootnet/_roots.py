"""All complex roots."""

from decimal import Decimal
from typing import Any, Literal, Optional, Union

import numpy as np

from . import _core
from ._arguments import Array, ascending_rows, natural, options, texts
from ._core import ExactPolynomial, NeuralSeeds, plain_roots, plain_solve
from ._results import ComplexDecimal, DecimalSolution, Solution, Stability, Status, many, one, require_values
from ._series import polynomials

Polynomials = Union[Array, ExactPolynomial]


def exact(a: Polynomials) -> ExactPolynomial:
    return a if isinstance(a, ExactPolynomial) else ExactPolynomial(texts(a[::-1]))


def is_single(a: Polynomials) -> bool:
    return isinstance(a, ExactPolynomial) or a.ndim == 1


def is_exact(a: Polynomials) -> bool:
    return isinstance(a, ExactPolynomial) or a.dtype == object


def solve_single(a: Any, settings: _core.Options) -> Solution:
    if is_exact(a):
        return one(_core.solve_exact(exact(a), settings))
    return one((_core.solve_complex if a.dtype == complex else _core.solve_floats)(a[::-1], settings))


def solve_any(a: Any, settings: _core.Options, seeds: Optional[NeuralSeeds], details: bool) -> Solution:
    if seeds is not None and is_exact(a):
        raise ValueError("rootnet: seeds are for coefficients that doubles hold, in powers of x")
    if is_single(a) and seeds is None:
        return solve_single(a, settings)
    rows = ascending_rows(a)
    if is_exact(a):
        return many(_core.solve_exact_rows(texts(rows), rows.shape[1] - 1, settings), a.shape[:-1])
    found = (_core.solve_complex_rows if a.dtype == complex else _core.solve_float_rows)(rows, settings, seeds, details)
    if not is_single(a):
        return many(found, a.shape[:-1])
    # Without the seeds, a single call pads nothing, and names what is wrong.
    is_whole = found[3][0] == Status.CONVERGED and a[0] != 0
    return one((found[0][0], found[1].ravel(), found[2].ravel(), 0)) if is_whole else solve_single(a, settings)


def is_zero(a: Any) -> bool:
    return exact(a).is_zero() if is_exact(a) else not a.any()


def roots(p: Any, *, threads: int = 1, seeds: Optional[NeuralSeeds] = None) -> Array:
    """The roots of p, as `numpy.roots` gives them, but sorted and each proved to be within 4 eps |z|.

    The last axis of p holds coefficients, highest power first. Leading axes make a batch, whose result is always
    complex and is padded with NaN. p may also be a series of `numpy.polynomial`. Integers, fractions, decimals and
    strings are taken exactly.
    """
    if seeds is None and threads == 1:
        plain = plain_roots(p)
        if plain is not None:
            return plain
    a, single_precision = polynomials(p)
    settings = options(threads)
    if is_single(a) and is_exact(a):
        a = exact(a)
    if is_single(a) and is_zero(a):
        return np.empty(0)
    z = require_values(solve_any(a, settings, seeds, False), lambda i: is_zero(a[i]) or solve_single(a[i], settings))
    if z.shape == (0,):
        return np.empty(0)
    z = z.astype(np.complex64) if single_precision else z
    is_real = a.is_real() if is_single(a) and is_exact(a) else a.dtype == float
    return z.real.copy() if is_single(a) and is_real and not z.imag.any() else z


def solve(p: Any, *, rtol: float = 0, atol: float = 0, threads: int = 1, seeds: Optional[NeuralSeeds] = None,
          backward_stable: bool = False) -> Solution:
    """The roots in complex128, with proved radii, multiplicities and a status. It takes what `roots` takes.

    If each coefficient a may be off by rtol |a| + atol, the radii hold for all such polynomials. `backward_stable`
    keeps to machine arithmetic; the radii are still true, but may be large.
    """
    if seeds is None and threads == 1 and not (rtol or atol or backward_stable):
        plain = plain_solve(p)
        if plain is not None:
            return one(plain)
    a = polynomials(p, bool(rtol or atol))[0]
    return solve_any(a, options(threads, backward_stable, rtol, atol), seeds, True)


def solve_to_digits(p: Any, digits: int) -> DecimalSolution:
    """The roots of one polynomial to this many significant digits."""
    a = polynomials(p)[0]
    if not is_single(a):
        raise ValueError(f"rootnet: solve_to_digits takes one polynomial, not an array of shape {a.shape}")
    found, status = _core.solve_to_digits(exact(a), natural("digits", digits), options())
    return DecimalSolution([ComplexDecimal(Decimal(real), Decimal(imag)) for real, imag, _, _ in found],
                           [Decimal(root[2]) for root in found], [root[3] for root in found], Status(status))


def stability(p: Any, region: Literal["unit_circle", "left_half_plane"], *, rtol: float = 0, atol: float = 0,
              threads: int = 1) -> Union[Stability, Array]:
    """Whether every root is strictly inside the region, for every polynomial within the tolerance."""
    if region not in ("unit_circle", "left_half_plane"):
        raise ValueError(f"rootnet: the region is {region!r}, but must be 'unit_circle' or 'left_half_plane'")
    a = polynomials(p, bool(rtol or atol))[0]
    settings = options(threads, False, rtol, atol)
    found = solve_any(a, settings, None, True)
    require_values(found, lambda i: solve_single(a[i], settings))
    counts = np.count_nonzero(found.multiplicities, axis=-1)
    verdicts = _core.stability(found.roots, found.radii, counts, found.status, region == "unit_circle")
    return Stability(verdicts[0]) if is_single(a) else verdicts.reshape(a.shape[:-1])
