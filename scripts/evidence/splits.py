"""How often the gate is right on real timings of unchanged code. Seeded; prints Markdown.

cd scripts && python3 -m evidence.splits TIMINGS.csv [--processes 1 3 5] [--slowdowns 10% 50%]

Each comparison draws some benchmarks, and deals each one's processes to the sides at random. It is
judged as it is, and again for each slowdown, by which one benchmark's new times are multiplied.
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from evidence.timings import as_results, read_timings
from fftrig.gate.judge import compare
from fftrig.gate.policy import Policy, Thresholds
from fftrig.gate.rule import Floats
from fftrig.gate.verdicts import Comparison, Verdict
from fftrig.gbench import Results
from fftrig.pipeline.ab import judge_in_rounds
from fftrig.toml_table import parse_fraction

METHODS = {
    "compare": "one look at all the processes",
    "db": "the same, with each process that is left over as a run of the history",
    "ab": "rounds, up to the number of processes",
    "nightly": "one process a side picks what looks slower, and the rest go to its rounds",
}


@dataclass(frozen=True)
class Trial:
    method: str
    processes: int  # A side.
    benchmarks: int = 50
    policy: Policy = field(default_factory=Policy)
    whole_processes: bool = False  # Deal all benchmarks alike, where a process ran them all.

    def draw(self, timings: Floats, random: np.random.Generator) -> Floats:
        chosen = timings[random.permutation(len(timings))[: self.benchmarks]]
        keys = random.random((1 if self.whole_processes else len(chosen), chosen.shape[1], 1))
        return np.take_along_axis(chosen, keys.argsort(axis=1), axis=1)

    def judge(self, times: Floats, slowdown: float) -> Comparison:
        base, new, rest = np.split(times.copy(), [self.processes, 2 * self.processes], axis=1)
        new[0] *= 1 + slowdown
        if self.method == "ab":
            return self._in_rounds(base, new, None)
        if self.method == "nightly":
            first = compare(as_results(base[:, :1]), as_results(new[:, :1]), self.policy)
            limit = 1 + self.policy.thresholds.min_effect
            names = [j.name for j in first.judgements if j.time and j.time.ratio > limit]
            return self._in_rounds(base[:, 1:], new[:, 1:], names) if names else Comparison((), ())
        pasts = None
        if self.method == "db":
            pasts = {
                str(index): past for index, past in enumerate(np.median(rest, axis=2).tolist())
            }
        return compare(as_results(base), as_results(new), self.policy, pasts)

    def _in_rounds(self, base: Floats, new: Floats, names: Sequence[str] | None) -> Comparison:
        sides = as_results(base), as_results(new)
        measured: dict[str, int] = {}

        def measure(rounds: int, undecided: Sequence[str] | None) -> tuple[Results, Results]:
            measured.update(dict.fromkeys(undecided or sides[0].trials, rounds))
            before, after = (
                replace(side, trials={name: side.trials[name][:n] for name, n in measured.items()})
                for side in sides
            )
            return before, after

        return judge_in_rounds(measure, base.shape[1], self.policy, names)


@dataclass(frozen=True)
class Score:
    false_alarms: float  # The share of unchanged comparisons that fail.
    suspects: float  # In such a comparison, on average.
    caught: Sequence[float]  # For each slowdown: the share in which it is `slower`.
    named: Sequence[float]  # The share in which it is `slower` or a suspect.


def score(
    timings: Floats, trial: Trial, slowdowns: Sequence[float], comparisons: int, seed: int
) -> Score:
    random = np.random.default_rng(seed)
    false_alarms = suspects = 0
    caught, named = np.zeros((2, len(slowdowns)))
    for _ in range(comparisons):
        times = trial.draw(timings, random)
        unchanged = trial.judge(times, 0.0)
        false_alarms += unchanged.exit_status(strict=False)
        suspects += len(unchanged.suspects)
        for index, slowdown in enumerate(slowdowns):
            for slowed in (j for j in trial.judge(times, slowdown).judgements if j.name == "0"):
                caught[index] += slowed.verdict is Verdict.SLOWER
                named[index] += slowed.verdict is Verdict.SLOWER or slowed.suspect
    shares = ((each / comparisons).tolist() for each in (caught, named))
    return Score(false_alarms / comparisons, suspects / comparisons, *shares)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("timings", type=Path, help="as evidence.timings writes them")
    methods = "; ".join(f"{name}: {meaning}" for name, meaning in METHODS.items())
    parser.add_argument("--method", choices=METHODS, default="compare", help=methods)
    parser.add_argument("--processes", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--slowdowns", type=parse_fraction, nargs="*", default=[0.1, 0.5])
    parser.add_argument("--benchmarks", type=int, default=Trial.benchmarks)
    parser.add_argument("--min-effect", type=parse_fraction, default=Thresholds.min_effect)
    parser.add_argument("--whole-processes", action="store_true", help="for a run of a suite")
    parser.add_argument("--comparisons", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    return parser


def main() -> None:
    parser = _parser()
    flags = parser.parse_args()
    timings = read_timings(flags.timings)
    if 2 * max(flags.processes) > timings.shape[1]:
        parser.error(f"{flags.timings} has {timings.shape[1]} processes for both sides")
    policy = Policy(Thresholds(flags.min_effect))
    titles = ["Processes a side", "False alarms", "Suspects"]
    titles += [f"{100 * slowdown:g}% slower" for slowdown in flags.slowdowns]
    print(f"| {' | '.join(titles)} |\n|{' ---: |' * len(titles)}")
    for processes in flags.processes:
        trial = Trial(flags.method, processes, flags.benchmarks, policy, flags.whole_processes)
        found = score(timings, trial, flags.slowdowns, flags.comparisons, flags.seed)
        cells = [str(processes), f"{found.false_alarms:.1%}", f"{found.suspects:.1f}"]
        cells += [f"{a:.0%} ({b:.0%})" for a, b in zip(found.caught, found.named, strict=True)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
