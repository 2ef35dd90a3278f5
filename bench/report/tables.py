"""The report's Markdown tables."""

import itertools
from collections.abc import Sequence

from runs import PEERS, Case, Result

BLANK = "–"
CALLS = [
    "solve",
    "solve_dk",
    "backward_stable",
    "solver",
    "fixed_degree",
    "real_roots",
    "warm_start",
    "solve_2_threads",
    "batch",
    "batch_into",
    "batch_float",
    "batch_2_threads",
]
# Comparisons of one call with another: family, call, baseline.
DUELS = [
    ("sweep", "warm_start", "solve"),
    ("float", "batch_float", "batch_into"),
    ("bulk", "batch_into", "batch"),
    ("bulk", "batch_2_threads", "batch_into"),
    ("normal", "solve_2_threads", "solve"),
]
WITHOUT_PEERS = {
    "sweep",
    "float",
    "bulk",
    "long",
    "long_complex",
    "long_burst",
}


def number(value: float) -> str:
    """Two significant digits, but every digit before the point."""
    if value >= 1e5:
        return f"{value:.0e}".replace("e+0", "e").replace("e+", "e")
    return (
        f"{value:,.0f}" if value >= 9.95 else f"{value:#.2g}" if value else "0"
    )


def duration(seconds: float) -> str:
    scale, unit = next(
        (
            pair
            for pair in [(1, "s"), (1e-3, "ms"), (1e-6, "µs")]
            if seconds >= pair[0]
        ),
        (1e-9, "ns"),
    )
    return f"{number(seconds / scale)} {unit}"


def accuracy(result: Result) -> str:
    text = (
        "not judged" if result.error is None else f"{number(result.error)} eps"
    )
    if result.bad_share:
        text += f", **{number(100 * result.bad_share)}% bad**"
    return text


def speedup(case: Case, call: str, baseline: Result | None) -> str:
    if not baseline or call not in case.results:
        return BLANK
    return f"{number(baseline.seconds / case.results[call].seconds)}×"


def section(
    title: str,
    caption: str,
    head: Sequence[str],
    rows: Sequence[Sequence[str]],
) -> str:
    """A table without its empty columns, or nothing if it has no rows."""
    if not rows:
        return ""
    used = [
        column
        for column in range(len(head))
        if any(row[column] != BLANK for row in rows)
    ]
    lines = [
        "| " + " | ".join(row[column] for column in used) + " |"
        for row in [head, ["---"] * len(head), *rows]
    ]
    return "\n".join([f"### {title}", "", caption, "", *lines])


def against_peers(cases: Sequence[Case]) -> str:
    rows = []
    for case in cases:
        if (
            ours := case.results.get("solve")
        ) and case.family not in WITHOUT_PEERS:
            rivals = case.rivals("solve")
            cells = [
                f"{speedup(case, 'solve', rivals[name])} "
                f"({accuracy(rivals[name])})"
                if name in rivals
                else BLANK
                for name in PEERS
            ]
            rows.append(
                [
                    case.family,
                    f"{case.degree:,}",
                    f"{duration(ours.seconds)} ({accuracy(ours)})",
                    *cells,
                    case.judge,
                ]
            )
    caption = (
        "A peer's cell is its time over that of `solve`, "
        "so above 1× rootnet is faster."
    )
    return section(
        "`solve` against each peer",
        caption,
        ["Family", "Degree", "`solve`", *PEERS, "Judge"],
        rows,
    )


def every_call(cases: Sequence[Case], family: str) -> str:
    calls = [call for call in CALLS if call != "solve_2_threads"]
    rows = [
        [f"{case.degree:,}", *(speedup(case, call, gsl) for call in calls)]
        for case in cases
        if case.family == family and (gsl := case.results.get("gsl"))
    ]
    caption = f"GSL's time over that of each call, on the `{family}` family."
    head = ["Degree", *(f"`{call}`" for call in calls)]
    return section("Every call against GSL", caption, head, rows)


def duels(cases: Sequence[Case]) -> str:
    rows = [
        [
            f"`{call}`",
            f"`{baseline}`",
            family,
            f"{case.degree:,}",
            duration(case.results[call].seconds),
            speedup(case, call, case.results.get(baseline)),
        ]
        for family, call, baseline in DUELS
        for case in cases
        if case.family == family and call in case.results
    ]
    caption = "The gain is the baseline's time over the call's."
    return section(
        "Warm starts, floats and threads",
        caption,
        ["Call", "Baseline", "Family", "Degree", "Time", "Gain"],
        rows,
    )


def accuracy_of_calls(cases: Sequence[Case]) -> str:
    rows = []
    for call in CALLS:
        if results := [
            case.results[call] for case in cases if call in case.results
        ]:
            errors = [
                result.error for result in results if result.error is not None
            ]
            rows.append(
                [
                    f"`{call}`",
                    str(len(results)),
                    str(len(errors)),
                    number(max(errors)) if errors else BLANK,
                    str(sum(result.bad_share > 0 for result in results)),
                ]
            )
    caption = (
        "Over all families and degrees. `backward_stable` promises "
        "a small residual, not a small error."
    )
    return section(
        "Accuracy of every call",
        caption,
        [
            "Call",
            "Cases",
            "Judged",
            "Worst error, eps",
            "Cases with a bad polynomial",
        ],
        rows,
    )


def span(values: Sequence[float]) -> str:
    return " to ".join(
        dict.fromkeys([number(min(values)), number(max(values))])
    )


def where_peers_lead(
    cases: Sequence[Case],
    calls: Sequence[str],
    margin: float,
    title: str,
    caption: str,
) -> str:
    """Where a call is not `margin` times as fast as its fastest rival."""
    rows = []
    for call in calls:
        leads = []
        for case in cases:
            if call in case.results and (rivals := case.rivals(call)):
                name, rival = min(
                    rivals.items(), key=lambda item: item[1].seconds
                )
                if (
                    lead := case.results[call].seconds / rival.seconds
                ) * margin > 1:
                    leads.append((case, name, rival, lead))
        for (family, name), group in itertools.groupby(
            leads, lambda lead: (lead[0].family, lead[1])
        ):
            beaten, _, winners, factors = zip(*group)
            errors = [
                winner.error for winner in winners if winner.error is not None
            ]
            worst = Result(
                0,
                max(errors, default=None),
                max(winner.bad_share for winner in winners),
            )
            rows.append(
                [
                    f"`{call}`",
                    family,
                    ", ".join(str(case.degree) for case in beaten),
                    name,
                    span(factors) + "×",
                    accuracy(worst),
                ]
            )
    head = [
        "Call",
        "Family",
        "Degrees",
        "Fastest peer",
        "Our time over its",
        "Its worst accuracy",
    ]
    return (
        section(title, caption, head, rows)
        or f"### {title}\n\nNowhere in this run."
    )
