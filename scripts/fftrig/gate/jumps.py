"""How likely a benchmark is to change by a given size with nothing changed.

A benchmark can run in one of two modes, which each process draws anew. If every base process drew
the fast one and every new process the slow one, both sides look steady, and no t-test can see it.
Only the rest of the suite and the benchmark's own past show how common such jumps are.

The share s of the slow mode is unknown, and taken as uniform. Then n processes in one mode and m in
the other have the chance of the integral of s^n (1 - s)^m, which is Euler's B(n + 1, m + 1).
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln, ndtr, ndtri

from fftrig.gate.rule import JUMP_SIZES, Floats, Observation

LEAST_BENCHMARKS = 5  # Fewer say nothing of the machine.
# The 90th percentile of a suite's spreads over their median. It is 2.4 for normal noise, and about
# twice that in real suites. A small suite cannot show that it is of the calmer kind.
NORMAL_WIDTH, REAL_WIDTH = 2.4, 4.5
BENCHMARKS_TO_SHOW_WIDTH = 30
# However calm a suite looks, so many of its benchmarks may jump so far. On an idle GPU, those that
# wait for the host's launches do.
WILD_SHARE, WILD_JUMP = 0.01, math.log(1.3)
LIKE_SIZE = 1.3  # A jump that was seen vouches for others of up to this many times its size.
ONE_SIDED_RUN = 7  # So many of the largest changes all go up by chance in under 1% of suites.
LONE_FACTOR = 2.5  # A run that deviates so many times as far as any other stands alone.
UNSEEN_SHARE = 0.05  # Of benchmarks may have a second mode, though no past shows a lone jump.


def shares_that_jump(suite: Sequence[Observation], process_variance: float) -> Floats:
    """The share of benchmarks in which processes differ by at least each of JUMP_SIZES.

    The variance is that of one process, and is the least noise to reckon with.
    """
    gaps = np.sort([seen.widest_gap for seen in suite if seen.scatter.freedom])
    has_gaps = 2 * len(gaps) >= len(suite)
    spreads = gaps if has_gaps else _unexplained_changes(suite)

    typical, wide = ndtri(0.75) * math.sqrt(2 * process_variance), 0.0
    if len(spreads) >= LEAST_BENCHMARKS:
        # The two widest never count, so that two regressions do not hide each other.
        wide = spreads[min(math.ceil(0.9 * len(spreads)), len(spreads) - 2) - 1]
        typical = max(typical, spreads[(len(spreads) - 1) // 2])
    sizes = (LEAST_BENCHMARKS, BENCHMARKS_TO_SHOW_WIDTH)
    width = max(wide / typical, np.interp(len(spreads), sizes, (REAL_WIDTH, NORMAL_WIDTH)))
    # A log-normal distribution through both percentiles reaches beyond what the suite has shown.
    fitted = ndtr(-ndtri(0.9) * np.log(JUMP_SIZES / typical) / math.log(width))
    wild = WILD_SHARE * np.less_equal(JUMP_SIZES, WILD_JUMP)
    shares: Floats = np.max([fitted, _count_like(gaps) / len(suite), wild], axis=0)
    return shares


def chances(seen: Observation, shares: Floats) -> Floats:
    """Of a jump upwards by at least each of JUMP_SIZES that splits the processes by their side."""
    split = math.exp(betaln(len(seen.base) + 1, len(seen.new) + 1))
    return np.where(_has_shown_jump(seen), 1.0, shares / _share_shown(seen)) * split


def shares_that_surprise(pasts: Sequence[Floats]) -> Floats:
    """The share of benchmarks that jumped by at least each of JUMP_SIZES in one run alone."""
    lone = np.sort([past[-1] for past in pasts if past[-1] > LONE_FACTOR * past[-2]])
    return _count_like(lone) / max(len(pasts), 1)


def chances_given(seen: Observation, past: Floats, shares: Floats, surprising: Floats) -> Floats:
    """Like `chances`, for a benchmark whose past runs deviated by these amounts, in order."""
    n, m = len(seen.base), len(seen.new)
    off = _count_like(past)
    usual = len(past) - off
    split = sum(
        np.exp(betaln(off + a + 1, usual + b + 1) - betaln(off + 1, usual + 1))
        for a, b in ((n, m), (m, n))
    )
    # A second mode stays hidden through all runs with the chance 2 / (runs + 1).
    hidden = 2 / (len(past) + 1) / _share_shown(seen)
    # Neighbours that are always noisy say nothing of a steady benchmark. Those that jumped just
    # once do, as in Good and Turing's estimate of the unseen.
    has_modes = np.minimum(hidden * shares, hidden * UNSEEN_SHARE + surprising)
    result: Floats = np.where((off > 0) | _has_shown_jump(seen), 1.0, has_modes) * split
    return np.minimum(result, 0.5)


def _has_shown_jump(seen: Observation) -> NDArray[np.bool_]:
    return np.less_equal(JUMP_SIZES, LIKE_SIZE * seen.widest_gap)


def _share_shown(seen: Observation) -> float:
    """Of the benchmarks with two modes: those with both on one side, or in a single pair."""
    n, m = len(seen.base), len(seen.new)
    return 1 - 2 / (n + m + 1) - (2 * math.exp(betaln(n + 1, m + 1)) if n + m > 2 else 0)


def _count_like(ordered: Floats) -> Floats:
    return len(ordered) - np.searchsorted(ordered, JUMP_SIZES / LIKE_SIZE).astype(np.float64)


def _unexplained_changes(suite: Sequence[Observation]) -> Floats:
    """Their sizes in order, less what all share. Noise goes both ways, and regressions do not."""
    changes = np.array([seen.log_ratio for seen in suite])
    changes -= np.median(changes)
    changes = changes[np.argsort(abs(changes))]
    if len(changes) > ONE_SIDED_RUN and all(changes[-ONE_SIDED_RUN:] > 0):
        changes = changes[changes <= -changes.min()]
    return abs(changes)
