"""Time `rootnet solve` against numpy.loadtxt and a numpy.roots loop, on one file of random polynomials.

The command parses, solves and prints every row, into a pipe that `wc` drains. NumPy prints nothing. It
may be timed on the first rows only, and its time is then scaled to the whole file.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

NUMPY_WRITES = """
import sys, numpy
shape = int(sys.argv[2]), int(sys.argv[3]) + 1
numpy.savetxt(sys.argv[1], numpy.random.default_rng(1).standard_normal(shape))
"""

NUMPY_SOLVES = """
import sys, time, numpy
start = time.perf_counter()
for row in numpy.loadtxt(sys.argv[1], max_rows=int(sys.argv[2])):
    numpy.roots(row)
print(time.perf_counter() - start)
"""


def run_numpy(program: str, *arguments: object) -> str:
    """In a process of its own, so that its BLAS starts with one thread."""
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.check_output(command, env=environment, text=True)


def time_command(command: list[str], lines: int) -> float:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as solver:
        printed = int(subprocess.check_output(["wc", "-l"], stdin=solver.stdout))
    if solver.returncode != 0 or printed != lines:
        raise SystemExit(f"{command} ended with {solver.returncode}, after {printed} lines of {lines}")
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="the rootnet program")
    parser.add_argument("folder", type=Path, help="where the input is written, and found again")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--degree", type=int, default=10)
    parser.add_argument("--numpy-rows", type=int, default=100_000)
    arguments = parser.parse_args()

    rows, degree = arguments.rows, arguments.degree
    file = arguments.folder / f"rows_{rows}_degree_{degree}.txt"
    if not file.exists():
        run_numpy(NUMPY_WRITES, file, rows, degree)

    share = min(arguments.numpy_rows, rows)
    numpy_seconds = float(run_numpy(NUMPY_SOLVES, file, share)) * rows / share
    print(f"numpy, scaled from {share} rows: {numpy_seconds:.1f} s")
    roots = rows * degree + 1
    for choice, lines in (("-f csv -j 1", roots), ("-f json -j 1", rows + 2), ("-f table -j 1", roots),
                          ("-f csv -j 1 --round", roots), (f"-f csv -j {os.cpu_count()}", roots)):
        options = ["--descending", *choice.split()]
        seconds = time_command([arguments.command, "solve", str(file), *options], lines)
        print(f"rootnet {' '.join(options)}: {seconds:.2f} s, {numpy_seconds / seconds:.1f} times faster")


if __name__ == "__main__":
    main()
