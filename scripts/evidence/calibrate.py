"""How often the gate is right, on seeded simulations. Prints Markdown.

cd scripts && python3 -m evidence.calibrate
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.stats import mannwhitneyu

from evidence.timings import as_results
from fftrig.gate.judge import compare
from fftrig.gate.policy import Policy
from fftrig.gate.rule import Floats
from fftrig.gate.verdicts import Verdict

BENCHMARKS, REPETITIONS = 200, 9
OUTLIER_SHARE = 0.02  # Of repetitions.
BURST_LENGTH = 10  # Benchmarks.


@dataclass(frozen=True)
class Runner:
    """A simulated machine."""

    name: str
    comparisons: int = 100
    processes: int = 10
    contended_share: float = 0.0  # Of the time, spent in bursts that slow all by 10 to 50%.
    slowdown: float = 1.05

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
    Runner("Quiet, 1 process", processes=1, slowdown=1.2),
    Runner("Quiet, 1 process", processes=1, slowdown=1.5),
)


def _sometimes(
    random: np.random.Generator, share: float, factors: tuple[float, float], shape: tuple[int, ...]
) -> Floats:
    return np.where(random.random(shape) < share, random.uniform(*factors, shape), 1.0)


def gate(base: Floats, new: Floats) -> list[Verdict]:
    comparison = compare(as_results(base), as_results(new), Policy())
    verdicts = {judgement.name: judgement.verdict for judgement in comparison.judgements}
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
        new[0] *= runner.slowdown
        on_slowed[rule(base, new)[0]] += 1
    counts = (false_alarms, same / BENCHMARKS, on_slowed[Verdict.SLOWER], on_slowed[Verdict.SAME])
    return Score(*(count / runner.comparisons for count in counts))


def _tables(seed: int) -> Iterator[str]:
    yield "| Runner | Comparisons | Slowdown | Rule | False alarms | `same` | Caught | Missed |"
    yield "| --- | ---: | ---: | --- | ---: | ---: | ---: | ---: |"
    for runner in RUNNERS:
        for name, rule in (("fftrig", gate), ("Mann-Whitney", mann_whitney)):
            shares = vars(score(rule, runner, seed)).values()
            figures = " | ".join(f"{share:.1%}" for share in shares)
            setting = f"{runner.name} | {runner.comparisons} | {runner.slowdown - 1:.0%}"
            yield f"| {setting} | {name} | {figures} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    for line in _tables(**vars(parser.parse_args())):
        print(line, flush=True)


if __name__ == "__main__":
    main()
