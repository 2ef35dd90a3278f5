"""Polynomial roots that are proved right, and the modes of Sturm-Liouville problems.

`roots` replaces `numpy.roots`. As there, an array holds the highest power first.
"""

from . import _core
from ._core import NeuralSeeds, SeedReport, load_seeds
from ._modes import Modes, solve_modes
from ._real_roots import real_roots, solve_real
from ._results import ComplexDecimal, DecimalSolution, Solution, Stability, Status
from ._roots import roots, solve, solve_to_digits, stability
from ._seeds import pretrained_seeds, train_seeds
from ._series import Bernstein

__version__ = ".".join(map(str, _core.version))
__all__ = [
    "Bernstein", "ComplexDecimal", "DecimalSolution", "Modes", "NeuralSeeds", "SeedReport", "Solution", "Stability",
    "Status", "load_seeds", "pretrained_seeds", "real_roots", "roots", "solve", "solve_modes", "solve_real",
    "solve_to_digits", "stability", "train_seeds",
]
