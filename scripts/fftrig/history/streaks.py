"""Whether two stretches of a series differ by more than a lucky streak, whatever the noise."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, ndtr

from fftrig.gate.rule import Floats


def chance_of_split(left: Floats, right: Floats) -> float:
    """That of a random order, times the places to split.

    It is 0 if the two sides do not overlap: nothing then shows that the series jumps by itself.
    """
    low, high = sorted((left, right), key=np.median)
    if low.max() < high.min():
        return 0.0
    return (len(low) + len(high)) * min(_fisher(low, high), _rank_sum(low, high))


def _fisher(low: Floats, high: Floats) -> float:
    """The exact test of "above the midpoint" against the side. It is sharper on short sides."""
    middle = (np.median(low) + np.median(high)) / 2
    strays, hits = int((low > middle).sum()), int((high > middle).sum())
    total, above = len(low) + len(high), strays + hits
    tail = np.arange(hits, min(above, len(high)) + 1)
    ways = _log_choose(len(high), tail) + _log_choose(len(low), above - tail)
    return float(np.exp(ways - _log_choose(total, above)).sum())


def _rank_sum(low: Floats, high: Floats) -> float:
    """Mann and Whitney's test, in its normal approximation. Ties count for no change."""
    pairs, wins = len(low) * len(high), int(np.searchsorted(np.sort(low), high).sum())
    return float(ndtr((pairs / 2 - wins) / math.sqrt(pairs * (len(low) + len(high) + 1) / 12)))


def _log_choose(count: int, chosen: NDArray[np.intp] | int) -> Floats:
    return np.asarray(gammaln(count + 1) - gammaln(chosen + 1) - gammaln(count - chosen + 1))
