"""Time the Python package on N(0,1) coefficients: single calls against numpy.roots, and a batch against C++.

Each time is the least of five runs. Set OPENBLAS_NUM_THREADS=1, so that both sides have one core.
"""

import argparse
import subprocess
import timeit
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import rootnet


def seconds_each(solve: Callable[[Any], object], inputs: Sequence[Any]) -> float:
    def run() -> None:
        for p in inputs:
            solve(p)

    return min(timeit.repeat(run, number=1, repeat=5)) / len(inputs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cpp", help="the program bench_million_rows")
    cpp = parser.parse_args().cpp
    rng = np.random.default_rng(1)

    calls: dict[str, Callable[[Any], object]] = {
        "roots": rootnet.roots, "solve": rootnet.solve, "real_roots": rootnet.real_roots}
    for degree, count in ((3, 2000), (10, 1000), (100, 20), (500, 1)):
        arrays = list(rng.standard_normal((count, degree + 1)))
        for form, inputs in (("array", arrays), ("list", [a.tolist() for a in arrays])):
            theirs = seconds_each(np.roots, inputs)
            times = {name: seconds_each(call, inputs) for name, call in calls.items()}
            print(f"degree {degree}, {form}: numpy.roots {theirs * 1e6:.1f} us;",
                  "; ".join(f"{name} {ours * 1e6:.2f} us, {theirs / ours:.1f}x" for name, ours in times.items()))

    in_cpp = float(subprocess.check_output([cpp]))
    rows = rng.standard_normal((1_000_000, 11))
    for order, matrix in (("rows", rows), ("columns", np.asfortranarray(rows))):
        for name in ("roots", "solve"):
            ours = seconds_each(calls[name], [matrix])
            print(f"a million of degree 10, stored by {order}: {name} {ours:.3f} s, {ours / in_cpp:.2f} of C++'s time")


if __name__ == "__main__":
    main()
