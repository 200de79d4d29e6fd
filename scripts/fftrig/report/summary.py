"""The verdict on a sweep: what was verified, and the speed against each peer and a copy."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean

from fftrig.report.groups import by_family
from fftrig.sweep import Case, Result, Status, Sweep, quotient
from fftrig.units import counted, figure

TIE = 1.03  # Speeds within this factor count as level.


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
    """The baseline on a group of cases."""

    cases: int
    timed: int
    verified: int  # Timed, and within the error bound.
    copy: Ratios | None
    peers: Mapping[str, Ratios | None]
    fastest_peer: Ratios | None


@dataclass(frozen=True)
class LibraryTotals:
    statuses: Mapping[Status, int]
    copy: Ratios | None
    excess_errors: tuple[float, ...]  # Error over bound, of the `ok` results that are beyond it.

    @property
    def verified(self) -> int:
        return self.statuses[Status.OK] - len(self.excess_errors)

    @property
    def beyond_bound(self) -> str:
        if not self.excess_errors:
            return ""
        count, worst = len(self.excess_errors), figure(max(self.excess_errors))
        return f"{count} beyond the error bound (at worst {worst} times the bound)"


@dataclass(frozen=True)
class Summary:
    overall: Standing
    families: Mapping[str, Standing]
    libraries: Mapping[str, LibraryTotals]
    faults: tuple[tuple[Case, Result], ...]  # Wrong or failed, the baseline's first.
    caveats: tuple[str, ...]
    host_loops: str  # What was left out because of them, or nothing.
    gflops_per_price: float | None  # Of the baseline, on the mix of what it ran.


def ratios(cases: Sequence[Case], ratio_of: Callable[[Case], float | None]) -> Ratios | None:
    found = [(ratio, case.descriptor) for case in cases if (ratio := ratio_of(case))]
    if not found:
        return None
    values = [ratio for ratio, _ in found]
    wins, losses = sum(r > TIE for r in values), sum(r < 1 / TIE for r in values)
    return Ratios(geometric_mean(values), len(values), wins, losses, *min(found))


def without_loops(cases: Sequence[Case], library: str) -> list[Case]:
    return [case for case in cases if not case.is_looped(library)]


def summarise(sweep: Sweep) -> Summary:
    results = [(case, result) for case in sweep.cases for result in case.results.values()]
    faults = [pair for pair in results if pair[1].is_fault]
    return Summary(
        overall=_standing(sweep.cases, sweep),
        families={name: _standing(cases, sweep) for name, cases in by_family(sweep.cases).items()},
        libraries={library: _totals(sweep.cases, library) for library in sweep.libraries},
        faults=tuple(sorted(faults, key=lambda pair: pair[1].library != sweep.baseline)),
        caveats=caveats(sweep),
        host_loops=_host_loops(sweep),
        gflops_per_price=_gflops_per_price(sweep),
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


def _gflops_per_price(sweep: Sweep) -> float | None:
    timed = [(case, time) for case in sweep.cases if (time := case.seconds(sweep.baseline))]
    gflop = sum(case.calls * case.flops for case, _ in timed) / 1e9
    return quotient(quotient(gflop, sum(case.calls * time for case, time in timed)), sweep.price)


def _host_loops(sweep: Sweep) -> str:
    looping = [name for name in sweep.libraries if any(c.is_looped(name) for c in sweep.cases)]
    if not looping:
        return ""
    looped = [case for case in sweep.cases if any(map(case.is_looped, looping))]
    note = (
        f"Figures against {' or '.join(looping)} alone leave out {counted(len(looped), 'case')} "
        "with several batch axes, in which it is called in a host loop."
    )

    def over_the_fastest_loop(case: Case) -> float | None:
        times = filter(None, (case.seconds(name) for name in looping if name != case.baseline))
        return quotient(min(times, default=None), case.seconds(case.baseline))

    speeds = ratios(looped, over_the_fastest_loop)
    if speeds and speeds.losses:
        return f"{note} {sweep.baseline} loses {speeds.losses} of those too."
    return note


def _standing(cases: Sequence[Case], sweep: Sweep) -> Standing:
    ours = _totals(cases, sweep.baseline)
    return Standing(
        cases=len(cases),
        timed=ours.statuses[Status.OK],
        verified=ours.verified,
        copy=ours.copy,
        peers={peer: ratios(cases, partial(Case.speedup_over, peer=peer)) for peer in sweep.peers},
        fastest_peer=ratios(cases, Case.speedup_over_fastest_peer),
    )


def _totals(cases: Sequence[Case], library: str) -> LibraryTotals:
    counts = Counter(case.results[library].status for case in cases if library in case.results)
    return LibraryTotals(
        {status: counts[status] for status in Status},
        ratios(without_loops(cases, library), partial(Case.copy_fraction, library=library)),
        tuple(filter(None, (case.excess_error(library) for case in cases))),
    )
