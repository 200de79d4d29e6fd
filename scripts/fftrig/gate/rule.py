"""The statistics of one benchmark, on plain numbers.

The unit of evidence is the process, since repetitions inside one understate the noise. All work is
on logarithms, where a ratio is a difference.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean, median

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

Side = Sequence[Sequence[float]]  # The repetitions of each process.
Floats = NDArray[np.float64]

MAD_TO_SIGMA = 1.4826
MEDIAN_INEFFICIENCY = math.pi / 2  # Variance of a median over that of a mean.
ENOUGH_FREEDOM = 6  # Four processes a side, from which their scatter is trusted.
FENCE_SIGMAS = 4.0
LEAST_ERROR = 1e-6  # Keeps identical samples from dividing by zero.
JUMP_SIZES = np.geomspace(1e-4, 30, 400)  # The logarithms of ratios, 3% apart.


@dataclass(frozen=True)
class Scatter:
    """The variance of one process's median, and the degrees of freedom behind it."""

    variance: float = 0.0
    freedom: float = 0.0


@dataclass(frozen=True)
class Observation:
    """One benchmark on both sides."""

    base: Sequence[float]  # The logarithm of each process's median.
    new: Sequence[float]
    scatter: Scatter  # Between the processes of a side.
    sampling_variance: float  # The part of it that the repetitions alone would cause.
    widest_gap: float  # Between neighbouring processes of a side, the dropped ones too.
    mode_p_value: float = 0.0  # If it shows two modes: of their split between the sides.

    @property
    def log_ratio(self) -> float:
        return fmean(self.new) - fmean(self.base)

    @property
    def error_factor(self) -> float:
        """The variance of `log_ratio` over that of one process."""
        return 1 / len(self.base) + 1 / len(self.new)

    @property
    def levels(self) -> tuple[float, float]:
        """The typical value of each side. Their quotient is the ratio."""
        return math.exp(fmean(self.base)), math.exp(fmean(self.new))


@dataclass(frozen=True)
class Estimate:
    """log(new / base), whose error is either Student's t or a jump to another mode."""

    log_ratio: float
    standard_error: float
    freedom: float
    jump_chances: Floats | None = None  # Of at least each of JUMP_SIZES, in one direction.
    mode_p_value: float = 0.0

    @property
    def ratio(self) -> float:
        return _exp(self.log_ratio)

    @property
    def scatter_p_value(self) -> float:
        """One-sided, in the direction of the observed change."""
        return float(stdtr(self.freedom, -abs(self.log_ratio) / self.standard_error))

    @property
    def p_value(self) -> float:
        """Of the likeliest harmless explanation."""
        jump = 0.0
        if self.jump_chances is not None:
            jump = float(np.interp(abs(self.log_ratio), JUMP_SIZES, self.jump_chances))
        return max(self.scatter_p_value, self.mode_p_value, jump)

    def interval(self, confidence: float) -> tuple[float, float]:
        """A jump widens it towards 1 alone: one may explain a change, but hardly cancels one."""
        tail = (1 - confidence) / 2
        reach = -float(stdtrit(self.freedom, tail)) * self.standard_error
        ends = [self.log_ratio - reach, self.log_ratio + reach]
        if self.jump_chances is not None:
            jump = float(JUMP_SIZES[self.jump_chances > tail].max(initial=0.0))
            ends.append(math.copysign(max(abs(self.log_ratio) - jump, 0.0), self.log_ratio))
        return _exp(min(ends)), _exp(max(ends))


def level(side: Side) -> float:
    """The typical value of one run: the median of its processes' medians."""
    return median(map(median, side))


def observe(base: Side, new: Side, summed_up_variance: float = 0.0) -> Observation:
    """The last is the sampling variance, where a tool kept only a summary of its repetitions."""
    repetitions = [[math.log(value) for value in process] for process in (*base, *new)]
    count = fmean(map(len, repetitions))
    sampling = MEDIAN_INEFFICIENCY * robust_sigma(repetitions) ** 2 / count

    sides = [sorted(math.log(median(process)) for process in side) for side in (base, new)]
    gaps = (high - low for logs in sides for low, high in pairwise(logs))
    gap, sigma = max(gaps, default=0.0), robust_sigma(sides)
    kept = _without_disturbed(sides[0], sides[1], sigma)
    seen = Observation(*kept, pooled(map(scatter_of, kept)), max(sampling, summed_up_variance), gap)
    # Student's t is too sure of itself where the change is about the distance between two modes.
    if gap > FENCE_SIGMAS * sigma and gap / 2 < abs(seen.log_ratio) < 2 * gap:
        middle = fmean(map(fmean, kept))
        return replace(seen, mode_p_value=_split_p_value(sides[0], sides[1], middle))
    return seen


def estimate_from(
    seen: Observation, prior: Scatter, allowance: float, jump_chances: Floats | None = None
) -> Estimate:
    """Smyth's moderated t. The allowance counts only with too few processes to do without."""
    scatter = pooled([seen.scatter, prior])
    # Processes that agree better than their repetitions allow do so by luck.
    variance, freedom = max(scatter.variance, seen.sampling_variance), scatter.freedom
    if seen.scatter.freedom < ENOUGH_FREEDOM:
        least = seen.sampling_variance + allowance**2
        variance, freedom = max(variance, least), max(freedom, ENOUGH_FREEDOM)
    error = max(math.sqrt(variance * seen.error_factor), LEAST_ERROR)
    return Estimate(seen.log_ratio, error, freedom, jump_chances, seen.mode_p_value)


def holm(p_values: Sequence[float], false_alarm_rate: float) -> list[bool]:
    """Which tests are significant, if the chance of any false one is to stay below the rate."""
    significant = [False] * len(p_values)
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] > false_alarm_rate / (len(p_values) - rank):
            break
        significant[index] = True
    return significant


def scatter_of(values: Sequence[float]) -> Scatter:
    mean, freedom = fmean(values), len(values) - 1
    return Scatter(sum((value - mean) ** 2 for value in values) / max(freedom, 1), freedom)


def pooled(parts: Iterable[Scatter]) -> Scatter:
    squares = freedom = 0.0
    for part in parts:
        squares += part.variance * part.freedom
        freedom += part.freedom
    return Scatter(squares / freedom, freedom) if freedom else Scatter()


def robust_sigma(groups: Side) -> float:
    deviations: list[float] = []
    for group in groups:
        centre = median(group)
        # The middle one of an odd number of values is the centre, and says nothing of the spread.
        deviations += sorted([abs(value - centre) for value in group])[len(group) % 2 :]
    return MAD_TO_SIGMA * median(deviations) if deviations else 0.0


def _split_p_value(base: Sequence[float], new: Sequence[float], middle: float) -> float:
    """Fisher's exact test, one-sided, on how many processes of each side lie above the middle."""
    high_base, high_new = (sum(value > middle for value in side) for side in (base, new))
    high = high_base + high_new
    ways = [math.comb(len(new), k) * math.comb(len(base), high - k) for k in range(high + 1)]
    return min(sum(ways[high_new:]), sum(ways[: high_new + 1])) / sum(ways)


def _without_disturbed(
    base: list[float], new: list[float], sigma: float
) -> tuple[list[float], list[float]]:
    """Drops the few processes that are far slower than both sides usually are.

    A slow process at the other side's level stays, because it shows that this side can be that
    slow too. Otherwise a benchmark with two modes would look changed whenever the modes split
    unevenly. More than a third of a side is its behaviour, and stays as well.
    """
    fence = max(median(base), median(new)) + FENCE_SIGMAS * sigma

    def kept(logs: list[float]) -> list[float]:
        below = [value for value in logs if value <= fence]
        return below if len(below) >= max(4, 2 * len(logs) / 3) else logs

    return kept(base), kept(new)


def _exp(exponent: float) -> float:
    return math.exp(min(exponent, 700.0))  # Stays finite, which JSON needs.
