"""Gives each benchmark a verdict, from the results of a base and of a new version."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import median

from fftrig.environment import environment_of, require_one_residency
from fftrig.errors import Exit, InputError
from fftrig.gate import metrics, rule
from fftrig.gate.metrics import Metric
from fftrig.gate.policy import Policy, Thresholds, matches
from fftrig.gbench import Outcome, Results, Trial, text
from fftrig.units import counted, duration

CONFIDENCE = 0.95  # Of the interval that is shown.
SAME_CONFIDENCE = 0.90  # Two one-sided tests at 5% each.
LEAST_SAMPLES = 3
LEAST_BENCHMARKS_FOR_SCATTER = 20
MOST_SCATTER = 0.03  # Beyond it, scatter is more likely to be real changes.
PLAN_NOISE = 0.20  # A plan is timed once in a process, and compilers are erratic.
FAILS_ON_BOTH_SIDES = "fails on both sides"


class Verdict(StrEnum):
    """From worst to best."""

    FAILED = "failed"
    SLOWER = "slower"
    INCONCLUSIVE = "inconclusive"
    REMOVED = "removed"
    FASTER = "faster"
    ADDED = "added"
    SAME = "same"

    def fails_gate(self, strict: bool) -> bool:
        doubtful = (Verdict.INCONCLUSIVE, Verdict.REMOVED) if strict else ()
        return self in (Verdict.FAILED, Verdict.SLOWER, *doubtful)


@dataclass(frozen=True)
class Change:
    """A quantity that was timed on both sides."""

    verdict: Verdict
    base_s: float
    new_s: float
    ratio: float
    low: float
    high: float
    p_value: float


@dataclass(frozen=True)
class Judgement:
    name: str
    verdict: Verdict
    reason: str = ""
    time: Change | None = None
    plan_time: Change | None = None


@dataclass(frozen=True)
class Comparison:
    judgements: tuple[Judgement, ...]  # The worst first.
    warnings: tuple[str, ...]

    def counts(self) -> Mapping[Verdict, int]:
        return Counter(judgement.verdict for judgement in self.judgements)

    def exit_status(self, strict: bool) -> Exit:
        fails = any(verdict.fails_gate(strict) for verdict in self.counts())
        return Exit.FOUND_FAULT if fails else Exit.FINE


@dataclass(frozen=True)
class _Test:
    base: rule.Side
    new: rule.Side
    estimate: rule.Estimate
    min_effect: float


def compare(base: Results, new: Results, policy: Policy) -> Comparison:
    sources = f"{base.source} and {new.source}"
    require_one_residency([*base.contexts, *new.contexts], sources)
    names = {**base.trials, **new.trials}
    limits = {name: own for name in names if (own := policy.thresholds_for(name)) is not None}
    if not any(name in base.trials and name in new.trials for name in limits):
        raise InputError(f"{sources} have no benchmark in common")

    pairs = {name: (base.trials.get(name, ()), new.trials.get(name, ())) for name in limits}
    pairs = {name: (b, n) for name, (b, n) in pairs.items() if _ran(b) or _ran(n)}
    if not pairs:
        raise InputError(f"{sources}: every benchmark was skipped")
    settled = {name: _judge_outcomes(name, *pair, limits[name]) for name, pair in pairs.items()}
    timed = {name: pair for name, pair in pairs.items() if settled[name] is None}

    time_tests, noise = _time_tests(timed, limits, policy)
    times, plan_times = _decide([time_tests, _plan_tests(timed, limits)], policy.false_alarm_rate)
    judgements = [
        settled[name]
        or _judge_changes(name, *pair, times[name], plan_times.get(name), limits[name])
        for name, pair in pairs.items()
    ]

    warnings = [*_environment_warnings(base, new), *_unused_patterns(policy, names)]
    if assumed := sum(test.estimate.noise_is_assumed for test in time_tests.values()):
        warnings.append(
            f"{counted(assumed, 'benchmark')} ran in too few processes to measure the noise "
            f"between them, so an allowance of {noise:.1%} was made; 4 or more a side need none."
        )
    return Comparison(tuple(sorted(judgements, key=severity)), tuple(warnings))


def _ran(trials: Sequence[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.outcome is not Outcome.SKIPPED]


def _failure(trials: Sequence[Trial]) -> str | None:
    return next((trial.message for trial in trials if trial.outcome is Outcome.FAILED), None)


def _samples(trials: Sequence[Trial]) -> rule.Side:
    return [trial.seconds for trial in trials if trial.is_usable]


def _judge_outcomes(
    name: str, base: Sequence[Trial], new: Sequence[Trial], limits: Thresholds
) -> Judgement | None:
    """The verdicts that need no statistics. None if both sides have times to compare."""
    base_failure, new_failure = _failure(base), _failure(new)
    if new_failure is not None:
        if base_failure is not None:
            return Judgement(name, Verdict.INCONCLUSIVE, f"{FAILS_ON_BOTH_SIDES}: {new_failure}")
        return Judgement(name, Verdict.FAILED, new_failure)
    if not _ran(new):
        if new and base_failure is None and new[0].fields.get("status") == "unsupported":
            return Judgement(name, Verdict.FAILED, f"no longer supported: {new[0].message}")
        return Judgement(name, Verdict.REMOVED, f"skipped: {new[0].message}" if new else "")
    if not any(trial.outcome is Outcome.OK for trial in base):
        return Judgement(name, Verdict.ADDED, "failed in the base" if base_failure else "")
    for side, trials in (("base", base), ("new", new)):
        if not _samples(trials):
            # What spoils the times leaves the errors true.
            if growth := _error_growth(base, new, limits.min_error_growth):
                return Judgement(name, Verdict.FAILED, growth)
            cause = text(trials[0].fields, "disturbed")
            reason = f"was disturbed: {cause}" if cause else "has no usable time"
            return Judgement(name, Verdict.INCONCLUSIVE, f"the {side} run {reason}")
    return None


_Pairs = Mapping[str, tuple[Sequence[Trial], Sequence[Trial]]]


def _time_tests(
    pairs: _Pairs, limits: Mapping[str, Thresholds], policy: Policy
) -> tuple[dict[str, _Test], float]:
    sides = {name: (_samples(base), _samples(new)) for name, (base, new) in pairs.items()}
    noise, scatter = policy.process_noise, 0.0
    if len(sides) >= LEAST_BENCHMARKS_FOR_SCATTER:
        scatter = min(rule.scatter_across_benchmarks(list(sides.values())), MOST_SCATTER)
    tests = {
        name: _Test(base, new, rule.estimate(base, new, noise, scatter), limits[name].min_effect)
        for name, (base, new) in sides.items()
    }
    return tests, max(noise, scatter)


def _plan_tests(pairs: _Pairs, limits: Mapping[str, Thresholds]) -> dict[str, _Test]:
    tests = {}
    for name, pair in pairs.items():
        base, new = ([[seconds] for seconds in metrics.plan_times(trials)] for trials in pair)
        if base and new:
            min_effect = Metric.PLAN_TIME.min_effect(limits[name], rule.level(base))
            tests[name] = _Test(base, new, rule.estimate(base, new, PLAN_NOISE), min_effect)
    return tests


def _decide(groups: Sequence[Mapping[str, _Test]], rate: float) -> list[dict[str, Change]]:
    """All tests of a comparison share its false-alarm rate."""
    p_values = [test.estimate.p_value for group in groups for test in group.values()]
    significant = iter(rule.holm(p_values, rate))
    return [{name: _change(test, next(significant)) for name, test in g.items()} for g in groups]


def _change(test: _Test, is_significant: bool) -> Change:
    estimate, limit = test.estimate, 1 + test.min_effect
    low, high = estimate.interval(SAME_CONFIDENCE)
    if is_significant and abs(estimate.log_ratio) >= math.log(limit):
        verdict = Verdict.SLOWER if estimate.log_ratio > 0 else Verdict.FASTER
    else:
        verdict = Verdict.SAME if 1 / limit < low and high < limit else Verdict.INCONCLUSIVE
    return Change(
        verdict,
        rule.level(test.base),
        rule.level(test.new),
        estimate.ratio,
        *estimate.interval(CONFIDENCE),
        estimate.p_value,
    )


def _judge_changes(
    name: str,
    base: Sequence[Trial],
    new: Sequence[Trial],
    time: Change,
    plan_time: Change | None,
    limits: Thresholds,
) -> Judgement:
    verdict, reason = time.verdict, ""
    if growth := _error_growth(base, new, limits.min_error_growth):
        verdict, reason = Verdict.FAILED, growth
    elif plan_time and plan_time.verdict is Verdict.SLOWER:
        times = f"{duration(plan_time.base_s)} to {duration(plan_time.new_s)}"
        verdict, reason = Verdict.SLOWER, f"plan time rose from {times}"
    elif min(sum(map(len, _samples(trials))) for trials in (base, new)) < LEAST_SAMPLES:
        verdict = Verdict.INCONCLUSIVE
        reason = f"fewer than {LEAST_SAMPLES} samples; use --benchmark_repetitions=9"
    return Judgement(name, verdict, reason, time, plan_time)


def _error_growth(base: Sequence[Trial], new: Sequence[Trial], min_growth: float) -> str:
    before, after = metrics.errors(base), metrics.errors(new)
    harmless = metrics.harmless_error(metrics.error_bound(new))
    if before and after and median(after) > max(*before, harmless) * (1 + min_growth):
        return f"the error grew from {median(before):.1e} to {median(after):.1e}"
    return ""


def _environment_warnings(base: Results, new: Results) -> Iterable[str]:
    reference = environment_of(base.contexts[0])
    differences: dict[str, tuple[str, str]] = {}
    for context in (*base.contexts, *new.contexts):
        differences |= reference.differences_from(environment_of(context))
    for aspect, (one, other) in differences.items():
        what = "machine's host name" if aspect == "host" else aspect
        yield f"The {what} differs: {one or 'unknown'} against {other or 'unknown'}."


def _unused_patterns(policy: Policy, names: Iterable[str]) -> Iterable[str]:
    for pattern in policy.patterns:
        if not any(matches(pattern.match, name) for name in names):
            yield f"The pattern '{pattern.match}' matches no benchmark."


def severity(judgement: Judgement) -> tuple[int, float]:
    size = abs(math.log(judgement.time.ratio or 1.0)) if judgement.time else 0.0
    return list(Verdict).index(judgement.verdict), -size
