"""Several machines side by side, on the transforms that all of them ran."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from fftrig.authorship import RESULTS
from fftrig.environment import require_one_method
from fftrig.errors import InputError
from fftrig.gbench import number, text
from fftrig.grouping import grouped
from fftrig.race import OURS
from fftrig.report.summary import Ratios, caveats, ratios
from fftrig.sweep import Case, Sweep, quotient
from fftrig.units import counted

MOST_MACHINES = 16


@dataclass(frozen=True)
class Machine:
    name: str
    sweep: Sweep
    library: str  # The chosen one.
    cases: tuple[Case, ...]  # The common ones, in the same order on every machine.
    seconds: tuple[float, ...]  # Of the chosen library, for each of them.
    mix_s_by_library: Mapping[str, float]  # Calls times time, for those that ran every case.
    best_mix_s: float  # The same with the fastest library in each case.
    mix_flops: float
    mix_j: float | None
    copy_bandwidth: float | None  # The best that was measured, in bytes per second.

    @property
    def mix_s(self) -> float:
        return self.mix_s_by_library[self.library]

    @property
    def best_library(self) -> str:
        return min(self.mix_s_by_library, key=self.mix_s_by_library.__getitem__)

    @property
    def best_library_s(self) -> float:
        return self.mix_s_by_library[self.best_library]

    @property
    def mix_cost(self) -> float | None:
        """Price times time, so ratios hold for any currency, bought or rented."""
        return self.sweep.price and self.sweep.price * self.mix_s

    @property
    def gflops_per_price(self) -> float | None:
        return quotient(self.mix_flops / 1e9, self.mix_cost)

    @property
    def gflop_per_joule(self) -> float | None:
        return quotient(self.mix_flops / 1e9, self.mix_j)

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
    machines: tuple[Machine, ...]
    calls: tuple[int, ...]  # Of each common case.
    left_out: dict[str, list[str]]  # For each descriptor, the machines without a time for it.
    caveats: tuple[str, ...]

    @property
    def reference(self) -> Machine:
        """Ratios are against this one."""
        return self.machines[0]

    @property
    def library(self) -> str:
        return " or ".join(dict.fromkeys(machine.library for machine in self.machines))

    def shares(self, machine: Machine) -> dict[str, float]:
        """Each transform's part of the mix's time there."""
        costs = zip(machine.cases, self.calls, machine.seconds, strict=True)
        return {case.descriptor: calls * seconds / machine.mix_s for case, calls, seconds in costs}


def line_up(sweeps: Sequence[Sweep], library: str | None = None) -> Lineup:
    sources = ", ".join(str(sweep.source) for sweep in sweeps)
    if len(sweeps) > MOST_MACHINES:
        raise InputError(f"{len(sweeps)} results are more than the limit of {MOST_MACHINES}")
    require_one_method((sweep.context for sweep in sweeps), sources)

    names = _distinct_names(sweeps)
    libraries = _libraries(sweeps, library)
    timed = [
        {case.descriptor: case for case in sweep.cases if case.seconds(own)}
        for sweep, own in zip(sweeps, libraries, strict=True)
    ]
    # The mix is the user's, wherever the installed runs stand among the results.
    users = [sweep for sweep in sweeps if not sweep.is_reference] or sweeps
    lacking = {
        case.descriptor: [
            name for name, cases in zip(names, timed, strict=True) if case.descriptor not in cases
        ]
        for sweep in users
        for case in sweep.cases
    }
    calls = {c.descriptor: c.calls for c in users[0].cases if c.calls and not lacking[c.descriptor]}
    if not calls:
        chosen = " or ".join(dict.fromkeys(libraries))
        hint = "; run the suite apps or panel" if len(users) < len(sweeps) else ""
        raise InputError(f"{sources}: no transform was timed with {chosen} in all of them{hint}")

    machines = tuple(
        _machine(name, sweep, own, [cases[key] for key in calls], list(calls.values()))
        for name, sweep, own, cases in zip(names, sweeps, libraries, timed, strict=True)
    )
    left_out = {descriptor: names for descriptor, names in lacking.items() if names}
    return Lineup(machines, tuple(calls.values()), left_out, _caveats(machines, len(left_out)))


def _libraries(sweeps: Sequence[Sweep], wanted: str | None) -> list[str]:
    """One library that all machines ran or, if there is none, the baseline of each."""
    if wanted:
        return [sweep.judging(wanted).baseline for sweep in sweeps]
    for library in (sweeps[0].baseline, OURS, *sweeps[0].libraries):
        if all(library in sweep.libraries for sweep in sweeps):
            return [library] * len(sweeps)
    return [sweep.baseline for sweep in sweeps]


def _machine(
    name: str, sweep: Sweep, library: str, cases: Sequence[Case], calls: Sequence[int]
) -> Machine:
    def total(costs: Sequence[float]) -> float:
        return sum(count * cost for count, cost in zip(calls, costs, strict=True))

    times = {each: [c.seconds(each) or 0.0 for c in cases] for each in (library, *sweep.libraries)}
    best = [min(filter(None, map(case.seconds, case.results))) for case in cases]
    joules = [case.results[library].energy_j or 0.0 for case in cases]
    return Machine(
        name,
        sweep,
        library,
        tuple(cases),
        tuple(times[library]),
        mix_s_by_library={each: total(seconds) for each, seconds in times.items() if all(seconds)},
        best_mix_s=total(best),
        mix_flops=total([case.flops for case in cases]),
        mix_j=total(joules) if min(joules) > 0 else None,
        copy_bandwidth=max(filter(None, (c.copy_bandwidth for c in sweep.cases)), default=None),
    )


def _distinct_names(sweeps: Sequence[Sweep]) -> list[str]:
    """The labels, or the devices' names with as little more as tells them apart."""

    def place(source: Path) -> str:
        return source.absolute().parent.name if source.name == RESULTS else source.stem

    def host(sweep: Sweep) -> str:
        return "reference" if sweep.is_reference else text(sweep.context, "host_name")

    namers: list[Callable[[Sweep], str]] = [
        lambda sweep: sweep.label or sweep.device,
        lambda sweep: f"reference: {sweep.device}" if sweep.is_reference else sweep.device,
        lambda sweep: f"{host(sweep)}: {sweep.device}",
        lambda sweep: f"{place(sweep.source)}: {sweep.device}",
    ]
    for namer in namers:
        if len(set(names := [namer(sweep) for sweep in sweeps])) == len(sweeps):
            return names
    return [f"{position}: {sweep.device}" for position, sweep in enumerate(sweeps, 1)]


def _caveats(machines: Sequence[Machine], left_out: int) -> tuple[str, ...]:
    found = [f"{each.name}: {caveat}" for each in machines for caveat in caveats(each.sweep)]
    found += [
        f"{each.name}: {library} is beyond the error bound in {counted(count, 'transform')}."
        for each in machines
        for library in dict.fromkeys([each.library, each.best_library])
        if (count := sum(bool(case.excess_error(library)) for case in each.cases))
    ]
    if left_out:
        found.append(f"Left out, as some machine has no time: {counted(left_out, 'transform')}.")
    if len({machine.library for machine in machines}) > 1:
        own = ", ".join(f"{machine.library} on {machine.name}" for machine in machines)
        found.append(f"No library ran on every machine, so this compares {own}.")
    users = [machine for machine in machines if not machine.sweep.is_reference]
    if len({tuple(case.calls for case in machine.cases) for machine in users}) > 1:
        found.append(f"The suites differ in their calls; those of {users[0].name} are used.")
    ours = [machine.sweep for machine in machines if OURS in machine.sweep.libraries]
    if len({text(sweep.context, "commit") for sweep in ours}) > 1:
        found.append("The machines ran different commits of fftrig.")
    for library, alike in grouped(machines, lambda machine: machine.library).items():
        if library != OURS and len({each.sweep.libraries[library] for each in alike}) > 1:
            found.append(f"The machines ran different versions of {library}.")
    return tuple(found)
