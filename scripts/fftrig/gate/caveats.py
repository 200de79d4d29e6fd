"""What a reader should know before trusting a comparison."""

from collections.abc import Collection, Iterator
from statistics import median

from fftrig.environment import environment_of
from fftrig.gate.jumps import LEAST_BENCHMARKS
from fftrig.gate.noise import LEAST_RUNS, Weighing
from fftrig.gate.policy import Policy, matches
from fftrig.gbench import Results, number
from fftrig.units import counted, percent_change


def on_environments(base: Results, new: Results) -> Iterator[str]:
    reference = environment_of(base.contexts[0])
    differences: dict[str, tuple[str, str]] = {}
    for context in (*base.contexts, *new.contexts):
        differences |= reference.differences_from(environment_of(context))
    for aspect, (one, other) in differences.items():
        what = "machine's host name" if aspect == "host" else aspect
        yield f"The {what} differs: {one or 'unknown'} against {other or 'unknown'}."


def on_settings(policy: Policy, base: Results, new: Results) -> Iterator[str]:
    """A misspelt name would otherwise gate nothing, in silence."""
    for pattern in policy.patterns:
        if not any(matches(pattern.match, name) for name in (*base.trials, *new.trials)):
            yield f"The pattern '{pattern.match}' matches no benchmark."
    for counter in (each for each in policy.counters if each not in Policy.counters):
        for side, results in (("base", base), ("new", new)):
            trials = (trial for own in results.trials.values() for trial in own)
            if all(number(trial.fields, counter.name) is None for trial in trials):
                yield f"No benchmark of the {side} results has the counter '{counter.name}'."


def on_noise(weighing: Weighing, min_effect: float) -> Iterator[str]:
    if not weighing.allowed_for:
        return
    ratios = [estimate.ratio for estimate in weighing.estimates.values()]
    is_small = len(ratios) < LEAST_BENCHMARKS
    source = "the repetitions" if is_small else "the whole suite"
    yield (
        f"{counted(weighing.allowed_for, 'benchmark')} ran in too few processes to measure the "
        f"noise between them, which was taken from {source}, with an allowance of "
        f"{weighing.allowance:.1%}; 5 or more a side give fewer false alarms and catch more."
    )
    if not is_small and median(ratios) > 1 + min_effect:
        yield (
            f"The median benchmark changed by {percent_change(median(ratios))}, as it would on a "
            "busy machine too; `fftrig ab` tells that apart from slower code."
        )


def on_pasts(timed: Collection[str], weighing: Weighing) -> Iterator[str]:
    if missing := len(timed) - weighing.with_past:
        yield (
            f"The history has fewer than {LEAST_RUNS} runs of {missing} of "
            f"{counted(len(timed), 'benchmark')}, and was not used for those."
        )
