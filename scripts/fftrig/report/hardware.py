"""Several machines side by side, on the transforms that all of them ran."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from fftrig.environment import require_one_residency
from fftrig.errors import InputError
from fftrig.gbench import number, text
from fftrig.report.summary import Ratios, caveats, ratios
from fftrig.sweep import Case, Sweep
from fftrig.units import counted

MOST_MACHINES = 16


@dataclass(frozen=True)
class Machine:
    name: str
    sweep: Sweep
    cases: tuple[Case, ...]  # The common ones, in the same order on every machine.
    seconds: tuple[float, ...]  # Of the chosen library, for each of them.
    mix_s: float  # Each case's time by its number of calls.
    best_mix_s: float  # The same with the fastest library in each case.
    mix_j: float | None
    copy_bandwidth: float | None  # The best that was measured, in bytes per second.

    def peak_flops(self, precision: str) -> float | None:
        return number(self.sweep.context, f"peak_flops_{precision}")

    def speedups_over(self, other: "Machine") -> dict[str, float]:
        pairs = zip(self.cases, self.seconds, other.seconds, strict=True)
        return {case.descriptor: theirs / ours for case, ours, theirs in pairs}

    def standing_against(self, other: "Machine") -> Ratios | None:
        speedups = self.speedups_over(other)
        return ratios(self.cases, lambda case: speedups[case.descriptor])


@dataclass(frozen=True)
class Lineup:
    """The first machine is the reference, and its suite gives the numbers of calls."""

    library: str
    machines: tuple[Machine, ...]
    left_out: dict[str, list[str]]  # For each descriptor, the machines without a time for it.
    caveats: tuple[str, ...]

    @property
    def reference(self) -> Machine:
        return self.machines[0]


def line_up(sweeps: Sequence[Sweep], library: str) -> Lineup:
    sources = ", ".join(str(sweep.source) for sweep in sweeps)
    if len(sweeps) > MOST_MACHINES:
        raise InputError(f"{len(sweeps)} results are more than the limit of {MOST_MACHINES}")
    require_one_residency((sweep.context for sweep in sweeps), sources)

    names = _distinct_names(sweeps)
    timed = [{c.descriptor: c for c in sweep.cases if c.seconds(library)} for sweep in sweeps]
    lacking = {
        case.descriptor: [
            name for name, cases in zip(names, timed, strict=True) if case.descriptor not in cases
        ]
        for sweep in sweeps
        for case in sweep.cases
    }
    calls = {key: case.calls for key, case in timed[0].items() if not lacking[key]}
    if not calls:
        raise InputError(f"{sources}: no transform was timed with {library} in all of them")

    machines = tuple(
        _machine(name, sweep, [cases[key] for key in calls], list(calls.values()), library)
        for name, sweep, cases in zip(names, sweeps, timed, strict=True)
    )
    left_out = {descriptor: names for descriptor, names in lacking.items() if names}
    return Lineup(library, machines, left_out, _caveats(machines, len(left_out)))


def _machine(
    name: str, sweep: Sweep, cases: Sequence[Case], calls: Sequence[int], library: str
) -> Machine:
    def total(costs: Sequence[float]) -> float:
        return sum(count * cost for count, cost in zip(calls, costs, strict=True))

    seconds = tuple(case.seconds(library) or 0.0 for case in cases)
    best = [min(filter(None, map(case.seconds, case.results))) for case in cases]
    joules = [case.results[library].energy_j or 0.0 for case in cases]
    return Machine(
        name,
        sweep,
        tuple(cases),
        seconds,
        mix_s=total(seconds),
        best_mix_s=total(best),
        mix_j=total(joules) if all(joules) else None,
        copy_bandwidth=max(filter(None, (c.copy_bandwidth for c in sweep.cases)), default=None),
    )


def _distinct_names(sweeps: Sequence[Sweep]) -> list[str]:
    """The devices' names, with as little more as tells them apart."""

    def place(source: Path) -> str:
        return source.absolute().parent.name if source.name == "results.json" else source.stem

    namers: list[Callable[[Sweep], str]] = [
        lambda sweep: sweep.device,
        lambda sweep: f"{text(sweep.context, 'host_name')}: {sweep.device}",
        lambda sweep: f"{place(sweep.source)}: {sweep.device}",
    ]
    for namer in namers:
        if len(set(names := [namer(sweep) for sweep in sweeps])) == len(sweeps):
            return names
    return [f"{position}: {sweep.device}" for position, sweep in enumerate(sweeps, 1)]


def _caveats(machines: Sequence[Machine], left_out: int) -> tuple[str, ...]:
    found = [f"{each.name}: {caveat}" for each in machines for caveat in caveats(each.sweep)]
    if left_out:
        found.append(f"Left out, as some machine has no time: {counted(left_out, 'transform')}.")
    if len({tuple(case.calls for case in machine.cases) for machine in machines}) > 1:
        found.append(f"The suites differ in their calls; those of {machines[0].name} are used.")
    if len({text(machine.sweep.context, "commit") for machine in machines}) > 1:
        found.append("The machines ran different commits of fftrig.")
    return tuple(found)
