"""Brings what users pass into the forms that the library takes, without rounding it."""

import math
import operator
from decimal import Decimal
from numbers import Integral, Rational
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

Array = NDArray[Any]

LARGEST_EXACT_INTEGER = 2**53
FLOATS = float, np.float16, np.float32
INTEGERS = int, np.integer
SINGLE_PRECISION = "efF"  # float16, float32 and complex64


def natural(name: str, value: int) -> int:
    if not 0 <= operator.index(value) < 2**63:
        raise ValueError(f"rootnet: {name} is {value}, but must be from 0 to 2**63 - 1")
    return value


def options(threads: int = 1, backward_stable: bool = False, rtol: float = 0, atol: float = 0) -> _core.Options:
    return _core.Options(natural("threads", threads), backward_stable, rtol, atol)


def real(name: str, x: Any) -> Any:
    """NumPy's complex numbers would pass for floats, without their imaginary part."""
    if np.iscomplexobj(x):
        raise TypeError(f"rootnet: {name} must be real, not {x!r}")
    return x


def bound(x: Any) -> Any:
    """An end of an interval or a domain, as a scalar that the library can read."""
    x = scalar(real("a bound", x))
    return float(x) if isinstance(x, Decimal) and x.is_infinite() else x


def scalar(x: Any) -> Any:
    """The number in an array without axes, and NaN for one that is masked."""
    if not isinstance(x, np.ndarray) or x.ndim != 0:
        return x
    return math.nan if getattr(x, "mask", False) else x[()]


def is_real_double(x: object) -> bool:
    return isinstance(x, FLOATS) or (isinstance(x, INTEGERS) and abs(int(x)) <= LARGEST_EXACT_INTEGER)


def is_double(x: object) -> bool:
    """Whether a double, or a pair of them, holds the number."""
    return is_real_double(x) or isinstance(x, (complex, np.complex64))


def text(x: Any) -> str:
    """A number as the library reads it exactly. Infinities and NaNs get their names."""
    x = scalar(x)
    if isinstance(x, (str, Decimal)):
        return str(x)
    if isinstance(x, (Integral, np.bool_)):
        return str(Decimal(int(x)))  # str alone refuses over 4,300 digits
    if isinstance(x, Rational):
        return f"{text(x.numerator)}/{text(x.denominator)}"
    if isinstance(x, (complex, np.complexfloating)):
        return complex_text(x.real, x.imag)
    if isinstance(x, (float, np.floating)):
        return "/".join(map(text, x.as_integer_ratio())) if np.isfinite(x) else str(x)
    raise TypeError(f"rootnet: {x!r} is not a number of a type that can be taken exactly")


def complex_text(re: Any, im: Any) -> str:
    return f"{text(re)}{'-' if im < 0 else '+'}{text(abs(im))}i"


def texts(numbers: Array) -> list[str]:
    return [text(x) for x in numbers.flat]


def unmasked(p: Any) -> Any:
    """Puts NaN for each masked coefficient, also in a list of rows. NumPy would use the value beneath."""
    if isinstance(p, np.ma.MaskedArray) and p.dtype.kind != "V" and np.any(p.mask):
        return np.where(p.mask, np.array(math.nan, p.dtype if p.dtype.kind in "fc" else object), p.data)
    if isinstance(p, (list, tuple)) and np.ma.MaskedArray in map(type, p):
        return [unmasked(row) for row in p]
    return p


def coefficients(p: Any) -> tuple[Array, bool]:
    """An array of float64 or complex128 if those hold p, else of objects; and whether p is in single precision."""
    p = unmasked(p)
    a = np.atleast_1d(np.asarray(p))
    if a.dtype.kind not in "biufcOU":
        raise TypeError(f"rootnet: coefficients must be numbers, not {a.dtype}")
    single = a.dtype.char in SINGLE_PRECISION
    if a.dtype.kind in "OU" or a.dtype.char in "gG":
        is_held = False
    elif a.dtype.kind in "iu":
        is_held = a.size == 0 or (is_double(a.min()) and is_double(a.max()))
    else:
        # In a list that also has floats, NumPy rounds large integers.
        is_held = isinstance(p, np.ndarray) or not np.any(abs(a.real) >= float(LARGEST_EXACT_INTEGER))
    if not is_held:
        a = np.atleast_1d(np.array(p, dtype=object))
        if not all(map(is_double, a.flat)):
            return a, False
        a = np.array(a.tolist()).reshape(a.shape)
    return a.astype(complex if a.dtype.kind == "c" else float, copy=False), single


def ascending_rows(a: Array) -> Array:
    """The polynomials along the last axis as the rows of a matrix, constant first. None at all counts as zero."""
    count = math.prod(a.shape[:-1])
    return a.reshape(count, a.shape[-1])[:, ::-1] if a.shape[-1] else np.zeros((count, 1), a.dtype)
