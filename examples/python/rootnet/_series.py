"""NumPy's series classes, and one for the basis that it lacks."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Optional

import numpy as np
from numpy import polynomial

from . import _core
from ._arguments import bound, coefficients, complex_text, text, texts


@dataclass(frozen=True, eq=False)
class Bernstein:
    """One coordinate of a Bezier curve with these control points, as x runs through the domain."""

    coef: Any
    domain: tuple[Any, Any] = (0, 1)


TO_POWERS: dict[type, Any] = {
    polynomial.Polynomial: np.asarray,
    polynomial.Chebyshev: polynomial.chebyshev.cheb2poly,
    polynomial.Legendre: polynomial.legendre.leg2poly,
    polynomial.Hermite: polynomial.hermite.herm2poly,
    polynomial.HermiteE: polynomial.hermite_e.herme2poly,
    polynomial.Laguerre: polynomial.laguerre.lag2poly,
}
SERIES = (Bernstein, *TO_POWERS)
SERIES_ON_DOMAIN = (Bernstein, polynomial.Chebyshev, polynomial.Legendre)


def domain_of(p: Any) -> tuple[Any, Any]:
    if len(p.domain) != 2:
        raise ValueError(f"rootnet: the domain of a series must have two ends, but it is {p.domain!r}")
    return bound(p.domain[0]), bound(p.domain[1])


def native_basis(p: Any) -> Optional[_core.Basis]:
    """The library's name for the basis, if it can take the series as it is."""
    if isinstance(p, Bernstein):
        if np.ndim(p.coef) != 1:
            raise ValueError("rootnet: the coefficients of a series must have one axis")
        return _core.Basis.bernstein
    if not isinstance(p, (polynomial.Chebyshev, polynomial.Legendre)):
        return None
    series: Any = p
    low, high = domain_of(p)
    is_complex = any(map(np.iscomplexobj, series.coef)) if series.coef.dtype == object else np.iscomplexobj(series.coef)
    if is_complex or series.window.tolist() != [-1, 1] or not low < high:
        return None
    return _core.Basis.chebyshev if isinstance(p, polynomial.Chebyshev) else _core.Basis.legendre


def exact_series(p: Any, basis: _core.Basis) -> _core.ExactSeries:
    return _core.ExactSeries(basis, texts(coefficients(p.coef)[0]), *map(text, domain_of(p)))


def fraction(x: Any) -> Fraction:
    if x != x or abs(x) == np.inf or x.imag != 0:
        raise ValueError(f"rootnet: the series has {x} where it needs a finite real number")
    return Fraction(int(x)) if isinstance(x, np.integer) else Fraction(*x.real.as_integer_ratio())


def in_powers(p: Any) -> _core.ExactPolynomial:
    """The same function in powers of x, without rounding."""
    basis = native_basis(p)
    if basis is not None:
        return exact_series(p, basis).to_polynomial()
    # NumPy's own conversions are exact on fractions.
    domain, window = ([fraction(x) for x in ends] for ends in (p.domain, p.window))
    if domain[0] == domain[1]:
        raise ValueError("rootnet: the domain of the series is a single point")
    untyped: Any = polynomial
    variable = np.array(untyped.polyutils.mapparms(domain, window))
    convert = next(function for kind, function in TO_POWERS.items() if isinstance(p, kind))

    def converted(part: str) -> list[Fraction]:
        powers = convert(np.array([fraction(getattr(c, part)) for c in p.coef]))
        composed = powers[-1:]
        for c in powers[-2::-1]:
            composed = untyped.polynomial.polymul(composed, variable)
            composed[0] += c
        if any(isinstance(c, float) for c in composed):
            raise RuntimeError(f"rootnet: NumPy {np.__version__} rounds when it converts this series")
        return [*composed, *[Fraction(0)] * (len(p.coef) - len(composed))]

    return _core.ExactPolynomial([complex_text(*parts) for parts in zip(converted("real"), converted("imag"))])


def polynomials(p: Any, has_tolerance: bool = False) -> tuple[Any, bool]:
    """As `coefficients`, but a series whose terms are not plain powers becomes an ExactPolynomial."""
    if not isinstance(p, SERIES):
        return coefficients(p)
    series: Any = p
    if isinstance(p, polynomial.Polynomial) and np.array_equal(series.domain, series.window):
        return coefficients(series.coef[::-1])
    if has_tolerance:
        raise ValueError("rootnet: a tolerance is for the coefficients of plain powers of x, not those of a series")
    return in_powers(p), False
