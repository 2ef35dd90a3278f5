"""Time `rootnet solve` against MPSolve and PARI/GP on polynomials with whole coefficients.

Each program reads the polynomial, and prints all roots, on one thread. Times are CPU seconds of the whole
process. A peer is stopped once it has taken twice our time, or --patience seconds if that is longer.
"""

import argparse
import math
import random
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

Coefficients = list[int]  # ascending


def product(p: Coefficients, q: Coefficients) -> Coefficients:
    return [sum(a * q[k - i] for i, a in enumerate(p) if 0 <= k - i < len(q)) for k in range(len(p) + len(q) - 1)]


def wilkinson(degree: int) -> Coefficients:
    return product(wilkinson(degree - 1), [-degree, 1]) if degree else [1]


def chebyshev(degree: int) -> Coefficients:
    before, last = [1], [0, 1]
    for _ in range(degree - 1):
        before, last = last, [2 * a - b for a, b in zip([0, *last], [*before, 0, 0])]
    return last


def mandelbrot(degree: int) -> Coefficients:
    half = mandelbrot(degree // 2) if degree else []
    return [1, *product(half, half)]


def mignotte(degree: int) -> Coefficients:
    """x^n - 2 (101 x - 1)^2."""
    return [-2, 404, -20402, *[0] * (degree - 3), 1]


def uniform(degree: int) -> Coefficients:
    generator = random.Random(degree)
    return [generator.randrange(-2**63, 2**63) for _ in range(degree + 1)]


def cpu_seconds(command: list[str], limit: float | None = None) -> float:
    """Infinite if the limit was reached."""
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = used()
    try:
        subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True, timeout=limit)
    except subprocess.TimeoutExpired:
        return math.inf
    return used() - start


def peer_commands(p: Coefficients, digits: int, folder: Path) -> dict[str, list[str]]:
    lines = "".join(f"{a}\n" for a in p)
    (folder / "p.pol").write_text(f"Degree={len(p) - 1};\nMonomial;\nReal;\nInteger;\n\n{lines}")
    (folder / "p.gp").write_text(f"default(realprecision, {digits});\nprint(polroots(Polrev({p})));\nquit\n")
    commands = {"MPSolve": ["mpsolve", "-j1", "-Ga", "-o", str(digits), str(folder / "p.pol")],
                "PARI": ["gp", "-q", "-s", "200M", str(folder / "p.gp")]}
    return {name: command for name, command in commands.items() if shutil.which(command[0])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="the rootnet program")
    parser.add_argument("--digits", type=int, default=16, help="16 stands for results in double")
    parser.add_argument("--patience", type=float, default=2)
    parser.add_argument("--peer", help="another program, run as PEER DIGITS FILE on ascending coefficients")
    arguments = parser.parse_args()

    digits = [] if arguments.digits == 16 else ["--digits", str(arguments.digits)]
    cases = (wilkinson, 100), (chebyshev, 200), (mandelbrot, 255), (mignotte, 100), (uniform, 100), (uniform, 1000)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "p.txt"
        for family, degree in cases:
            p = family(degree)
            file.write_text(" ".join(map(str, p)) + "\n")
            ours = cpu_seconds([arguments.command, "solve", "--ascending", "--threads", "1", *digits, str(file)])
            peers = peer_commands(p, arguments.digits, Path(folder))
            if arguments.peer:
                peers[Path(arguments.peer).name] = [arguments.peer, str(arguments.digits), str(file)]
            limit = max(2 * ours, arguments.patience)
            ratios = {name: cpu_seconds(command, limit) / ours for name, command in peers.items()}
            shown = (f"{name} " + (f"{ratio:.1f}" if ratio < math.inf else f"over {limit / ours:.1f}")
                     for name, ratio in ratios.items())
            print(f"{family.__name__} {degree}: {ours:.4f} s; times as long: {', '.join(shown)}", flush=True)


if __name__ == "__main__":
    main()
