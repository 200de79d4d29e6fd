"""The statistics of the gate, on plain numbers.

The unit of evidence is the process, since repetitions inside one understate the noise. All work is
on logarithms, where a ratio is a difference.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from scipy.special import stdtr, stdtrit

Side = Sequence[Sequence[float]]  # The repetitions of each process.

MAD_TO_SIGMA = 1.4826
MEDIAN_INEFFICIENCY = math.pi / 2  # Variance of a median over that of a mean.
ENOUGH_FREEDOM = 6  # Four processes a side, from which their scatter is trusted.
ALLOWANCE_FREEDOM = 30  # How firmly an assumed process noise is believed.
FENCE_SIGMAS = 4.0
LEAST_ERROR = 1e-6  # Keeps identical samples from dividing by zero.


@dataclass(frozen=True)
class Estimate:
    """log(new / base), with Student's t as the distribution of its error."""

    log_ratio: float
    standard_error: float
    freedom: float
    noise_is_assumed: bool

    @property
    def ratio(self) -> float:
        return _exp(self.log_ratio)

    @property
    def p_value(self) -> float:
        """One-sided, in the direction of the observed change."""
        return float(stdtr(self.freedom, -abs(self.log_ratio) / self.standard_error))

    def interval(self, confidence: float) -> tuple[float, float]:
        reach = float(stdtrit(self.freedom, (1 + confidence) / 2)) * self.standard_error
        return _exp(self.log_ratio - reach), _exp(self.log_ratio + reach)


def level(side: Side) -> float:
    """The typical value of a side: the median of its processes' medians."""
    return median(map(median, side))


def estimate(base: Side, new: Side, process_noise: float, least_scatter: float = 0.0) -> Estimate:
    """The last two count only with too few processes to measure their scatter."""
    base_logs, new_logs = _without_disturbed(_log_medians(base), _log_medians(new))
    difference = fmean(new_logs) - fmean(base_logs)
    observed, observed_freedom = _pooled_variance([base_logs, new_logs])

    variance, freedom = observed, float(observed_freedom)
    noise_is_assumed = observed_freedom < ENOUGH_FREEDOM
    if noise_is_assumed:
        variance, freedom = _assumed_variance([*base, *new], process_noise)
        variance = max(variance, least_scatter**2)
        if observed > variance:
            variance, freedom = observed, ENOUGH_FREEDOM
    error = math.sqrt(variance * (1 / len(base_logs) + 1 / len(new_logs)))
    return Estimate(difference, max(error, LEAST_ERROR), freedom, noise_is_assumed)


def scatter_across_benchmarks(pairs: Sequence[tuple[Side, Side]]) -> float:
    """The scatter of one process's median, if most benchmarks did not change, or changed alike."""
    changes = [_log_medians(new)[0] - _log_medians(base)[0] for base, new in pairs]
    return _robust_sigma([changes]) / math.sqrt(2)


def holm(p_values: Sequence[float], false_alarm_rate: float) -> list[bool]:
    """Which tests are significant, if the chance of any false one is to stay below the rate."""
    significant = [False] * len(p_values)
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] > false_alarm_rate / (len(p_values) - rank):
            break
        significant[index] = True
    return significant


def _log_medians(side: Side) -> list[float]:
    return [math.log(median(process)) for process in side]


def _without_disturbed(base: list[float], new: list[float]) -> tuple[list[float], list[float]]:
    """Drops the few processes that are far slower than both sides usually are.

    A slow process at the other side's level stays, because it shows that this side can be that
    slow too. Otherwise a benchmark with two modes would look changed whenever the modes split
    unevenly. More than a third of a side is its behaviour, and stays as well.
    """
    fence = max(median(base), median(new)) + FENCE_SIGMAS * _robust_sigma([base, new])

    def kept(logs: list[float]) -> list[float]:
        below = [value for value in logs if value <= fence]
        return below if len(below) >= max(4, 2 * len(logs) / 3) else logs

    return kept(base), kept(new)


def _assumed_variance(processes: Side, process_noise: float) -> tuple[float, float]:
    """Of one process's median: its sampling error plus the allowance. Satterthwaite's freedom."""
    logs = [[math.log(value) for value in process] for process in processes]
    spread_freedom = sum(len(process) - 1 for process in logs)
    sampling = MEDIAN_INEFFICIENCY * _robust_sigma(logs) ** 2 / fmean(map(len, logs))
    allowance = process_noise**2
    doubt = sampling**2 / max(spread_freedom, 1) + allowance**2 / ALLOWANCE_FREEDOM
    return sampling + allowance, (sampling + allowance) ** 2 / doubt


def _pooled_variance(groups: Side) -> tuple[float, int]:
    squares = 0.0
    for group in groups:
        mean = fmean(group)
        squares += sum((value - mean) ** 2 for value in group)
    freedom = sum(len(group) - 1 for group in groups)
    return squares / max(freedom, 1), freedom


def _robust_sigma(groups: Side) -> float:
    deviations: list[float] = []
    for group in groups:
        centre = median(group)
        # The middle one of an odd number of values is the centre, and says nothing of the spread.
        deviations += sorted(abs(value - centre) for value in group)[len(group) % 2 :]
    return MAD_TO_SIGMA * median(deviations) if deviations else 0.0


def _exp(exponent: float) -> float:
    return math.exp(min(exponent, 700.0))  # Stays finite, which JSON needs.
