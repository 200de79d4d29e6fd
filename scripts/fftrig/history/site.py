"""The static site: an index with the worst regressions first, and a page for each benchmark."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fftrig import files, pages
from fftrig.gate.judge import Judgement
from fftrig.gate.policy import Policy
from fftrig.history import sketch
from fftrig.history.changes import Analysis, Change, analyse_all, by_benchmark, worst_first
from fftrig.history.store import History


@dataclass(frozen=True)
class Night:
    """What the nightly job adds to the index."""

    passed: bool
    headline: str
    remeasured: Sequence[tuple[str, Judgement]]  # Each with the commit that was its base.


@dataclass(frozen=True)
class _Row:
    machine: str
    name: str
    status: str
    runs: int
    latest_s: float | None
    overall: float | None  # The level now over the level at the start.
    changes: int
    sparkline: str


def write_site(history: History, policy: Policy, folder: Path, night: Night | None = None) -> Path:
    rows = []
    changes: list[Change] = []
    for analyses in by_benchmark(analyse_all(history.trends(), policy)):
        trend = analyses[0].trend
        own_changes = worst_first(change for each in analyses for change in each.changes)
        page = pages.render(
            "trend.html.j2",
            trend=trend,
            changes=own_changes,
            pictures=[(each.trend.metric, sketch.sketch(each)) for each in analyses if each.fit],
            sizes=sketch,
        )
        files.write_atomically(folder / page_of(trend.machine, trend.name), page)
        rows.append(_row(analyses[0], len(own_changes)))
        changes.extend(own_changes)

    index = pages.render(
        "site.html.j2",
        runs=history.runs(),
        rows=sorted(rows, key=lambda row: (row.status != "failed", -(row.overall or 0))),
        changes=worst_first(changes),
        night=night,
        page_of=page_of,
        sizes=sketch,
    )
    files.write_atomically(folder / "index.html", index)
    return folder / "index.html"


def page_of(machine: str, name: str) -> str:
    return f"trends/{files.file_stem(f'{name} on {machine}')}.html"


def _row(analysis: Analysis, changes: int) -> _Row:
    trend, fit = analysis.trend, analysis.fit
    return _Row(
        trend.machine,
        trend.name,
        trend.latest_status,
        len(trend.runs),
        float(trend.values[-1]) if fit else None,
        math.exp(fit[-1].last - fit[0].first) if fit else None,
        changes,
        sketch.sparkline(trend.values),
    )
