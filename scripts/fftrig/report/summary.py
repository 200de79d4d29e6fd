"""The verdict on a sweep: what was verified, and the speed against each peer and a copy."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean

from fftrig.grouping import grouped
from fftrig.sweep import OURS, Case, Result, Status, Sweep
from fftrig.units import counted

TIE = 1.03  # Speeds within this factor count as level.
NO_FAMILY = "other"


@dataclass(frozen=True)
class Ratios:
    """A speed ratio over the cases that have one. Higher is better."""

    mean: float  # Geometric.
    count: int
    wins: int
    losses: int
    worst: float
    worst_case: str

    @property
    def ties(self) -> int:
        return self.count - self.wins - self.losses


@dataclass(frozen=True)
class Standing:
    """fftrig on a group of cases."""

    cases: int
    verified: int
    copy: Ratios | None
    peers: Mapping[str, Ratios | None]
    fastest_peer: Ratios | None


@dataclass(frozen=True)
class LibraryTotals:
    statuses: Mapping[Status, int]
    copy: Ratios | None


@dataclass(frozen=True)
class Summary:
    overall: Standing
    families: Mapping[str, Standing]
    libraries: Mapping[str, LibraryTotals]
    faults: tuple[tuple[Case, Result], ...]  # Wrong or failed, fftrig's first.
    caveats: tuple[str, ...]


def ratios(cases: Sequence[Case], ratio_of: Callable[[Case], float | None]) -> Ratios | None:
    found = [(ratio, case.descriptor) for case in cases if (ratio := ratio_of(case))]
    if not found:
        return None
    values = [ratio for ratio, _ in found]
    wins, losses = sum(r > TIE for r in values), sum(r < 1 / TIE for r in values)
    return Ratios(geometric_mean(values), len(values), wins, losses, *min(found))


def by_family(cases: Sequence[Case]) -> dict[str, list[Case]]:
    return grouped(cases, lambda case: case.family or NO_FAMILY)


def summarise(sweep: Sweep) -> Summary:
    results = [(case, result) for case in sweep.cases for result in case.results.values()]
    faults = [pair for pair in results if pair[1].is_fault]
    return Summary(
        overall=_standing(sweep.cases, sweep.peers),
        families={
            name: _standing(cases, sweep.peers) for name, cases in by_family(sweep.cases).items()
        },
        libraries={library: _totals(sweep.cases, library) for library in sweep.libraries},
        faults=tuple(sorted(faults, key=lambda pair: pair[1].library != OURS)),
        caveats=caveats(sweep),
    )


def caveats(sweep: Sweep) -> tuple[str, ...]:
    found = []
    if len(sweep.cases) < sweep.planned_cases:
        found.append(f"The sweep stopped after {len(sweep.cases)} of {sweep.planned_cases} cases.")
    if shard := sweep.context.get("shard"):
        found.append(f"This is shard {shard} of a sweep; `fftrig merge` joins the shards.")
    if disturbed := sum(bool(case.disturbed) for case in sweep.cases):
        found.append(f"The machine was disturbed while timing {counted(disturbed, 'case')}.")
    if sweep.context.get("library_build_type") == "debug":
        found.append("This is a debug build, whose plan times mean little.")
    return tuple(found)


def _standing(cases: Sequence[Case], peers: Sequence[str]) -> Standing:
    ours = _totals(cases, OURS)
    return Standing(
        cases=len(cases),
        verified=ours.statuses[Status.OK],
        copy=ours.copy,
        peers={peer: ratios(cases, partial(Case.speedup_over, peer=peer)) for peer in peers},
        fastest_peer=ratios(cases, Case.speedup_over_fastest_peer),
    )


def _totals(cases: Sequence[Case], library: str) -> LibraryTotals:
    counts = Counter(case.results[library].status for case in cases if library in case.results)
    return LibraryTotals(
        {status: counts[status] for status in Status},
        ratios(cases, partial(Case.copy_fraction, library=library)),
    )
