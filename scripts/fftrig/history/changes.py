"""Turns a trend into changes: what kind, how large, at which commit, why, and if they alert."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import groupby

import numpy as np

from fftrig.gate.metrics import Metric
from fftrig.gate.policy import Policy, Thresholds
from fftrig.history import segments
from fftrig.history.segments import Segment
from fftrig.history.store import Run, Trend

STEP_SIGMAS = 3.5  # A smaller jump between two pieces is part of a drift.


class Kind(StrEnum):
    STEP = "step"
    DRIFT = "drift"


class Cause(StrEnum):
    CODE = "code"
    MACHINE = "machine"
    DRIVER = "driver"
    BUILD = "build"


class State(StrEnum):
    ALERT = "alert"  # The code got worse, and still is.
    ENVIRONMENT = "environment"  # Worse, but not through the code.
    RECOVERED = "recovered"
    ACCEPTED = "accepted"
    IMPROVED = "improved"


@dataclass(frozen=True)
class Shift:
    """A change in a bare series of logarithms."""

    kind: Kind
    start: int  # The first run at the new level, or the first of the drift.
    end: int  # For a drift, its last run.
    before: float
    after: float
    plausible_starts: range


@dataclass(frozen=True)
class Change:
    machine: str
    name: str
    metric: Metric
    kind: Kind
    cause: Cause
    state: State
    first_run: Run
    last_run: Run
    last_good_run: Run  # The latest that is surely from before the change.
    before: float
    after: float
    detail: str  # What changed in the environment, or the note of an acceptance.

    @property
    def ratio(self) -> float:
        return self.after / self.before


@dataclass(frozen=True)
class Analysis:
    trend: Trend
    fit: Sequence[Segment]
    changes: Sequence[Change]


def analyse_all(trends: Iterable[Trend], policy: Policy) -> Iterator[Analysis]:
    for trend in trends:
        if thresholds := policy.thresholds_for(trend.name):
            yield _analyse(trend, thresholds)


def _analyse(trend: Trend, thresholds: Thresholds) -> Analysis:
    if not trend.runs:
        return Analysis(trend, [], [])
    fit = segments.fit(np.log(trend.values))
    least = math.log1p(trend.metric.min_effect(thresholds, math.exp(min(s.first for s in fit))))
    changes = [_explain(shift, trend, fit[-1].last, least) for shift in shifts(fit, least)]
    return Analysis(trend, fit, changes)


def by_benchmark(analyses: Iterable[Analysis]) -> Iterator[list[Analysis]]:
    """The metrics of each benchmark on each machine, its time first."""
    return (list(own) for _, own in groupby(analyses, lambda a: (a.trend.name, a.trend.machine)))


def worst_first(changes: Iterable[Change]) -> list[Change]:
    return sorted(changes, key=lambda c: (list(State).index(c.state), -abs(math.log(c.ratio))))


def shifts(fit: Sequence[Segment], least: float) -> list[Shift]:
    """Steps of at least `least`, and drifts: slopes and smaller steps that add up to as much."""
    found: list[Shift] = []
    settled = fit[0].first if fit else 0.0  # The level after the last change.
    leaving: Segment | None = None  # Where the series began to leave that level.
    for previous, segment in zip([None, *fit], fit, strict=False):
        if previous and _is_step(previous, segment, least):
            ends = (segment.start, segment.start, previous.last, segment.first)
            found.append(Shift(Kind.STEP, *ends, segment.plausible_starts))
            settled, leaving = segment.first, None
        if segment.last != settled:
            leaving = leaving or segment
        if leaving and abs(segment.last - settled) >= least:
            end = segment.start if segment.first == segment.last else segment.stop - 1
            ends = (max(leaving.start, 1), end, settled, segment.last)
            drift = Shift(Kind.DRIFT, *ends, leaving.plausible_starts)
            if found and _continues(found[-1], drift):
                drift = replace(found.pop(), end=end, after=drift.after)
            found.append(drift)
            settled, leaving = segment.last, None
    return found


def _is_step(left: Segment, right: Segment, least: float) -> bool:
    error = math.hypot(left.end_error, right.end_error)
    return abs(right.first - left.last) >= max(least, STEP_SIGMAS * error)


def _continues(earlier: Shift, drift: Shift) -> bool:
    same_way = (earlier.after > earlier.before) == (drift.after > drift.before)
    return earlier.kind is Kind.DRIFT and same_way and drift.start <= earlier.end + 1


def _explain(shift: Shift, trend: Trend, now: float, least: float) -> Change:
    start, cause, detail = _cause(shift, trend.runs)
    note = _acceptance_note(shift, trend, least)
    if shift.after < shift.before:
        state = State.IMPROVED
    elif note is not None:
        state, detail = State.ACCEPTED, note or detail
    elif now - shift.before < least:
        state = State.RECOVERED
    else:
        state = State.ALERT if cause is Cause.CODE else State.ENVIRONMENT
    return Change(
        trend.machine,
        trend.name,
        trend.metric,
        shift.kind,
        cause,
        state,
        first_run=trend.runs[start],
        last_run=trend.runs[start if shift.kind is Kind.STEP else shift.end],
        last_good_run=trend.runs[max(shift.plausible_starts[0] - 1, 0)],
        before=math.exp(shift.before),
        after=math.exp(shift.after),
        detail=detail,
    )


def _cause(shift: Shift, runs: Sequence[Run]) -> tuple[int, Cause, str]:
    """Noise blurs where a step is, so it moves to the nearest plausible run that explains it."""
    if shift.kind is Kind.DRIFT:
        if runs[shift.start - 1].commit != runs[shift.end].commit:
            return shift.start, Cause.CODE, ""
    else:
        starts = sorted(shift.plausible_starts, key=lambda start: abs(start - shift.start))
        for start in starts:
            if explanation := _environment_change(runs, start):
                return start, *explanation
        for start in starts:
            if runs[start - 1].commit != runs[start].commit:
                return start, Cause.CODE, ""
    return shift.start, Cause.MACHINE, "the commit did not change"


def _environment_change(runs: Sequence[Run], start: int) -> tuple[Cause, str] | None:
    differences = runs[start - 1].environment.differences_from(runs[start].environment)
    # Runners that are made for each job never have the same name twice.
    if len({run.environment.host for run in runs[max(start - 2, 0) : start + 2]}) > 2:
        differences.pop("host", None)
    causes = {
        "device": Cause.MACHINE,
        "host": Cause.MACHINE,
        "driver": Cause.DRIVER,
        "build": Cause.BUILD,
    }
    for aspect, cause in causes.items():
        if aspect in differences:
            return cause, " to ".join(value or "unknown" for value in differences[aspect])
    return None


def _acceptance_note(shift: Shift, trend: Trend, least: float) -> str | None:
    """A step stays accepted if later runs move it a little; a drift, until it has gone on."""

    def position(date: str) -> int:
        return bisect_left(trend.runs, date, key=lambda run: run.date)

    for acceptance in trend.acceptances:
        first, last = position(acceptance.first_date), position(acceptance.last_date)
        if shift.kind is Kind.STEP:
            starts = shift.plausible_starts
            is_covered = acceptance.kind == Kind.STEP and starts[0] - 1 <= first <= starts[-1] + 1
        else:
            share_since = (shift.end - last) / max(shift.end - shift.start, 1)
            growth_since = share_since * (shift.after - shift.before)
            is_covered = first <= shift.end and shift.start <= last and growth_since < least
        if is_covered:
            return acceptance.note
    return None
