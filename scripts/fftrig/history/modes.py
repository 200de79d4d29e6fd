"""Recognises a benchmark that jumps back and forth between a fast and a slow level."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fftrig.gate.rule import Floats
from fftrig.history.segments import noise

LEAST_SWITCHES = 6  # Fewer can be regressions and their fixes.
LEAST_SHARE = 0.15  # Rarer runs are spikes.
LEAST_GAP_SIGMAS = 6.0
LEAST_VALLEY = 0.4  # Of the gap. A drift with spikes crosses its middle too, but leaves no valley.
LEAST_STREAK_CHANCE = 1e-4  # A less likely streak in one mode means that the other has gone.


@dataclass(frozen=True)
class Modes:
    is_slow: NDArray[np.bool_]  # Of each run.
    gap: float  # The logarithm of slow over fast.
    span: range  # The runs in which both occur.

    @property
    def slow_share(self) -> float:
        return float(self.is_slow[self.span.start : self.span.stop].mean())

    def folded(self, logs: Floats) -> Floats:
        """Moves both modes to their mean, so that a change in the two together stands out."""
        folded, within = logs.copy(), slice(self.span.start, self.span.stop)
        folded[within] -= self.gap * (self.is_slow[within] - self.slow_share)
        return folded


def find_modes(logs: Floats, least: float) -> Modes | None:
    """Modes that are closer than `least` do not matter."""
    if len(logs) <= LEAST_SWITCHES:
        return None
    is_slow, valley = _split(logs)
    switches = np.flatnonzero(is_slow[1:] != is_slow[:-1]) + 1
    if len(switches) < LEAST_SWITCHES:
        return None
    # From neighbours, so that a step in both modes does not widen it.
    gap = float(np.median(np.abs(logs[switches] - logs[switches - 1])))
    modes = Modes(is_slow, gap, _span(is_slow, int(switches[0]), int(switches[-1])))
    share = modes.slow_share
    if gap < least or valley < LEAST_VALLEY * gap or min(share, 1 - share) < LEAST_SHARE:
        return None
    switches_by_chance = 2 * share * (1 - share) * len(modes.span)
    scatter = max(noise(logs[is_slow]), noise(logs[~is_slow]))
    is_clear = len(switches) >= switches_by_chance / 3 and gap >= LEAST_GAP_SIGMAS * scatter
    return modes if is_clear else None


def _split(logs: Floats) -> tuple[NDArray[np.bool_], float]:
    """Otsu's threshold, and the width of the empty valley around it, less a few strays."""
    ordered = np.sort(logs)
    below = np.arange(1, len(logs))
    sums = np.cumsum(ordered - ordered.mean())[:-1]
    last_fast = int(np.argmax(sums**2 / (below * (len(logs) - below))))
    fast, slow = ordered[: last_fast + 1], ordered[last_fast + 1 :]
    return logs > fast[-1], float(slow[len(slow) // 10] - fast[-1 - len(fast) // 10])


def _span(is_slow: NDArray[np.bool_], first_switch: int, last_switch: int) -> range:
    share = float(is_slow[first_switch - 1 : last_switch + 1].mean())

    def is_lasting(length: int, slow: bool) -> bool:
        return length * math.log(share if slow else 1 - share) < math.log(LEAST_STREAK_CHANCE)

    start = first_switch if is_lasting(first_switch, is_slow[0]) else 0
    stop = last_switch if is_lasting(len(is_slow) - last_switch, is_slow[-1]) else len(is_slow)
    return range(start, stop)
