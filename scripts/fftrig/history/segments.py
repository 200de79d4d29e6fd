"""Fits a series of logarithms with pieces that are each level or a straight line.

The fit minimises the squared error plus a penalty for each piece and each slope. Only likely
boundaries are tried, so the cost grows about linearly with the length of the series. Real noise has
heavier tails than squared errors assume, so each boundary must then pass a test on order alone.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.ndimage import maximum_filter1d, median_filter

from fftrig.gate.rule import MAD_TO_SIGMA, Floats
from fftrig.history.streaks import chance_of_split

Indices = NDArray[np.intp]

SHORTEST_SERIES = 6
SHORTEST_LEVEL = 2
SHORTEST_SLOPE = 10
LEAST_NOISE = 1e-3
SPIKE_SIGMAS = 3.0
CANDIDATE_SIGMAS = 3.0
EVEN_CANDIDATES = 24  # Where a drift begins there is no jump to propose a boundary.
PLAUSIBLE_COST = 2 * math.log(100)  # A boundary at least a hundredth as likely as the best.
MOST_CHANCE = 0.01  # That runs in a random order would give as clean a split somewhere.


@dataclass(frozen=True)
class Segment:
    start: int
    stop: int
    first: float  # The fitted values at its two ends.
    last: float
    end_error: float  # The standard error of either.
    plausible_starts: range


def fit(logs: Floats) -> list[Segment]:
    if len(logs) < SHORTEST_SERIES:
        middle = float(np.median(logs))
        return [Segment(0, len(logs), middle, middle, math.inf, range(1))]
    sigma = noise(logs)
    model = _Model(_without_spikes(logs, sigma), sigma)
    proposed = model.best_partition(model.candidates())
    if (bounds := _without_streaks(proposed, logs, model)) != proposed:
        model = _Model(_without_excursions(logs, bounds, proposed, sigma), sigma)

    plausible = [range(1)]
    for index in range(1, len(bounds) - 1):
        bounds[index], starts = model.best_boundary(bounds[index - 1], bounds[index + 1])
        plausible.append(starts)
    return [
        model.segment(*ends, near) for ends, near in zip(pairwise(bounds), plausible, strict=True)
    ]


def levels(pieces: Sequence[Segment]) -> Floats:
    """The fitted value at each run."""
    return np.concatenate([np.linspace(s.first, s.last, s.stop - s.start) for s in pieces])


def noise(logs: Floats) -> float:
    """From differences between neighbours, which steps and drift hardly touch."""
    differences = np.diff(logs)
    sizes = np.abs(differences - np.median(differences))
    usual = sizes[sizes <= 3.5 * MAD_TO_SIGMA * np.median(sizes)]
    doubt = 1 + 4 / len(logs)  # A short series can look calm by chance.
    return max(doubt * math.sqrt(np.mean(usual**2) / 2), LEAST_NOISE)


def _without_spikes(logs: Floats, sigma: float) -> Floats:
    """The last two values count only if both leave the level before them, as do the first two."""
    usual = median_filter(logs, size=5)
    usual[:2] = sorted([logs[0], logs[1], usual[2]])[1]
    usual[-2:] = sorted([logs[-1], logs[-2], usual[-3]])[1]
    return np.where(np.abs(logs - usual) > SPIKE_SIGMAS * sigma, usual, logs)


def _without_streaks(bounds: Sequence[int], logs: Floats, model: "_Model") -> list[int]:
    """Drops the boundaries that a lucky streak could explain, the likeliest first."""
    kept = list(bounds)

    def chance(index: int) -> float:
        start, split, stop = kept[index - 1 : index + 2]
        is_slope = model.slopes(start, split) or model.slopes(split, stop)
        return 0.0 if is_slope else chance_of_split(logs[start:split], logs[split:stop])

    chances = [0.0, *map(chance, range(1, len(kept) - 1)), 0.0]
    while (worst := max(chances)) > MOST_CHANCE:
        index = chances.index(worst)
        del kept[index], chances[index]
        for neighbour in {index - 1, index} - {0, len(kept) - 1}:
            chances[neighbour] = chance(neighbour)
    return kept


def _without_excursions(
    logs: Floats, bounds: Sequence[int], proposed: Sequence[int], sigma: float
) -> Floats:
    """A streak that lost its boundaries must not tilt or lift the piece that took it in."""
    calm = _without_spikes(logs, sigma)
    for start, stop in pairwise(bounds):
        if any(start < split < stop for split in proposed):
            calm[start:stop] = np.median(logs[start:stop])
    return calm


class _Model:
    """Costs of any pieces [start, stop) from running sums, in units of the noise's variance."""

    def __init__(self, logs: Floats, sigma: float) -> None:
        self._length = len(logs)
        self._sigma = sigma
        self._origin = float(logs.mean())
        self._penalty = 3 * math.log(self._length) + 8
        self._slope_penalty = 0.7 * self._penalty
        values = (logs - self._origin) / sigma
        self._sums = np.concatenate([[0.0], np.cumsum(values)])
        self._moments = np.concatenate([[0.0], np.cumsum(values * np.arange(self._length))])

    def candidates(self) -> Indices:
        """Where the means of two adjoining windows differ most, for windows of every size."""
        length, sums = self._length, self._sums
        found = [np.linspace(0, length, EVEN_CANDIDATES + 1).astype(np.intp)]
        middle = np.arange(1, length)
        for width in 2 ** np.arange(1, length.bit_length()):
            left, right = np.minimum(width, middle), np.minimum(width, length - middle)
            before = (sums[middle] - sums[middle - left]) / left
            after = (sums[middle + right] - sums[middle]) / right
            jump = np.abs(after - before) / np.sqrt(1 / left + 1 / right)
            is_peak = (jump > CANDIDATE_SIGMAS) & (jump == maximum_filter1d(jump, width + 1))
            found.append(middle[is_peak])
        return np.unique(np.concatenate(found))

    def best_partition(self, candidates: Indices) -> list[int]:
        """Dynamic programming: the cheapest way to reach each candidate from the first."""
        totals = np.zeros(len(candidates))
        previous = [0] * len(candidates)
        for index in range(1, len(candidates)):
            options = totals[:index] + self._cost(candidates[:index], candidates[index])
            previous[index] = int(options.argmin())
            totals[index] = options[previous[index]] + self._penalty
        path = [len(candidates) - 1]
        while path[-1]:
            path.append(previous[path[-1]])
        return [int(candidates[index]) for index in reversed(path)]

    def best_boundary(self, start: int, stop: int) -> tuple[int, range]:
        splits = np.arange(start + 1, stop)
        costs = self._cost(start, splits) + self._cost(splits, stop)
        plausible = splits[costs <= costs.min() + PLAUSIBLE_COST]
        return int(splits[costs.argmin()]), range(plausible[0], plausible[-1] + 1)

    def slopes(self, start: int, stop: int) -> bool:
        return bool(self._line(start, stop)[3] > 0)

    def segment(self, start: int, stop: int, plausible_starts: range) -> Segment:
        count, mean, slope, gain = map(float, self._line(start, stop))
        half_rise = slope * (count - 1) / 2 if gain > 0 else 0.0
        first, last = (self._origin + self._sigma * (mean + r) for r in (-half_rise, half_rise))
        end_error = self._sigma * math.sqrt((4 if gain > 0 else 1) / count)
        return Segment(start, stop, first, last, end_error, plausible_starts)

    def _cost(self, start: ArrayLike, stop: ArrayLike) -> Floats:
        """Less the sum of squares, which is the same for every partition."""
        count, mean, _, gain = self._line(start, stop)
        return np.where(count < SHORTEST_LEVEL, np.inf, -count * mean**2 - gain)

    def _line(self, start: ArrayLike, stop: ArrayLike) -> tuple[Floats, Floats, Floats, Floats]:
        """The count, the mean, the slope, and what the slope gains beyond its penalty."""
        start, stop = np.asarray(start), np.asarray(stop)
        count = (stop - start).astype(np.float64)
        total = self._sums[stop] - self._sums[start]
        covariance = self._moments[stop] - self._moments[start] - total * (start + stop - 1) / 2
        slope = covariance / np.maximum(count * (count**2 - 1) / 12, 0.5)
        gain = np.maximum(slope * covariance - self._slope_penalty, 0) * (count >= SHORTEST_SLOPE)
        return count, total / count, slope, gain
