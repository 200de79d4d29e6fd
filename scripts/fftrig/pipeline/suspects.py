"""Which benchmarks a night measures again, and against which earlier run."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from fftrig.gate.metrics import Metric
from fftrig.gate.policy import Policy, Thresholds
from fftrig.gate.verdicts import Judgement
from fftrig.history import machines
from fftrig.history.ancestry import Ancestry
from fftrig.history.changes import Analysis, State, worst_first
from fftrig.history.records import STATUS, Kind, Quantity, Regression, Run, Standing, Trend
from fftrig.pipeline import findings


@dataclass(frozen=True)
class Suspect:
    regression: Regression  # As it would be stored.
    is_firm: bool = False  # It fails the night even if it cannot be measured again.
    is_from_series: bool = False  # The history's alert, whose sizes and range are already known.


def pending(stored: Iterable[Regression], tonight: Run, policy: Policy) -> list[Regression]:
    """Those that are neither fixed nor accepted, less those of another machine that has a name."""
    return [
        each
        for each in stored
        if each.standing in (Standing.OPEN, Standing.SUSPECTED)
        and policy.thresholds_for(each.name)
        and not machines.are_apart(each.first, tonight)
    ]


def alerts(analyses: Iterable[Analysis], tonight: Run, ancestry: Ancestry) -> list[Suspect]:
    """The changes in the history that no A/B run has judged."""
    # A disturbed night is no reason to forget an alert, but other hardware cannot judge it.
    live = (
        change
        for each in analyses
        if each.trend.latest_status in ("ok", "inconclusive")
        and any(run.environment.device == tonight.environment.device for run in each.trend.runs)
        for change in each.changes
    )
    return [
        Suspect(
            Regression(
                c.name,
                c.metric,
                c.kind,
                Standing.SUSPECTED,
                good=c.last_good_run,
                first=c.first_run,
                last=tonight,
                before=c.before,
                after=c.after,
                candidates=ancestry.between(c.last_good_run.revision, c.surely_bad_run.revision),
            ),
            is_firm=True,
            is_from_series=True,
        )
        for c in worst_first(live)
        if c.state is State.ALERT and not c.regression
    ]


def worse_than_last_time(
    trends: Iterable[Trend], tonight: Run, policy: Policy
) -> Iterator[Suspect]:
    """A series cannot tell one night's step from a spike."""
    for trend in trends:
        limits = policy.thresholds_for(trend.name)
        if limits and len(trend.runs) > 1 and trend.runs[-1].id == tonight.id:
            before, after = trend.values[-2:].tolist()
            if after > before * (1 + trend.metric.min_effect(limits, before)):
                yield Suspect(
                    _step(trend.name, trend.metric, trend.runs[-2], tonight, before, after)
                )


def worse_than_previous_files(
    judgements: Iterable[Judgement], base: Run, tonight: Run, policy: Policy
) -> Iterator[Suspect]:
    """The previous night's results hold what trends lack: counters, and how firm a change is."""
    for each in judgements:
        for metric, values in findings.worsenings(each).items():
            yield Suspect(_step(each.name, metric, base, tonight, *values), is_firm=True)
        time, limits = each.time, policy.thresholds_for(each.name)
        if time and limits and (each.suspect or time.ratio > 1 + limits.min_effect):
            yield Suspect(_step(each.name, Metric.TIME, base, tonight, time.base_s, time.new_s))


def on_new_hardware(names: Iterable[str], base: Run, tonight: Run) -> list[Suspect]:
    """A faster machine or driver would hide a regression of the same day."""
    return [Suspect(_step(name, Metric.TIME, base, tonight)) for name in names]


def _step(
    name: str, metric: Metric | Quantity, good: Run, bad: Run, *values: float | None
) -> Regression:
    before, after = values or (None, None)
    return Regression(name, metric, Kind.STEP, Standing.SUSPECTED, good, bad, bad, before, after)


def without_repeats(suspects: Iterable[Suspect], stored: Sequence[Regression]) -> list[Suspect]:
    """The first of those that are about the same step, unless A/B runs have judged that step."""

    def keys(each: Regression) -> set[tuple[str, str, int | str]]:
        return {(each.name, each.metric, run) for run in (each.first.id, each.good.revision)}

    seen = {key for r in stored if r.standing is Standing.OPEN for key in keys(r)}
    settled = {key for r in stored if r.standing is not Standing.SUSPECTED for key in keys(r)}
    kept = []
    for suspect in suspects:
        own = keys(suspect.regression)
        # A drift that was settled can have gone on since.
        if not own & seen and (suspect.regression.kind is Kind.DRIFT or not own & settled):
            kept.append(suspect)
            seen |= own
    return kept


def judged(suspect: Suspect, judgement: Judgement, limits: Thresholds) -> list[Regression]:
    """What to store of a suspect after its A/B run."""
    case, worse = suspect.regression, findings.worsenings(judgement)
    if suspect.is_from_series:
        if case.metric in worse:
            return [replace(case, standing=Standing.OPEN)]
        note = "an A/B run of the two commits does not show it"
        is_cleared = findings.is_absent(case, judgement, limits)
        return [replace(case, standing=Standing.CLEARED, note=note)] if is_cleared else []
    confirmed = [
        replace(
            case,
            metric=metric,
            standing=Standing.OPEN,
            before=before or (case.before if metric == case.metric else None),
            after=after or (case.after if metric == case.metric else None),
            note=judgement.reason if metric == STATUS else "",
        )
        for metric, (before, after) in worse.items()
    ]
    return confirmed or ([case] if findings.is_likely(case, judgement, limits) else [])
