"""Measures two builds in alternating fresh processes, until each benchmark is decided."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fftrig import console, gbench
from fftrig.gate.judge import FAILS_ON_BOTH_SIDES, Comparison, Judgement, Verdict, compare
from fftrig.gate.policy import Policy
from fftrig.gbench import Document, Results
from fftrig.pipeline.builds import Build
from fftrig.pipeline.project import ROUNDS
from fftrig.units import counted


def looks(max_rounds: int) -> list[int]:
    """After how many rounds to judge: 4, 8, 16, ..."""
    counts = [ROUNDS[0]]
    while counts[-1] < max_rounds:
        counts.append(min(2 * counts[-1], max_rounds))
    return counts


def run_ab(
    base: Build, new: Build, policy: Policy, folder: Path, names: Sequence[str] | None = None
) -> Comparison:
    """Keeps each process's results in `folder`/base and `folder`/new, and resumes from them."""
    schedule = looks(new.project.max_rounds)
    # Each look is another chance of a false alarm, so they share the rate.
    policy = replace(policy, false_alarm_rate=policy.false_alarm_rate / len(schedule))
    builds = {"base": base, "new": new}
    documents: dict[str, list[Document]] = {side: [] for side in builds}

    undecided = names
    for look in schedule:
        which = counted(len(undecided), "benchmark") if undecided else "all benchmarks"
        for number in range(len(documents["base"]) + 1, look + 1):
            console.progress(f"Round {number} of at most {schedule[-1]}: {which}")
            # Base, new, new, base: a steady drift of the machine then favours neither.
            for side in sorted(builds, reverse=number % 2 == 0):
                results = folder / side / f"{number:04}.json"
                documents[side].append(builds[side].measure(results, undecided))
        before, after = (_results(folder / side, documents[side], names) for side in builds)
        comparison = compare(before, after, policy)
        if not (undecided := [each.name for each in comparison.judgements if _is_open(each)]):
            break
    return comparison


def _results(source: Path, documents: Sequence[Document], names: Sequence[str] | None) -> Results:
    """A program may run more than it was asked to."""
    results = gbench.collect(source, documents)
    if names is None:
        return results
    return replace(results, trials={n: results.trials[n] for n in names if n in results.trials})


def _is_open(judgement: Judgement) -> bool:
    plan = judgement.plan_time
    plan_looks_slower = plan is not None and plan.verdict is Verdict.INCONCLUSIVE and plan.low > 1
    if judgement.verdict is Verdict.INCONCLUSIVE:
        return not judgement.reason.startswith(FAILS_ON_BOTH_SIDES)
    return plan_looks_slower and not judgement.verdict.fails_gate(strict=False)
