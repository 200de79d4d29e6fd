"""Finds the steps and drifts in a bare series of logarithms."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fftrig.gate.rule import Floats
from fftrig.history import segments
from fftrig.history.modes import Modes, find_modes
from fftrig.history.records import Kind
from fftrig.history.segments import Segment

STEP_SIGMAS = 3.5  # A smaller jump between two pieces is part of a drift.
# Fewer runs cannot show how far a machine wanders, so a change needs standard errors to spare.
YOUNG_SERIES = 40
YOUNG_SPARE_ERRORS = 2
MODE_WINDOW = 7  # Runs of a mode on either side of a shift, whose medians are compared.
LONE_MODE_EFFECTS = 5  # How many minimum effects a mode must move, if the other stays.


@dataclass(frozen=True)
class Shift:
    kind: Kind
    start: int  # The first run at the new level, or the first of the drift.
    end: int  # For a drift, its last run.
    before: float
    after: float
    plausible_starts: range


@dataclass(frozen=True)
class Course:
    """What a series did."""

    fit: Sequence[Segment]
    modes: Modes | None
    shifts: Sequence[Shift]


def course_of(logs: Floats, least: float) -> Course:
    """`least` is the logarithm of the smallest ratio that matters."""
    if not (modes := find_modes(logs, least)):
        fit = segments.fit(logs)
        return Course(fit, None, shifts(fit, least))
    fit = segments.fit(modes.folded(logs))
    found = [each for each in shifts(fit, least) if _moves_the_modes(each, logs, modes, least)]
    return Course(fit, modes, found)


def shifts(fit: Sequence[Segment], least: float) -> list[Shift]:
    """Steps of at least `least`, and drifts: slopes and smaller steps that add up to as much."""
    found: list[Shift] = []
    settled, settled_in = fit[0].first, fit[0]  # The level after the last change, and its piece.
    leaving: Segment | None = None  # Where the series began to leave that level.

    def needed(left: Segment, right: Segment) -> float:
        spare = YOUNG_SPARE_ERRORS if fit[-1].stop < YOUNG_SERIES else 0
        return least + spare * _error(left, right)

    for previous, segment in zip([None, *fit], fit, strict=False):
        jump = abs(segment.first - previous.last) if previous else 0.0
        if previous and jump >= max(
            needed(previous, segment), STEP_SIGMAS * _error(previous, segment)
        ):
            ends = (segment.start, segment.start, previous.last, segment.first)
            found.append(Shift(Kind.STEP, *ends, segment.plausible_starts))
            settled, settled_in, leaving = segment.first, segment, None
        if segment.last != settled:
            leaving = leaving or segment
        if leaving and abs(segment.last - settled) >= needed(settled_in, segment):
            end = segment.start if segment.first == segment.last else segment.stop - 1
            ends = (max(leaving.start, 1), end, settled, segment.last)
            drift = Shift(Kind.DRIFT, *ends, leaving.plausible_starts)
            if found and _continues(found[-1], drift):
                drift = replace(found.pop(), end=end, after=drift.after)
            found.append(drift)
            settled, settled_in, leaving = segment.last, segment, None
    return found


def _error(left: Segment, right: Segment) -> float:
    return math.hypot(left.end_error, right.end_error)


def _continues(earlier: Shift, drift: Shift) -> bool:
    same_way = (earlier.after > earlier.before) == (drift.after > drift.before)
    return earlier.kind is Kind.DRIFT and same_way and drift.start <= earlier.end + 1


def _moves_the_modes(shift: Shift, logs: Floats, modes: Modes, least: float) -> bool:
    """A mode that wanders a little by itself is one more kind of noise."""
    moves = []
    for members in (np.flatnonzero(modes.is_slow), np.flatnonzero(~modes.is_slow)):
        before, after = logs[members[members < shift.start]], logs[members[members >= shift.start]]
        if shift.kind is Kind.DRIFT:
            during = logs[members[(members >= shift.start) & (members <= shift.end)]]
            before, after = during[:MODE_WINDOW], during[-MODE_WINDOW:]
        if not len(before) or not len(after):
            return shift.start <= modes.span.start + 1 or shift.end >= modes.span.stop - 1
        move = np.median(after[:MODE_WINDOW]) - np.median(before[-MODE_WINDOW:])
        moves.append(move if shift.after > shift.before else -move)
    # A young series has only a few runs of each mode on either side.
    both = 2 * least if len(logs) < YOUNG_SERIES else least / 2
    return bool(min(moves) >= both or max(moves) >= LONE_MODE_EFFECTS * least)
