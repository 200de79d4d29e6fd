"""How often the gate and the change detector are right, on seeded simulations. Prints Markdown.

cd scripts && python3 -m evidence.calibrate
"""

import argparse
import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import mannwhitneyu

from fftrig.gate.judge import Verdict, compare
from fftrig.gate.policy import Policy, Thresholds
from fftrig.gbench import Outcome, Results, Trial
from fftrig.history import segments
from fftrig.history.changes import Kind, Shift, shifts
from fftrig.history.segments import Floats

BENCHMARKS, REPETITIONS, NIGHTS = 200, 9, 100
OUTLIER_SHARE = 0.02  # Of repetitions, and of nights.
BURST_LENGTH = 10  # Benchmarks.
SLOWDOWN = 1.05


@dataclass(frozen=True)
class Runner:
    """A simulated machine."""

    name: str
    comparisons: int = 100
    processes: int = 10
    contended_share: float = 0.0  # Of the time, spent in bursts that slow all by 10 to 50%.

    def measure(self, random: np.random.Generator) -> Floats:
        """Times by benchmark, process and repetition."""
        shape = (BENCHMARKS, self.processes, REPETITIONS)
        between = random.lognormal(0, 0.01, (*shape[:2], 1))
        within = random.lognormal(0, 0.02, shape)
        outliers = _sometimes(random, OUTLIER_SHARE, (1.2, 3.0), shape)
        stretches = (BENCHMARKS // BURST_LENGTH, self.processes, 1)
        bursts = _sometimes(random, self.contended_share, (1.1, 1.5), stretches)
        return between * within * outliers * bursts.repeat(BURST_LENGTH, axis=0)


RUNNERS = (
    Runner("Quiet", comparisons=500),
    Runner("Bursts 10% of the time", contended_share=0.1),
    Runner("Bursts 30% of the time", contended_share=0.3),
    Runner("Quiet, 4 processes", processes=4),
    Runner("Quiet, 1 process", processes=1),
)


def _sometimes(
    random: np.random.Generator, share: float, factors: tuple[float, float], shape: tuple[int, ...]
) -> Floats:
    return np.where(random.random(shape) < share, random.uniform(*factors, shape), 1.0)


def gate(base: Floats, new: Floats) -> list[Verdict]:
    def results(times: Floats) -> Results:
        trials = {
            str(index): tuple(Trial(Outcome.OK, tuple(process), {}) for process in benchmark)
            for index, benchmark in enumerate(times.tolist())
        }
        return Results(Path(), ({},), trials)

    verdicts = {
        j.name: j.verdict for j in compare(results(base), results(new), Policy()).judgements
    }
    return [verdicts[str(index)] for index in range(len(base))]


def mann_whitney(base: Floats, new: Floats) -> list[Verdict]:
    """The usual rule: a two-sided test at 0.05 on all repetitions of each benchmark."""
    base, new = base.reshape(len(base), -1), new.reshape(len(new), -1)
    p_values = mannwhitneyu(base, new, axis=1, method="asymptotic").pvalue
    rises = np.median(new, axis=1) > np.median(base, axis=1)
    return [
        Verdict.SAME if p >= 0.05 else Verdict.SLOWER if rise else Verdict.FASTER
        for p, rise in zip(p_values, rises, strict=True)
    ]


@dataclass(frozen=True)
class Score:
    false_alarms: float  # Of comparisons with nothing changed.
    same: float  # Of their verdicts.
    caught: float  # Of comparisons in which one benchmark is slower.
    missed: float  # Of those, called `same`.


def score(rule: Callable[[Floats, Floats], list[Verdict]], runner: Runner, seed: int) -> Score:
    random = np.random.default_rng(seed)
    false_alarms = same = 0
    on_slowed: Counter[Verdict] = Counter()
    for _ in range(runner.comparisons):
        base, new = runner.measure(random), runner.measure(random)
        verdicts = rule(base, new)
        false_alarms += Verdict.SLOWER in verdicts
        same += verdicts.count(Verdict.SAME)
        new[0] *= SLOWDOWN
        on_slowed[rule(base, new)[0]] += 1
    counts = (false_alarms, same / BENCHMARKS, on_slowed[Verdict.SLOWER], on_slowed[Verdict.SAME])
    return Score(*(count / runner.comparisons for count in counts))


def detector_rates(series: int, seed: int, spike_share: float) -> dict[str, float]:
    random = np.random.default_rng(seed)
    nights = np.arange(NIGHTS)

    def detect(signal: ArrayLike) -> list[Shift]:
        spikes = np.log(_sometimes(random, spike_share, (1.1, 2.0), (NIGHTS,)))
        logs = random.normal(0, 0.02, NIGHTS) + np.asarray(signal) + spikes
        return shifts(segments.fit(logs), math.log1p(Thresholds.min_effect))

    def places_step() -> bool:
        night = int(random.integers(5, NIGHTS - 5))
        found = detect(math.log(1.1) * (nights >= night))
        return any(each.kind is Kind.STEP and abs(each.start - night) <= 1 for each in found)

    def reports_drift(start: int) -> bool:
        found = detect(math.log(1.003) * np.maximum(nights - start, 0))
        return any(each.after > each.before for each in found)

    trials: dict[str, Callable[[], bool]] = {
        "A 10% step is placed within one night": places_step,
        "A drift of 0.3% a night is reported": lambda: reports_drift(0),
        "The same drift, only 25 nights old, is reported": lambda: reports_drift(NIGHTS - 25),
        "A flat series gets a change": lambda: bool(detect(np.zeros(NIGHTS))),
    }
    return {name: sum(trial() for _ in range(series)) / series for name, trial in trials.items()}


def _tables(series: int, seed: int) -> Iterator[str]:
    yield "| Runner | Comparisons | Rule | False alarms | `same` | 5% caught | 5% called `same` |"
    yield "| --- | ---: | --- | ---: | ---: | ---: | ---: |"
    for runner in RUNNERS:
        for name, rule in (("fftrig", gate), ("Mann-Whitney", mann_whitney)):
            shares = vars(score(rule, runner, seed)).values()
            figures = " | ".join(f"{share:.1%}" for share in shares)
            yield f"| {runner.name} | {runner.comparisons} | {name} | {figures} |"
    yield f"\n| Event | No spikes | Spikes on {OUTLIER_SHARE:.0%} of nights |"
    yield "| --- | ---: | ---: |"
    calm, spiky = (detector_rates(series, seed, share) for share in (0.0, OUTLIER_SHARE))
    for event in calm:
        yield f"| {event} | {calm[event]:.1%} | {spiky[event]:.1%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--series", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    for line in _tables(**vars(parser.parse_args())):
        print(line, flush=True)


if __name__ == "__main__":
    main()
