"""The results of `fftrig plan-time`, and the figures that follow from them."""

import statistics
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from fftrig import gbench, race
from fftrig.errors import InputError
from fftrig.gbench import Document, Fields, number, text
from fftrig.grouping import grouped
from fftrig.race import OURS

MODE_TITLES = {
    "default": "Default",
    "jit": "JIT",
    "memory": "Memory cache",
    "disk": "Disk cache",
    "aot": "AOT",
}
MODES = tuple(MODE_TITLES)
MODE_MEANINGS = {
    "default": "the first plan of a second process, with nothing set",
    "jit": "the first plan of a process, with every cache off",
    "memory": "the same plan again in one process",
    "disk": "from what the library saved on disk",
    "aot": "from a bundle compiled ahead of time",
}
PARTS = ("planning", "generation", "compilation", "loading", "tables", "first_launch")


def median_of(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.median(known) if known else None


@dataclass(frozen=True)
class Plan:
    """One library's plan for one transform, in one mode."""

    library: str
    descriptor: str
    family: str
    calls: int
    mode: str
    status: str
    reason: str
    median_s: float | None
    samples: int
    parts: Mapping[str, float | None]  # Seconds; only fftrig's are known.
    compilations: float | None


@dataclass(frozen=True)
class Ranks:
    """Many processes on one disk cache."""

    cache: str  # cold or warm
    count: int
    slowest_s: float | None
    fastest_s: float | None
    compilations: int
    reason: str


@dataclass(frozen=True)
class Programs:
    """One set of kernels, compiled as ever more programs."""

    kind: str  # trivial or fft
    kernels: int
    seconds: Mapping[int, float]  # By the number of programs. There are at least two.

    @property
    def per_program_s(self) -> float:
        return self._line.slope

    @property
    def per_kernel_s(self) -> float:
        return self._line.intercept / self.kernels

    @property
    def _line(self) -> statistics.LinearRegression:
        return statistics.linear_regression(list(self.seconds), list(self.seconds.values()))


@dataclass(frozen=True)
class Study:
    context: Fields
    is_finished: bool
    plans: tuple[Plan, ...]
    execution_s: Mapping[str, float]  # fftrig's, at the transform's full size.
    ranks: tuple[Ranks, ...]
    programs: tuple[Programs, ...]
    faults: tuple[str, ...]
    baseline: str = OURS  # The library that the summary is about.

    def judging(self, library: str) -> "Study":
        if library not in self.libraries:
            known = ", ".join(self.libraries)
            raise InputError(f"the study has no library '{library}'; there are {known}")
        return replace(self, baseline=library)

    @property
    def device(self) -> str:
        return text(self.context, "device")

    @property
    def first_run_exceeds_jit(self) -> bool:
        """A first run also fills the default cache, which the study does not time.

        That costs little, except on PoCL: an entry has three forms of a kernel, and `jit` one.
        """
        return self.baseline == OURS and "PoCL" in text(self.context, "driver")

    @property
    def libraries(self) -> list[str]:
        return list(dict.fromkeys(plan.library for plan in self.plans))

    @property
    def modes(self) -> list[str]:
        """Those in which some library was timed."""
        timed = {plan.mode for plan in self.plans if plan.median_s}
        return [mode for mode in MODES if mode in timed]

    @property
    def mode_key(self) -> str:
        return " ".join(f"{mode}: {MODE_MEANINGS[mode]}." for mode in self.modes)

    @property
    def descriptors(self) -> list[str]:
        return list(dict.fromkeys(plan.descriptor for plan in self.plans))

    def times(self, library: str, mode: str) -> dict[str, float]:
        """By descriptor."""
        chosen = (p for p in self.plans if (p.library, p.mode) == (library, mode))
        return {plan.descriptor: plan.median_s for plan in chosen if plan.median_s}

    def median_s(self, library: str, mode: str) -> float | None:
        return median_of(self.times(library, mode).values())

    def part_s(self, mode: str, part: str) -> float | None:
        return median_of(p.parts[part] for p in self.plans if (p.library, p.mode) == (OURS, mode))

    def break_even(self, plan: Plan) -> float | None:
        """How many executions take as long as the plan did."""
        execution = self.execution_s.get(plan.descriptor)
        return (
            plan.median_s / execution
            if plan.library == OURS and plan.median_s and execution
            else None
        )

    def median_break_even(self, mode: str) -> float | None:
        own = (plan for plan in self.plans if (plan.library, plan.mode) == (self.baseline, mode))
        return median_of(map(self.break_even, own))


def is_study(document: Document) -> bool:
    return any("experiment" in result for result in _results(document))


def study_of(document: Document) -> Study:
    samples = gbench.samples_of(document)
    results = [(r, samples.get(text(r, "benchmark"), [])) for r in _results(document)]
    by_experiment = grouped(results, lambda pair: text(pair[0], "experiment"))
    timed = {
        name: [(result, statistics.median(seconds)) for result, seconds in pairs if seconds]
        for name, pairs in by_experiment.items()
    }
    kinds = grouped(timed.get("programs", []), lambda pair: text(pair[0], "kind"))
    programs = (_programs(kind, pairs) for kind, pairs in kinds.items())
    plans = _in_order_of_modes(_plan(*pair) for pair in by_experiment.get("plan", []))
    libraries = dict.fromkeys(plan.library for plan in plans)
    return Study(
        context=document.context,
        is_finished=document.is_finished,
        plans=plans,
        execution_s={
            text(r, "descriptor"): time
            for r, time in timed.get("execution", [])
            if text(r, "library") in (OURS, "")
        },
        ranks=tuple(_ranks(*pair) for pair in by_experiment.get("ranks", [])),
        programs=tuple(each for each in programs if len(each.seconds) > 1 and each.kernels > 0),
        faults=tuple(
            f"{text(r, 'benchmark')} {text(r, 'status')}: {text(r, 'reason')}"
            for r, _ in results
            if text(r, "status") in ("wrong", "failed")
        ),
        baseline=race.baseline_among(libraries, document.context),
    )


def _in_order_of_modes(plans: Iterable[Plan]) -> tuple[Plan, ...]:
    """`default` is shown first, in whichever order the modes were measured."""
    rank = {mode: index for index, mode in enumerate(MODES)}
    groups = grouped(plans, lambda plan: (plan.descriptor, plan.library)).values()
    return tuple(
        plan for own in groups for plan in sorted(own, key=lambda p: rank.get(p.mode, len(rank)))
    )


def _results(document: Document) -> list[Fields]:
    return [result for case in document.cases or () for result in case["results"]]


def _count(result: Fields, key: str) -> int:
    return int(number(result, key) or 0)


def _plan(result: Fields, seconds: list[float]) -> Plan:
    return Plan(
        library=text(result, "library"),
        descriptor=text(result, "descriptor"),
        family=text(result, "family"),
        calls=max(_count(result, "calls"), 1),
        mode=text(result, "mode"),
        status=text(result, "status"),
        reason=text(result, "reason"),
        median_s=median_of(seconds),
        samples=len(seconds),
        parts={part: number(result, f"{part}_s") for part in PARTS},
        compilations=number(result, "compilations"),
    )


def _ranks(result: Fields, seconds: list[float]) -> Ranks:
    return Ranks(
        cache=text(result, "cache"),
        count=_count(result, "ranks"),
        slowest_s=median_of(seconds),
        fastest_s=number(result, "fastest_s"),
        compilations=_count(result, "compilations"),
        reason=text(result, "reason"),
    )


def _programs(kind: str, pairs: list[tuple[Fields, float]]) -> Programs:
    seconds = {_count(result, "programs"): time for result, time in pairs}
    return Programs(kind, _count(pairs[0][0], "kernels"), dict(sorted(seconds.items())))
