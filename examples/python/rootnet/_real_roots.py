"""The real roots on an interval."""

import math
from typing import Any

import numpy as np

from . import _core
from ._arguments import Array, ascending_rows, bound, coefficients, is_real_double, options, text, texts
from ._results import Solution, Status, many, one, require_values
from ._roots import exact, is_exact, is_single
from ._series import SERIES_ON_DOMAIN, Bernstein, domain_of, exact_series, native_basis, polynomials


def solve_series(p: Any, basis: _core.Basis) -> Solution:
    c = coefficients(p.coef)[0]
    domain = domain_of(p)
    if c.dtype == float and all(map(is_real_double, domain)):
        return one(_core.solve_float_series(basis, c, *domain))
    return one(_core.solve_exact_series(exact_series(p, basis)))


def solve_row_by_row(rows: Array, low: str, high: str, settings: _core.Options) -> tuple[Array, Array, Array, Array]:
    shape = len(rows), rows.shape[1] - 1
    found = np.full(shape, np.nan), np.full(shape, np.nan), np.zeros(shape, np.intc)
    statuses = np.full(len(rows), Status.INVALID_INPUT, np.intc)
    for i, row in enumerate(rows):
        try:
            p = _core.ExactPolynomial(texts(row))
        except ValueError:
            continue
        if not p.is_zero():
            *parts, statuses[i] = _core.solve_real_exact(p, low, high, settings)
            for array, part in zip(found, parts):
                array[i, :len(part)] = part
    return (*found, statuses)


def solve_on(a: Any, low: Any, high: Any, settings: _core.Options, details: bool) -> Solution:
    if not is_exact(a) and a.dtype == float and is_real_double(low) and is_real_double(high):
        if is_single(a):
            return one(_core.solve_real_floats(a[::-1], low, high, settings))
        return many(_core.solve_real_rows(ascending_rows(a), low, high, settings, details), a.shape[:-1])
    if is_single(a):
        return one(_core.solve_real_exact(exact(a), text(low), text(high), settings))
    return many(solve_row_by_row(ascending_rows(a), text(low), text(high), settings), a.shape[:-1])


def interval(p: Any, low: Any, high: Any) -> tuple[Any, Any]:
    usual = domain_of(p) if isinstance(p, SERIES_ON_DOMAIN) else (-math.inf, math.inf)
    if not isinstance(p, Bernstein) and usual[0] > usual[1]:  # NumPy's domains may run backward
        usual = usual[::-1]
    return usual[0] if low is None else bound(low), usual[1] if high is None else bound(high)


def solve_real(p: Any, low: Any = None, high: Any = None, *, rtol: float = 0, atol: float = 0,
               threads: int = 1) -> Solution:
    """`real_roots` in float64, with proved radii, multiplicities and a status.

    With a tolerance, it gives every place where a polynomial within it may have a real root.
    """
    basis = native_basis(p)
    if basis is not None and low is None and high is None and rtol == atol == 0:
        return solve_series(p, basis)
    a = polynomials(p, bool(rtol or atol))[0]
    return solve_on(a, *interval(p, low, high), options(threads, False, rtol, atol), True)


def real_roots(p: Any, low: Any = None, high: Any = None, *, threads: int = 1) -> Array:
    """Exactly the real roots of p on [low, high], ascending, an m-fold root m times. It takes what `roots` takes.

    By default the interval is the whole line, but the domain of a Chebyshev, Legendre or Bernstein series.
    """
    ends = -math.inf if low is None else low, math.inf if high is None else high
    if threads == 1 and is_real_double(ends[0]) and is_real_double(ends[1]):
        plain = _core.plain_real_roots(p, *ends)
        if plain is not None:
            return plain
    if native_basis(p) is not None:
        return require_values(solve_real(p, low, high), lambda index: None)
    a, single_precision = polynomials(p)
    ends = interval(p, low, high)
    settings = options(threads)
    x = require_values(solve_on(a, *ends, settings, False), lambda i: solve_on(a[i], *ends, settings, False))
    return x.astype(np.float32) if single_precision else x
