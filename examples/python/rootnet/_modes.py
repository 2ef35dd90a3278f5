"""Sturm-Liouville problems."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Optional, Union

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import Array, natural, real
from ._results import Status

Coefficient = Union[float, Callable[[float], float]]
Condition = Union[Literal["auto", "dirichlet", "neumann", "bounded"], tuple[float, float]]


@dataclass(frozen=True, eq=False)
class Modes:
    """Entry k belongs to the mode of index `first + k`. There are fewer than asked for if no more are bound."""

    eigenvalues: Array
    errors: Array  # cautious estimates of the absolute errors
    mixed: Array  # set where a neighbour is too close to tell the eigenfunctions apart
    status: Status
    continuum: float  # where the continuous spectrum begins
    bound_states: Optional[int]  # the number of all modes below it, if more were asked for
    extent: tuple[float, float]  # a finite stretch outside which the modes have decayed
    _found: _core.Modes = field(repr=False)

    def eigenfunction(self, k: int, x: ArrayLike, *, derivative: bool = False) -> Any:
        """Its values at x, orthonormal under the weight w. Only a Bloch wave can be complex."""
        points = np.asarray(real("x", x), float)
        values = self._found.evaluate(natural("k", k), points, derivative).reshape(points.shape)
        return (values if self._found.is_complex() else values.real.copy())[()]


def solve_modes(count: int = 1, *, interval: tuple[float, float], p: Coefficient = 1, q: Coefficient = 0,
                w: Coefficient = 1, left: Condition = "auto", right: Condition = "auto",
                bloch_phase: Optional[float] = None, first: int = 0, below: Optional[float] = None,
                breakpoints: Sequence[float] = (), tolerance: float = 1e-10, scan_points: int = 2048) -> Modes:
    """The modes of -(p y')' + q y = lambda w y: `count` of them from index `first` on, or all those `below` a limit.

    Either end may be infinite. A condition (alpha, beta) means alpha y + beta y' = 0, and "auto" means y = 0 where
    that can hold. A `bloch_phase` joins the two ends instead; 0 makes them periodic.
    """
    if below is not None and (count, first) != (1, 0):
        raise ValueError("rootnet: ask for the modes below a limit or for a count of them, not both")
    if bloch_phase is not None and (left, right) != ("auto", "auto"):
        raise ValueError("rootnet: a Bloch phase takes the place of the conditions at the ends")
    for value in interval, left, right, bloch_phase, below, breakpoints:
        real("a bound, a condition or a phase", value)
    range_errors: list[str] = []
    with np.errstate(all="ignore", over="call", under="call", call=lambda kind, _: range_errors.append(kind)):
        found = _core.solve_modes((p, q, w), range_errors, interval, left, right, breakpoints, bloch_phase,
                                  natural("first", first), natural("count", count), below, tolerance,
                                  natural("scan_points", scan_points))
    eigenvalues, errors, mixed, status, continuum, bound_states, extent = found.members()
    return Modes(eigenvalues, errors, mixed, Status(status), continuum, bound_states, (extent[0], extent[1]), found)
