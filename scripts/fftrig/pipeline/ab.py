"""Measures two builds in alternating fresh processes, until each benchmark is decided."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from fftrig import benchmark_names, console, gbench
from fftrig.gate.judge import compare
from fftrig.gate.policy import Policy
from fftrig.gate.verdicts import FAILS_ON_BOTH_SIDES, Comparison, Judgement, Verdict
from fftrig.gbench import Document, Results
from fftrig.pipeline.builds import Build
from fftrig.pipeline.project import ROUNDS
from fftrig.units import counted

# Measures up to so many rounds, those that are missing only of these benchmarks, or of all.
Measure = Callable[[int, Sequence[str] | None], tuple[Results, Results]]


def looks(max_rounds: int) -> list[int]:
    """After how many rounds to judge: 4, 8, 16, ..."""
    counts = [ROUNDS[0]]
    while counts[-1] < max_rounds:
        counts.append(min(2 * counts[-1], max_rounds))
    return counts


def judge_in_rounds(
    measure: Measure, max_rounds: int, policy: Policy, names: Sequence[str] | None = None
) -> Comparison:
    schedule = looks(max_rounds)
    # Each look is another chance of a false alarm, so they share the rate. They spend only half of
    # it, since the benchmarks that need rounds are the least normal, and doubt costs only time.
    share = 0.5 / max(len(schedule), 2)
    policy = replace(policy, false_alarm_rate=share * policy.false_alarm_rate)
    undecided = names
    for rounds in schedule:
        base, new = (_only(names, side) for side in measure(rounds, undecided))
        comparison = compare(base, new, policy, lenient=False)
        if not (undecided := [each.name for each in comparison.judgements if _is_open(each)]):
            break
    return comparison


def run_ab(
    base: Build, new: Build, policy: Policy, folder: Path, names: Sequence[str] | None = None
) -> Comparison:
    """Keeps each process's results in `folder`/base and `folder`/new, and resumes from them."""
    builds, max_rounds = {"base": base, "new": new}, new.project.max_rounds
    documents: dict[str, list[Document]] = {side: [] for side in builds}

    def measure(rounds: int, undecided: Sequence[str] | None) -> tuple[Results, Results]:
        which = counted(len(undecided), "benchmark") if undecided else "all benchmarks"
        for number in range(len(documents["base"]) + 1, rounds + 1):
            console.progress(f"Round {number} of at most {max_rounds}: {which}")
            # Base, new, new, base: a steady drift of the machine then favours neither.
            for side in sorted(builds, reverse=number % 2 == 0):
                results = folder / side / f"{number:04}.json"
                documents[side].append(builds[side].measure(results, undecided))
        before, after = (gbench.collect(folder / side, documents[side]) for side in builds)
        return before, after

    return judge_in_rounds(measure, max_rounds, policy, names)


def _only(names: Sequence[str] | None, results: Results) -> Results:
    """A program may run more than it was asked to, or spell the names with other flags."""
    if names is None:
        return results
    found = benchmark_names.counterparts(names, results.trials)
    return replace(results, trials={name: results.trials[own] for name, own in found.items()})


def _is_open(judgement: Judgement) -> bool:
    plan = judgement.plan_time
    plan_looks_slower = plan is not None and plan.verdict is Verdict.INCONCLUSIVE and plan.low > 1
    if judgement.verdict is Verdict.INCONCLUSIVE:
        return not judgement.reason.startswith(FAILS_ON_BOTH_SIDES)
    return plan_looks_slower and not judgement.verdict.fails_gate(strict=False)
