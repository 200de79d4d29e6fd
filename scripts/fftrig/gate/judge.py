"""Gives each benchmark a verdict, from the results of a base and of a new version."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean, median

from fftrig import benchmark_names
from fftrig.environment import require_one_method
from fftrig.errors import InputError
from fftrig.formats.rows import SAMPLES_FIELD, SPREAD_FIELD
from fftrig.gate import baseline, caveats, counters, metrics, noise, rule
from fftrig.gate.counters import Pair
from fftrig.gate.findings import Finding, Question, decide
from fftrig.gate.metrics import Metric
from fftrig.gate.noise import Pasts
from fftrig.gate.policy import GatedCounter, Policy, Thresholds
from fftrig.gate.rule import Observation
from fftrig.gate.verdicts import (
    ERROR_GREW,
    FAILS_ON_BOTH_SIDES,
    Comparison,
    Judgement,
    Verdict,
    severity,
)
from fftrig.gbench import Outcome, Results, Trial, number, text
from fftrig.units import duration

LEAST_SAMPLES = 3
LEAST_BENCHMARKS_FOR_ONE_SAMPLE = 3  # The others then show how quiet the machine was.
PLAN_NOISE = 0.20  # A plan is timed once in a process, and compilers are erratic.
PLAN_DOUBT = 0.01  # The p-value of a suspect plan time. Some always look worse.

_Quantity = Metric | GatedCounter


def compare(
    base: Results, new: Results, policy: Policy, pasts: Pasts | None = None, *, lenient: bool = True
) -> Comparison:
    """`lenient` allows few processes more false alarms, for a caller that cannot add any."""
    sources = f"{base.source} and {new.source}"
    require_one_method([*base.contexts, *new.contexts], sources)
    policy = baseline.following(policy, new, base)
    base = _renamed_like(base, new)
    names = {**base.trials, **new.trials}
    limits = {name: own for name in names if (own := policy.thresholds_for(name)) is not None}
    if not any(name in base.trials and name in new.trials for name in limits):
        whose = f" of {policy.baseline}" if policy.baseline else ""
        raise InputError(f"{sources} have no benchmark{whose} in common")

    pairs = {name: (base.trials.get(name, ()), new.trials.get(name, ())) for name in limits}
    pairs = {name: (b, n) for name, (b, n) in pairs.items() if _ran(b) or _ran(n)}
    if not pairs:
        raise InputError(f"{sources}: every benchmark was skipped")
    settled = {name: _judge_outcomes(name, *pair, limits[name]) for name, pair in pairs.items()}
    timed: dict[str, Pair] = {name: pair for name, pair in pairs.items() if settled[name] is None}

    times = {name: _observe_times(pair) for name, pair in timed.items()}
    weighing = noise.weigh(times, policy.process_noise, _pasts_of(times, pasts or {}))
    questions: dict[tuple[str, _Quantity], Question] = {
        (name, Metric.TIME): Question(seen, weighing.estimates[name], limits[name].min_effect)
        for name, seen in times.items()
    }
    questions |= _plan_questions(timed, limits) | _counter_questions(timed, policy)
    findings: dict[str, dict[_Quantity, Finding]] = {name: {} for name in timed}
    for (name, quantity), finding in decide(questions, policy.false_alarm_rate, lenient).items():
        findings[name][quantity] = finding
    judgements = [
        settled[name] or _judge_changes(name, pair, findings[name], limits[name], len(timed))
        for name, pair in pairs.items()
    ]

    warnings = (
        *caveats.on_environments(base, new),
        *caveats.on_settings(policy, base, new),
        *baseline.on_peers(policy, new),
        *baseline.on_no_baseline(policy, new, judgements),
        *caveats.on_noise(weighing, policy.thresholds.min_effect),
        *(() if pasts is None else caveats.on_pasts(timed, weighing)),
    )
    return Comparison(tuple(sorted(judgements, key=severity)), warnings, baseline=policy.baseline)


def _renamed_like(base: Results, new: Results) -> Results:
    names = benchmark_names.counterparts(base.trials, new.trials)
    return replace(base, trials={names.get(name, name): own for name, own in base.trials.items()})


def _pasts_of(times: Mapping[str, Observation], pasts: Pasts) -> Pasts:
    return {name: pasts[old] for name, old in benchmark_names.counterparts(times, pasts).items()}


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


def _observe_times(pair: Pair) -> Observation:
    def summed_up_variance(trial: Trial) -> float:
        spread = min(abs(number(trial.fields, SPREAD_FIELD) or 0.0), 100.0)
        return rule.MEDIAN_INEFFICIENCY * spread**2 / _sample_count(trial)

    variance = fmean(summed_up_variance(t) for trials in pair for t in trials if t.is_usable)
    return rule.observe(_samples(pair[0]), _samples(pair[1]), variance)


def _sample_count(trial: Trial) -> float:
    return max(number(trial.fields, SAMPLES_FIELD) or 0, len(trial.seconds))


def _plan_questions(
    pairs: Mapping[str, Pair], limits: Mapping[str, Thresholds]
) -> dict[tuple[str, _Quantity], Question]:
    questions: dict[tuple[str, _Quantity], Question] = {}
    for name, pair in pairs.items():
        base, new = ([[seconds] for seconds in metrics.plan_times(trials)] for trials in pair)
        if base and new:
            seen = rule.observe(base, new)
            estimate = rule.estimate_from(seen, rule.Scatter(), PLAN_NOISE)
            min_effect = Metric.PLAN_TIME.min_effect(limits[name], rule.level(base))
            questions[name, Metric.PLAN_TIME] = Question(seen, estimate, min_effect)
    return questions


def _counter_questions(
    pairs: Mapping[str, Pair], policy: Policy
) -> dict[tuple[str, _Quantity], Question]:
    questions: dict[tuple[str, _Quantity], Question] = {}
    for counter in policy.counters:
        suite = {n: seen for n, pair in pairs.items() if (seen := counters.observe(counter, pair))}
        for name, estimate in noise.weigh(suite, policy.process_noise, {}).estimates.items():
            questions[name, counter] = Question(suite[name], estimate, counter.min_effect)
    return questions


def _judge_changes(
    name: str, pair: Pair, found: Mapping[_Quantity, Finding], limits: Thresholds, suite_size: int
) -> Judgement:
    time = found[Metric.TIME].change
    plan_time = found[Metric.PLAN_TIME].change if Metric.PLAN_TIME in found else None
    gated = {
        c: counters.change(c, pair, f) for c, f in found.items() if isinstance(c, GatedCounter)
    }
    judgement = Judgement(name, time.verdict, "", time, plan_time, tuple(gated.values()))

    def describe(quantity: _Quantity) -> str:
        if isinstance(quantity, GatedCounter):
            return counters.describe(gated[quantity])
        change = found[quantity].change
        return f"plan time rose from {duration(change.base_s)} to {duration(change.new_s)}"

    if growth := _error_growth(*pair, limits.min_error_growth):
        return replace(judgement, verdict=Verdict.FAILED, reason=growth)
    others = [quantity for quantity in found if quantity is not Metric.TIME]
    if worse := [each for each in others if found[each].change.verdict is Verdict.SLOWER]:
        return replace(judgement, verdict=Verdict.SLOWER, reason="; ".join(map(describe, worse)))

    samples = min(sum(_sample_count(t) for t in trials if t.is_usable) for trials in pair)
    is_vouched_for = (
        time.verdict is not Verdict.SAME and suite_size >= LEAST_BENCHMARKS_FOR_ONE_SAMPLE
    )
    if samples < LEAST_SAMPLES and not is_vouched_for:
        judgement = replace(judgement, verdict=Verdict.INCONCLUSIVE)
    if judgement.verdict is Verdict.SLOWER:
        return judgement

    def is_doubted(quantity: _Quantity) -> bool:
        is_chance = quantity is Metric.PLAN_TIME and found[quantity].change.p_value > PLAN_DOUBT
        return found[quantity].looks_worse and not is_chance

    doubts = [describe(quantity) for quantity in others if is_doubted(quantity)]
    if found[Metric.TIME].looks_worse:
        doubts.insert(0, "looks slower")
    if doubts:
        reason = f"suspect: {'; '.join(doubts)}"
        return replace(judgement, verdict=Verdict.INCONCLUSIVE, reason=reason, suspect=True)
    if samples < LEAST_SAMPLES and judgement.verdict is Verdict.INCONCLUSIVE:
        reason = f"fewer than {LEAST_SAMPLES} samples; use --benchmark_repetitions=9"
        return replace(judgement, reason=reason)
    return judgement


def _error_growth(base: Sequence[Trial], new: Sequence[Trial], min_growth: float) -> str:
    before, after = metrics.errors(base), metrics.errors(new)
    harmless = metrics.harmless_error(metrics.error_bound(new))
    if before and after and median(after) > max(*before, harmless) * (1 + min_growth):
        return f"{ERROR_GREW} from {median(before):.1e} to {median(after):.1e}"
    return ""
