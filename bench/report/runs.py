"""The results in the JSON files that bench_roots writes."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

# A peer may enter in several ways. The fastest one stands for it.
PEERS = {
    "GSL": ["gsl"],
    "LAPACK": ["lapack"],
    "Eigen": ["eigen"],
    "MPSolve": ["mpsolve", "mpsolve_classic"],
    "Closed form": ["gsl_closed", "boost"],
}
REAL_ONLY_PEERS = {
    "GSL, closed form": ["gsl_closed_real"],
    "Boost, closed form": ["boost_real"],
}


@dataclass(frozen=True)
class Result:
    seconds: float
    error: float | None  # in eps; None if there was no reference
    bad_share: float  # of polynomials that failed or were wrong


@dataclass
class Case:
    family: str
    degree: int
    judge: str
    results: dict[str, Result]

    def fastest(self, solvers: Iterable[str]) -> Result | None:
        present = [
            self.results[name] for name in solvers if name in self.results
        ]
        return min(present, key=attrgetter("seconds"), default=None)

    def rivals(self, call: str) -> dict[str, Result]:
        """The peers that ran here and can do the job of this call."""
        peers = PEERS | REAL_ONLY_PEERS if call == "real_roots" else PEERS
        return {
            name: result
            for name, solvers in peers.items()
            if (result := self.fastest(solvers))
        }


def load(paths: Sequence[Path]) -> tuple[str, list[Case], list[str]]:
    """The build, the cases and notes on skipped benchmarks.

    A benchmark that ran several times keeps its best time.
    """
    builds: set[str] = set()
    cases: dict[tuple[str, int], Case] = {}
    skipped: dict[str, str] = {}
    for path in paths:
        try:
            run = json.loads(path.read_bytes())
            builds.add(
                "{processor}; {compiler}; {peers}".format(**run["context"])
            )
            entries = [
                entry
                for entry in run["benchmarks"]
                if entry["run_type"] == "iteration"
            ]
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(
                f"{path} is not a whole run of bench_roots ({error!r})"
            ) from error
        for entry in entries:
            family, degree, solver = entry["run_name"].split("/")[:3]
            if "error_message" in entry:
                skipped[f"{family}/{degree}/{solver}"] = entry["error_message"]
                continue
            judge = entry["label"].removeprefix("judge: ")
            case = cases.setdefault(
                (family, int(degree)), Case(family, int(degree), judge, {})
            )
            bad_share = entry["failed"] / entry["rows"] + entry.get(
                "wrong", 0
            ) / entry.get("judged", 1)
            result = Result(
                entry["best"], entry.get("error"), min(bad_share, 1)
            )
            if (
                solver not in case.results
                or result.seconds < case.results[solver].seconds
            ):
                case.results[solver] = result
    if len(builds) > 1:
        raise ValueError(
            "the runs come from different builds or machines: "
            + " | ".join(sorted(builds))
        )
    families = list(dict.fromkeys(family for family, _ in cases))
    ordered = sorted(
        cases.values(),
        key=lambda case: (families.index(case.family), case.degree),
    )
    return (
        builds.pop(),
        ordered,
        [f"- Skipped `{name}`: {reason}." for name, reason in skipped.items()],
    )
