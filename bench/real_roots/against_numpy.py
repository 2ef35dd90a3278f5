"""Time the roots of Chebyshev series beside NumPy's chebroots, and print a Markdown table."""

import argparse
import subprocess
import timeit
from pathlib import Path

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray

NUMPY_LIMIT = 1000  # its time grows with the cube of the degree


def families(degree: int) -> dict[str, NDArray[np.float64]]:
    """Random coefficients, and a sine wave whose last coefficients are rounding errors."""
    frequency = {20: 2, 100: 50, 1000: 850}.get(degree, 0.9 * degree)
    angles = np.pi * np.arange(2 * degree) / degree
    wave = np.fft.rfft(np.sin(frequency * np.cos(angles) + 0.3)).real / degree
    wave[[0, -1]] /= 2
    wave[-1] = wave[-1] or 1e-17
    return {"random": np.random.default_rng(degree).standard_normal(degree + 1), "noisy tail": wave}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="bench_real_roots")
    program = parser.parse_args().program
    print("| Series | Degree | Roots | `real_roots`, ms | `chebroots`, ms | Ratio |\n|---|---|---|---|---|---|")
    for degree in (20, 100, 1000, 10000):
        for name, series in families(degree).items():
            line = " ".join(repr(float(term)) for term in series)
            answer = subprocess.run([program, "--series"], input=line, capture_output=True, text=True, check=True)
            nanoseconds, roots = answer.stdout.split()
            ours = float(nanoseconds) / 1e6
            peer = " | "
            if degree <= NUMPY_LIMIT:
                times = timeit.repeat(lambda: chebyshev.chebroots(series),  # type: ignore[no-untyped-call]
                                      number=1, repeat=2 + 2000 // degree)
                peer = f"{1e3 * min(times):.3g} | {1e3 * min(times) / ours:.0f}"
            print(f"| {name} | {degree} | {roots} | {ours:.3g} | {peer} |")


if __name__ == "__main__":
    main()
