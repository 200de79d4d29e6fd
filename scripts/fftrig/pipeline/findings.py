"""What an A/B run's judgement of a benchmark says about one regression."""

import math
from collections.abc import Iterable
from dataclasses import replace
from glob import escape
from typing import Any

from fftrig.gate.metrics import Metric
from fftrig.gate.policy import Pattern, Policy, Thresholds
from fftrig.gate.verdicts import ERROR_GREW, Change, Judgement, Verdict
from fftrig.history.records import STATUS, Quantity, Regression

Values = tuple[float | None, float | None]  # Before and after.


def worsenings(judgement: Judgement) -> dict[Metric | Quantity, Values]:
    """Each reason for which the judgement fails the gate."""
    if not judgement.verdict.fails_gate(strict=False):
        return {}
    found: dict[Metric | Quantity, Values] = {
        metric: (change.base_s, change.new_s)
        for metric, change in _changes(judgement).items()
        if change.verdict is Verdict.SLOWER
    }
    for counter in judgement.counters:
        if counter.verdict is Verdict.SLOWER:
            found[Quantity(counter.name)] = (counter.base, counter.new)
    if judgement.verdict is Verdict.FAILED:
        is_error = judgement.reason.startswith(ERROR_GREW)
        found[Metric.ERROR if is_error else STATUS] = (None, None)
    return found


def _changes(judgement: Judgement) -> dict[Metric | Quantity, Change]:
    changes = {Metric.TIME: judgement.time, Metric.PLAN_TIME: judgement.plan_time}
    return {metric: change for metric, change in changes.items() if change}


def is_absent(
    regression: Regression, judgement: Judgement, limits: Thresholds, allowed: float = 1.0
) -> bool:
    """Surely less than half of it is there, beyond a ratio that is allowed. Doubt is no proof."""
    change = _changes(judgement).get(regression.metric)
    if change and allowed > 1:
        return change.high < allowed * tolerance(regression, limits)
    if regression.metric in worsenings(judgement) or not judgement.time:
        return False
    for counter in judgement.counters:
        if counter.name == regression.metric and counter.verdict is Verdict.INCONCLUSIVE:
            size = (regression.after or 0.0) - (regression.before or 0.0)
            return abs(counter.new - counter.base) < abs(size) / 4
    return change is None or change.high < tolerance(regression, limits)


def tolerance(regression: Regression, limits: Thresholds) -> float:
    """The ratio to the good commit under which a regression counts as gone."""
    metric = regression.metric if isinstance(regression.metric, Metric) else Metric.TIME
    least = 1 + metric.min_effect(limits, regression.before or 1.0)
    return max(math.sqrt(regression.ratio or 1.0), least)


def is_likely(regression: Regression, judgement: Judgement, limits: Thresholds) -> bool:
    """It is not proved, but worth another night's measurements."""
    change = _changes(judgement).get(regression.metric)
    return change is not None and change.low > 1 and change.ratio > tolerance(regression, limits)


def halfway(policy: Policy, ratios: Iterable[tuple[str, str, float | None]]) -> Policy:
    """A commit is bad if it has half of the slowdown, so small changes on the way do not count.

    Takes the name, the metric and the ratio of each slowdown.
    """
    keys: dict[str, str] = {Metric.TIME: "min_effect", Metric.PLAN_TIME: "min_plan_effect"}
    limits: dict[str, Thresholds] = {}
    for name, metric, ratio in ratios:
        limits.setdefault(name, policy.thresholds_or_defaults(name))
        if ratio and metric in keys:
            half: dict[str, Any] = {keys[metric]: math.sqrt(ratio) - 1}
            limits[name] = replace(limits[name], **half)
    return replace(policy, patterns=tuple(Pattern(escape(n), own) for n, own in limits.items()))
