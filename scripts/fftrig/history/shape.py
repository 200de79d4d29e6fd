"""What any picture of a trend shows, in runs and logarithms."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fftrig.gate.rule import Floats
from fftrig.history.changes import Analysis, Change, index_of
from fftrig.history.records import Kind
from fftrig.history.segments import noise

# A picture spans at least this ratio and this much of the noise, so that noise looks flat.
LEAST_RANGE = 1.3
LEAST_RANGE_SIGMAS = 12
LARGEST = 700.0  # Logarithm that a float can hold.

Line = tuple[float, float, float, float]  # Two runs, and the logarithms there.


@dataclass(frozen=True)
class Shape:
    logs: Floats
    lines: list[Line]
    marks: list[tuple[float, Change]]  # A step lies between two runs.
    low: float
    high: float

    @property
    def ticks(self) -> list[float]:
        """Round values between the limits."""
        low, high = math.exp(self.low), math.exp(self.high)
        if high < 5 * low:
            unit = 10 ** math.floor(math.log10((high - low) / 3))
            step = unit * next(n for n in (1, 2, 5, 10) if (high - low) / (unit * n) <= 6)
            return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
        values = [n * 10.0**p for p in powers for n in ((1, 2, 5) if high < 200 * low else (1,))]
        inside = [value for value in values if low <= value <= high]
        return inside[:: math.ceil(len(inside) / 7)]


def shape_of(analysis: Analysis) -> Shape:
    """The lines break only at the changes that are reported."""
    logs = np.log(analysis.trend.values).clip(-LARGEST, LARGEST)
    starts = [min(index_of(c.first_run, analysis.trend), len(logs) - 1) for c in analysis.changes]
    drifts = [shift for shift in analysis.shifts if shift.kind is Kind.DRIFT]
    fixes = [
        index_of(c.regression.last, analysis.trend)
        for c in analysis.changes
        if c.is_fixed and c.regression
    ]
    ends = [edge for drift in drifts for edge in (drift.start, drift.end + 1)]
    steps = [shift.start for shift in analysis.shifts]
    lines: list[Line] = [(d.start - 0.5, d.end + 0.5, d.before, d.after) for d in drifts]
    for start, stop in pairwise(sorted({0, len(logs), *starts, *fixes, *ends, *steps})):
        if not any(drift.start <= start <= drift.end for drift in drifts):
            levels = _levels(analysis, logs, start, stop)
            lines += [(start - 0.5, stop - 0.5, level, level) for level in levels]

    low, high = float(logs.min()), float(logs.max())
    scatter = noise(logs) if len(logs) > 5 and not analysis.modes else 0.0
    span = max(high - low, math.log(LEAST_RANGE), min(LEAST_RANGE_SIGMAS * scatter, math.log(10)))
    middle = (low + high) / 2
    marks = [(start - 0.5, c) for start, c in zip(starts, analysis.changes, strict=True)]
    return Shape(
        logs, lines, marks, max(middle - 0.55 * span, -LARGEST), min(middle + 0.55 * span, LARGEST)
    )


def _levels(analysis: Analysis, logs: Floats, start: int, stop: int) -> list[float]:
    own = logs[start:stop]
    if not analysis.modes:
        return [float(np.median(own))]
    is_slow = analysis.modes.is_slow[start:stop]
    return [float(np.median(mode)) for mode in (own[is_slow], own[~is_slow]) if len(mode)]
