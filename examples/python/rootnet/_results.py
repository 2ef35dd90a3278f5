"""What the solvers return."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple, Union

import numpy as np

from ._arguments import Array


class Status(IntEnum):
    """How a solve ended. Only CONVERGED vouches for every value."""

    CONVERGED = 0
    SWEEP_LIMIT = 1
    OUT_OF_RANGE = 2
    INVALID_INPUT = 3
    RESOLUTION_LIMIT = 4
    CANCELLED = 5


STATUSES = tuple(Status)  # several times faster than Status(number)


class Stability(IntEnum):
    """Where the roots lie. INSIDE and OUTSIDE are proved; BOUNDARY is neither."""

    INSIDE = 0
    BOUNDARY = 1
    OUTSIDE = 2


@dataclass(eq=False)
class Solution:
    """Sorted roots, each within its radius of an exact one. An m-fold root stands m times.

    For many polynomials, `status` is an array, and rows are padded with NaN and multiplicity 0.
    """

    roots: Array
    radii: Array
    multiplicities: Array
    status: Union[Status, Array]


class ComplexDecimal(NamedTuple):
    real: Decimal
    imag: Decimal

    def __complex__(self) -> complex:
        return complex(self.real, self.imag)


@dataclass(frozen=True)
class DecimalSolution:
    """A Solution in decimals."""

    roots: list[ComplexDecimal]
    radii: list[Decimal]
    multiplicities: list[int]
    status: Status


def one(found: tuple[Array, Array, Array, int]) -> Solution:
    return Solution(found[0], found[1], found[2], STATUSES[found[3]])


def many(found: tuple[Array, Array, Array, Array], shape: tuple[int, ...]) -> Solution:
    """Gives a batch the leading axes of its input. Radii and multiplicities that were not asked for stay empty."""
    roots, radii, multiplicities = (x.reshape(*shape, x.shape[1]) if len(x) == len(found[3]) else x for x in found[:3])
    return Solution(roots, radii, multiplicities, found[3].reshape(shape))


def require_values(solution: Solution, refuse_row: Callable[[tuple[int, ...]], object]) -> Array:
    """The roots, for a call that has no status to return. `refuse_row(index)` raises if an invalid row matters."""
    if solution.status is Status.CONVERGED:
        return solution.roots
    statuses = np.asarray(solution.status)
    for position in np.argwhere((statuses != Status.CONVERGED) & (statuses != Status.OUT_OF_RANGE)):
        index = tuple(int(i) for i in position)
        status = Status(int(statuses[index]))
        place = f", in the polynomial at {list(index)}" if index else ""
        if status != Status.INVALID_INPUT:
            raise RuntimeError(f"rootnet: the roots could not be proved: {status.name.lower()}{place}")
        try:
            refuse_row(index)
        except ValueError as error:
            raise ValueError(f"{error}{place}") from None
    return solution.roots
