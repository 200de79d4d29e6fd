"""Estimates every benchmark's change, with the noise that the suite and its own past show."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np
from scipy.ndimage import median_filter
from scipy.special import chdtri, digamma, polygamma

from fftrig.gate import jumps, rule
from fftrig.gate.rule import JUMP_SIZES, Estimate, Floats, Observation, Scatter

Pasts = Mapping[str, Sequence[float]]  # The stored times of each benchmark, oldest first.

LEAST_RUNS, MOST_RUNS = 5, 100  # Of a past.
LEVEL_WINDOW = 9  # Runs. A change that lasts for more than half of them is a step, and no noise.
PAST_FREEDOM_PER_RUN = 0.5  # Heavy tails make a run worth less than normal noise would.
MOST_PAST_FREEDOM = 12
UNKNOWN_PAST_SCALE = 2.0  # A stored time is the median of 4 processes, by default.
# Their upper end keeps one noisy benchmark from being outvoted.
_PRIOR_FREEDOMS = np.geomspace(0.05, 8, 50)


@dataclass(frozen=True)
class Weighing:
    estimates: Mapping[str, Estimate]
    allowance: float  # For a process, where neither enough processes nor a past showed its noise.
    allowed_for: int  # Benchmarks.
    with_past: int  # Benchmarks.


def weigh(suite: Mapping[str, Observation], process_noise: float, pasts: Pasts) -> Weighing:
    if not (observations := list(suite.values())):
        return Weighing({}, process_noise, 0, 0)
    prior = suite_prior(observations)
    allowance = max(process_noise, _scatter_of_single_pairs(observations))
    usual_variance = process_noise**2 + median(seen.sampling_variance for seen in observations)
    shares = jumps.shares_that_jump(observations, usual_variance)

    known = {name: pasts[name] for name in suite if len(pasts.get(name, ())) >= LEAST_RUNS}
    deviations = {name: _deviations(times) for name, times in known.items()}
    scale = _past_scale([(suite[name], own) for name, own in deviations.items()])
    deviations = {name: scale * own for name, own in deviations.items()}
    surprising = jumps.shares_that_surprise(list(deviations.values()))

    def estimate(seen: Observation, past: Floats | None) -> Estimate:
        if past is not None:
            own = Scatter(_variance(past), min(PAST_FREEDOM_PER_RUN * len(past), MOST_PAST_FREEDOM))
            chances = jumps.chances_given(seen, past, shares, surprising)
            return rule.estimate_from(seen, own, 0.0, chances)
        chances = jumps.chances(seen, shares)
        if not seen.scatter.freedom:
            # Its repetitions are all that can show a benchmark to be wilder than the rest.
            wildness = max(1.0, (process_noise**2 + seen.sampling_variance) / usual_variance)
            chances = np.interp(JUMP_SIZES / math.sqrt(wildness), JUMP_SIZES, chances)
        return rule.estimate_from(seen, prior, allowance, chances)

    estimates = {name: estimate(seen, deviations.get(name)) for name, seen in suite.items()}
    unknown = (seen for name, seen in suite.items() if name not in known)
    allowed_for = sum(seen.scatter.freedom < rule.ENOUGH_FREEDOM for seen in unknown)
    return Weighing(estimates, allowance, allowed_for, len(known))


def suite_prior(suite: Sequence[Observation]) -> Scatter:
    """What the others say of a benchmark's scatter: much if they are all alike, else little.

    Smyth (2004) fits a scaled inverse chi-square to the mean and variance of log(variance).
    """
    scatters = [seen.scatter for seen in suite if seen.scatter.freedom]
    if len(scatters) < jumps.LEAST_BENCHMARKS:
        return Scatter()
    half = np.array([each.freedom for each in scatters]) / 2
    variances = [max(each.variance, rule.LEAST_ERROR**2) for each in scatters]
    logs = np.log(variances) - digamma(half) + np.log(half)
    excess = logs.var(ddof=1) - polygamma(1, half).mean()
    freedom = float(np.interp(-excess, -polygamma(1, _PRIOR_FREEDOMS / 2), _PRIOR_FREEDOMS))
    freedom = min(freedom, len(scatters))
    return Scatter(math.exp(logs.mean() + digamma(freedom / 2) - math.log(freedom / 2)), freedom)


def _scatter_of_single_pairs(suite: Sequence[Observation]) -> float:
    """That of one process, if most benchmarks did not change, or changed alike."""
    changes = [seen.log_ratio for seen in suite if not seen.scatter.freedom]
    if len(changes) < jumps.LEAST_BENCHMARKS:
        return 0.0
    return rule.robust_sigma([changes]) / math.sqrt(2)


def _deviations(times: Sequence[float]) -> Floats:
    """How far each recent run was from the level of its neighbours, in order of size."""
    logs = np.log(times[-MOST_RUNS:])
    deviations: Floats = np.sort(abs(logs - median_filter(logs, LEVEL_WINDOW, mode="mirror")))
    return deviations


def _variance(deviations: Floats) -> float:
    return max(float(np.mean(deviations**2)), rule.LEAST_ERROR**2)


def _past_scale(benchmarks: Sequence[tuple[Observation, Floats]]) -> float:
    """How much noisier a process is today than a stored run, which may sum up several."""
    if len(benchmarks) < jumps.LEAST_BENCHMARKS:
        return UNKNOWN_PAST_SCALE
    shift = median(seen.log_ratio for seen, _ in benchmarks)

    def today(seen: Observation) -> float:
        scatter = seen.scatter
        if not scatter.freedom:
            scatter = Scatter((seen.log_ratio - shift) ** 2 / seen.error_factor, 1)
        # Scaled so that its median is the true variance.
        return scatter.variance * scatter.freedom / float(chdtri(scatter.freedom, 0.5))

    return math.sqrt(max(1.0, median(today(seen) / _variance(past) for seen, past in benchmarks)))
