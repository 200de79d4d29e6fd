"""The static site: an index that starts with what broke, and a page for each benchmark."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from fftrig import files, pages
from fftrig.gate.policy import Policy
from fftrig.gate.verdicts import Judgement
from fftrig.grouping import grouped
from fftrig.history import machines, morning, sketch
from fftrig.history.changes import Analysis, Change, State, analyse_all, by_benchmark, worst_first
from fftrig.history.records import Night, Run
from fftrig.history.shape import Shape, shape_of
from fftrig.history.store import History
from fftrig.history.trends import trends
from fftrig.history.warnings import warnings_about


@dataclass(frozen=True)
class _Row:
    machine: str
    name: str
    status: str
    runs: int
    latest_s: float | None
    overall: float | None  # The level now over the level at the start, if it has changed.
    changes: int
    has_two_modes: bool
    sparkline: sketch.Sketch | None
    is_peers: bool


def write_site(
    history: History,
    policy: Policy,
    folder: Path,
    remeasured: Sequence[tuple[str, Judgement]] = (),
    settings: str = "",
) -> list[morning.Breakage]:
    """Returns what it shows in red. `remeasured` has the night's A/B runs, each with its base."""
    runs, ancestry, night = history.runs(), history.ancestry(), history.last_night()
    shared = {"ancestry": ancestry, "page_of": page_of}
    rows = []
    changes: list[Change] = []
    for analyses, its_machines in _pages(analyse_all(trends(history), policy)):
        trend = analyses[0].trend
        own_changes = worst_first(change for each in analyses for change in each.changes)
        shapes = [(each, shape_of(each)) for each in analyses if each.trend.runs]
        pictures = [
            (each, [sketch.sketch(each.trend, shape, f) for f in (sketch.WIDE, sketch.NARROW)])
            for each, shape in shapes
        ]
        page = pages.render(
            "trend.html.j2",
            trend=trend,
            changes=own_changes,
            pictures=pictures,
            its_machines=its_machines,
            **shared,
        )
        files.write_atomically(folder / page_of(trend.machine, trend.name), page)
        rows.append(_row(analyses[0], shapes[0][1] if trend.runs else None, len(own_changes)))
        changes.extend(own_changes)

    changes = worst_first(changes)
    alerts = [change for change in changes if change.state is State.ALERT and change.is_live]
    judged = _judged_run(night, runs)
    # Where a nightly job has measured, only its A/B runs turn an alert red.
    by_doubt = grouped(
        alerts,
        lambda c: bool(judged and not c.regression and not machines.are_apart(c.first_run, judged)),
    )
    broken, doubtful = (by_doubt.get(is_doubtful, []) for is_doubtful in (False, True))
    current = {run.machine for run in _current_runs(runs, judged)}
    place = morning.place_of(night, str(history.path.absolute()), settings)
    red = morning.breakages(broken, ancestry, place)
    index = pages.render(
        "site.html.j2",
        runs=runs,
        rows=sorted(
            rows,
            key=lambda r: (
                r.machine not in current,
                r.is_peers,
                r.status != "failed",
                -(r.overall or 1),
            ),
        ),
        failing=[
            row
            for row in rows
            if row.status == "failed" and row.machine in current and not row.is_peers
        ],
        changes=changes,
        broken=red,
        doubtful=morning.breakages((c for c in doubtful if c.machine in current), ancestry, place),
        night=night,
        remeasured=remeasured,
        warnings=list(warnings_about(runs)),
        **shared,
    )
    files.write_atomically(folder / "index.html", index)
    return red


def page_of(machine: str, name: str) -> str:
    return f"trends/{files.file_stem(f'{name} on {machine}')}.html"


def _pages(analyses: Iterable[Analysis]) -> Iterator[tuple[list[Analysis], list[str]]]:
    """A benchmark's metrics on one machine, and all the machines that have measured it."""
    for _, namesakes in groupby(by_benchmark(analyses), lambda own: own[0].trend.name):
        group = list(namesakes)
        names = [own[0].trend.machine for own in group]
        yield from ((own, names) for own in group)


def _judged_run(night: Night | None, runs: Sequence[Run]) -> Run | None:
    """The nightly job's last run, unless others have been added since."""
    latest = max(runs, key=lambda run: run.date, default=None)
    return latest if night and latest and latest.date <= night.date else None


def _current_runs(runs: Sequence[Run], judged: Run | None) -> list[Run]:
    """Leaves out the runners that the nightly job has moved away from."""
    return [
        r
        for r in runs
        if not judged or r.machine == judged.machine or machines.are_apart(r, judged)
    ]


def _row(analysis: Analysis, shape: Shape | None, changes: int) -> _Row:
    trend = analysis.trend
    lines = sorted(shape.lines) if shape else []
    return _Row(
        trend.machine,
        trend.name,
        trend.latest_status,
        len(trend.runs),
        float(trend.values[-1]) if shape else None,
        math.exp(lines[-1][3] - lines[0][2])
        if lines and analysis.changes and not analysis.modes
        else None,
        changes,
        analysis.modes is not None,
        sketch.sketch(trend, shape, sketch.SPARK) if shape else None,
        analysis.is_peers,
    )
