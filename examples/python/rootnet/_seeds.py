"""Neural seeds, which change the time of a solve and never its promise."""

from collections.abc import Sequence
from typing import Any, Optional

from . import _core
from ._arguments import ascending_rows, coefficients, natural
from ._core import NeuralSeeds


def pretrained_seeds(degree: int) -> NeuralSeeds:
    """Seeds for real polynomials whose coefficients are of one order of size."""
    return _core.pretrained_seeds(natural("the degree", degree))


def train_seeds(p: Any, *, hidden_units: Sequence[int] = (), iterations: Optional[int] = None,
                seed: int = 1) -> NeuralSeeds:
    """Learns seeds for the family of the polynomials along the last axis of p. Its `report` tells whether they pay."""
    rows = ascending_rows(coefficients(p)[0])
    if rows.dtype == object:
        raise ValueError("rootnet: seeds are for coefficients that doubles hold")
    train = _core.train_complex_seeds if rows.dtype == complex else _core.train_float_seeds
    return train(rows, [natural("a layer's width", units) for units in hidden_units],
                 None if iterations is None else natural("iterations", iterations), natural("the seed", seed))
