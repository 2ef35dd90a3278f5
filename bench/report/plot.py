"""Time and error against degree, drawn by gnuplot."""

import itertools
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from runs import PEERS, Case, Result


def plot(cases: Sequence[Case], path: Path) -> None:
    normal = [case for case in cases if case.family == "normal"]
    series = {"solve": ["solve"], "solve_batch_into": ["batch_into"]} | PEERS
    colours = [
        "#0072b2",
        "#56b4e9",
        "#d55e00",
        "#e69f00",
        "#009e73",
        "#cc79a7",
        "#555555",
    ]

    def panel(
        label: str, height: Callable[[Case, Result], float | None]
    ) -> list[str]:
        curves, data = [], []
        for (name, solvers), colour, point in zip(
            series.items(), colours, itertools.count(5, 1)
        ):
            points = [
                f"{case.degree} {y}"
                for case in normal
                if (result := case.fastest(solvers))
                and (y := height(case, result))
            ]
            if points:
                curves.append(
                    f"'-' with lp lw 2 pt {point} lc '{colour}' title '{name}'"
                )
                data += [*points, "e"]
        return (
            [f"set ylabel '{label}'", "plot " + ", ".join(curves), *data]
            if curves
            else []
        )

    script = [
        "set terminal pngcairo size 1200,500 font 'sans,11' noenhanced",
        "set multiplot layout 1,2 title 'Random normal coefficients'",
        "set logscale xy; set grid; set key top left Left reverse",
        "set xlabel 'Degree'; set xrange [1.7:*]; set format y '1e%T'",
        *panel(
            "Microseconds per polynomial",
            lambda _, result: 1e6 * result.seconds,
        ),
        "unset key",
        *panel("Worst relative error, eps", lambda _, result: result.error),
    ]
    image = subprocess.run(
        ["gnuplot"],
        input="\n".join(script).encode(),
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(image)
