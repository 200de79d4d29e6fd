"""Decides all the measured quantities of a comparison together, since they share its errors."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from fftrig.gate import rule
from fftrig.gate.rule import Estimate, Observation
from fftrig.gate.verdicts import Change, Verdict

CONFIDENCE = 0.95  # Of the interval that is shown.
SAME_CONFIDENCE = 0.90  # Two one-sided tests at 5% each.
SUSPECT_P_VALUE = 0.05  # For ordinary scatter, as if the suite had no other benchmark.
SUSPECT_RATIO = 1.25  # Worth a second look, however noisy the benchmark is.
# Few processes could prove next to nothing at the full strictness, so a single look may spend a
# multiple of the false-alarm rate on them. The key is the processes of the smaller side.
LENIENCY = {1: 5, 2: 5, 3: 5, 4: 3}

Key = TypeVar("Key")


@dataclass(frozen=True)
class Question:
    """Did this quantity change by at least the minimum effect?"""

    seen: Observation
    estimate: Estimate
    min_effect: float


@dataclass(frozen=True)
class Finding:
    change: Change
    looks_worse: bool


def decide(questions: Mapping[Key, Question], rate: float, lenient: bool) -> dict[Key, Finding]:
    def weighted_p_value(question: Question) -> float:
        processes = min(len(question.seen.base), len(question.seen.new))
        return question.estimate.p_value / (LENIENCY.get(processes, 1) if lenient else 1)

    significant = rule.holm(list(map(weighted_p_value, questions.values())), rate)
    return dict(zip(questions, map(_finding, questions.values(), significant), strict=True))


def _finding(question: Question, is_significant: bool) -> Finding:
    estimate, limit = question.estimate, 1 + question.min_effect
    matters = abs(estimate.log_ratio) >= math.log(limit)
    if is_significant and matters:
        verdict = Verdict.SLOWER if estimate.log_ratio > 0 else Verdict.FASTER
    else:
        low, high = estimate.interval(SAME_CONFIDENCE)
        verdict = Verdict.SAME if 1 / limit < low and high < limit else Verdict.INCONCLUSIVE
    looks_worse = estimate.ratio >= limit and (
        estimate.scatter_p_value < SUSPECT_P_VALUE or estimate.ratio >= limit * SUSPECT_RATIO
    )
    figures = (*question.seen.levels, estimate.ratio, *estimate.interval(CONFIDENCE))
    return Finding(Change(verdict, *figures, estimate.p_value), looks_worse)
