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
from fftrig.gate.rule import Floats
from fftrig.history import segments
from fftrig.history.modes import Modes
from fftrig.history.records import (
    STATUS,
    Acceptance,
    Kind,
    Quantity,
    Regression,
    Run,
    Standing,
    Trend,
    ratio_of,
)
from fftrig.history.shifts import Shift, course_of

SAME_COMMIT = "the commit did not change"


class Cause(StrEnum):
    CODE = "code"
    MACHINE = "machine"
    DRIVER = "driver"
    BUILD = "build"


class State(StrEnum):
    ALERT = "alert"  # The code got worse, and still is.
    ENVIRONMENT = "environment"  # Worse, but not through the code.
    PEER = "peer"  # It would be an alert, but another library is the one that is judged.
    RECOVERED = "recovered"
    ACCEPTED = "accepted"
    IMPROVED = "improved"


_STATES = {
    Standing.OPEN: State.ALERT,
    Standing.FIXED: State.RECOVERED,
    Standing.ACCEPTED: State.ACCEPTED,
    Standing.CLEARED: State.ENVIRONMENT,
}


@dataclass(frozen=True)
class Change:
    machine: str
    name: str
    metric: Metric | Quantity
    kind: Kind
    cause: Cause
    state: State
    first_run: Run
    last_run: Run
    last_good_run: Run  # The latest that is surely from before the change.
    surely_bad_run: Run  # The earliest that surely has all of it.
    before: float | None
    after: float | None
    detail: str  # What changed in the environment, or the note of an acceptance.
    is_live: bool  # The benchmark is still there.
    regression: Regression | None = None  # If an A/B run has judged it.

    @property
    def ratio(self) -> float | None:
        return ratio_of(self.before, self.after)

    @property
    def size(self) -> float:
        return abs(math.log(self.ratio)) if self.ratio else math.inf

    @property
    def is_confirmed(self) -> bool:
        return self.regression is not None and self.cause is Cause.CODE

    @property
    def is_fixed(self) -> bool:
        return self.is_confirmed and self.state is State.RECOVERED

    @property
    def culprit(self) -> str | None:
        """The commit that caused it, once only one is left."""
        candidates = self.regression.candidates if self.regression else ()
        return candidates[0] if len(candidates) == 1 else None


@dataclass(frozen=True)
class Analysis:
    trend: Trend
    changes: Sequence[Change]
    shifts: Sequence[Shift] = ()  # Those that the series shows by itself.
    modes: Modes | None = None
    is_peers: bool = False

    @property
    def mode_levels(self) -> list[float]:
        """The usual values of the fast and the slow mode, if it has two."""
        sides = (~self.modes.is_slow, self.modes.is_slow) if self.modes else ()
        return [float(np.median(self.trend.values[side])) for side in sides]


def analyse_all(trends: Iterable[Trend], policy: Policy) -> Iterator[Analysis]:
    for trend in trends:
        if thresholds := policy.listed_thresholds(trend.name):
            analysis = _analyse(trend, thresholds)
            own = replace(policy, baseline=policy.baseline or trend.baseline)
            yield _without_alerts(analysis) if own.is_peers(trend.name) else analysis


def _without_alerts(analysis: Analysis) -> Analysis:
    """A peer's trend is still shown, as it tells a change of the machine from one of the code."""
    changes = [
        replace(change, state=State.PEER) if change.state is State.ALERT else change
        for change in analysis.changes
    ]
    return replace(analysis, changes=changes, is_peers=True)


def by_benchmark(analyses: Iterable[Analysis]) -> Iterator[list[Analysis]]:
    """The metrics of each benchmark on each machine, its time first."""
    return (list(own) for _, own in groupby(analyses, lambda a: (a.trend.name, a.trend.machine)))


def worst_first(changes: Iterable[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: (list(State).index(change.state), -change.size))


def all_changes(trends: Iterable[Trend], policy: Policy) -> list[Change]:
    return worst_first(change for each in analyse_all(trends, policy) for change in each.changes)


def _analyse(trend: Trend, thresholds: Thresholds) -> Analysis:
    judged = [each for each in trend.regressions if each.standing is not Standing.SUSPECTED]
    changes = [_judged(each, trend) for each in judged if each.standing is not Standing.CLEARED]
    if not trend.runs:
        return Analysis(trend, changes)
    usual = float(np.quantile(trend.values, 0.25))
    least = math.log1p(trend.metric.min_effect(thresholds, usual))
    course = course_of(np.log(trend.values), least)
    causes = [_cause(shift, trend.runs) for shift in course.shifts]

    levels = segments.levels(course.fit)
    of_code = levels.copy()  # Faster hardware mends no code, and slower hardware hides no fix.
    for shift, (_, cause, detail) in zip(course.shifts, causes, strict=True):
        if cause is not Cause.CODE and detail != SAME_COMMIT:
            of_code[shift.start :] -= shift.after - shift.before
    # What an A/B run has cleared was a spike, unless the series still shows it.
    changes += (
        _judged(each, trend)
        for each in judged
        if each.standing is Standing.CLEARED
        and any(_stands_for(each, shift, trend, least) for shift in course.shifts)
    )
    for shift, why in zip(course.shifts, causes, strict=True):
        if not any(_stands_for(each, shift, trend, least) for each in judged):
            has_recovered = _recovers(shift, of_code if why[1] is Cause.CODE else levels, least)
            changes.append(_detected(shift, trend, why, has_recovered, least))
    return Analysis(trend, changes, course.shifts, course.modes)


def _judged(regression: Regression, trend: Trend) -> Change:
    is_step = regression.kind is Kind.STEP
    return Change(
        trend.machine,
        trend.name,
        regression.metric,
        regression.kind,
        Cause.MACHINE if regression.standing is Standing.CLEARED else Cause.CODE,
        _STATES[regression.standing],
        first_run=regression.first,
        last_run=regression.first if is_step else regression.last,
        last_good_run=regression.good,
        surely_bad_run=regression.first if is_step else regression.last,
        before=regression.before,
        after=regression.after,
        detail=regression.note,
        is_live=trend.latest_status != "absent" or regression.metric == STATUS,
        regression=regression,
    )


def _detected(
    shift: Shift, trend: Trend, why: tuple[int, Cause, str], has_recovered: bool, least: float
) -> Change:
    start, cause, detail = why
    notes = [each.note for each in trend.acceptances if _covers(each, shift, trend, least)]
    if shift.after < shift.before:
        state = State.IMPROVED
    elif notes:
        state, detail = State.ACCEPTED, notes[0] or detail
    elif has_recovered:
        state = State.RECOVERED
    else:
        state = State.ALERT if cause is Cause.CODE else State.ENVIRONMENT
    is_step = shift.kind is Kind.STEP
    return Change(
        trend.machine,
        trend.name,
        trend.metric,
        shift.kind,
        cause,
        state,
        first_run=trend.runs[start],
        last_run=trend.runs[start if is_step else shift.end],
        last_good_run=trend.runs[max(shift.plausible_starts[0] - 1, 0)],
        surely_bad_run=trend.runs[shift.plausible_starts[-1] if is_step else shift.end],
        before=math.exp(shift.before),
        after=math.exp(shift.after),
        detail=detail,
        is_live=trend.latest_status != "absent",
    )


def _recovers(shift: Shift, levels: Floats, least: float) -> bool:
    """It came back at some time. What happens after that is another change."""
    size = shift.after - shift.before
    left = size + float(levels[shift.end :].min() - levels[shift.end])
    return left < min(least, size / 2)


def _cause(shift: Shift, runs: Sequence[Run]) -> tuple[int, Cause, str]:
    """Noise blurs where a step is, so it moves to the nearest plausible run that explains it."""
    if shift.kind is Kind.DRIFT:
        if runs[shift.start - 1].revision != runs[shift.end].revision:
            return shift.start, Cause.CODE, ""
    else:
        starts = sorted(shift.plausible_starts, key=lambda start: abs(start - shift.start))
        for start in starts:
            if explanation := _environment_change(runs, start):
                return start, *explanation
        for start in starts:
            if runs[start - 1].revision != runs[start].revision:
                return start, Cause.CODE, ""
    return shift.start, Cause.MACHINE, SAME_COMMIT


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


def index_of(run: Run, trend: Trend) -> int:
    """Of the run in the trend, or of the next one if it has no value there."""
    return bisect_left(trend.runs, run.position, key=lambda each: each.position)


def _covers(acceptance: Acceptance, shift: Shift, trend: Trend, least: float) -> bool:
    """A step stays accepted if later runs move it a little; a drift, until it has gone on."""
    first, last = index_of(acceptance.first, trend), index_of(acceptance.last, trend)
    if shift.kind is Kind.STEP:
        starts = shift.plausible_starts
        return acceptance.kind is Kind.STEP and starts[0] - 1 <= first <= starts[-1] + 1
    share_since = (shift.end - last) / max(shift.end - shift.start, 1)
    growth_since = share_since * (shift.after - shift.before)
    return first <= shift.end and shift.start <= last and growth_since < least


def _stands_for(regression: Regression, shift: Shift, trend: Trend, least: float) -> bool:
    """The A/B runs have judged this very shift, and know better than the series."""
    if regression.metric != trend.metric or shift.after < shift.before:
        return False
    is_growing = regression.standing is Standing.OPEN and regression.kind is Kind.DRIFT
    last = regression.first if regression.kind is Kind.STEP else regression.last
    known = Acceptance(
        regression.kind, regression.first, trend.runs[-1] if is_growing else last, ""
    )
    return _covers(known, shift, trend, least)
