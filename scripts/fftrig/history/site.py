"""The static site: an index with the worst regressions first, and a page for each trend."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fftrig import files, pages
from fftrig.gate.judge import Judgement
from fftrig.gate.policy import Policy
from fftrig.history import sketch
from fftrig.history.changes import Analysis, Change, analyse_all, worst_first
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
    for analysis in analyse_all(history.trends(), policy):
        trend = analysis.trend
        page = pages.render(
            "trend.html.j2",
            trend=trend,
            changes=worst_first(analysis.changes),
            picture=sketch.sketch(analysis) if trend.runs else None,
            sizes=sketch,
        )
        files.write_atomically(folder / page_of(trend.machine, trend.name), page)
        rows.append(_row(analysis))
        changes.extend(analysis.changes)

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


def _row(analysis: Analysis) -> _Row:
    trend, fit = analysis.trend, analysis.fit
    return _Row(
        trend.machine,
        trend.name,
        trend.latest_status,
        len(trend.runs),
        float(trend.seconds[-1]) if fit else None,
        math.exp(fit[-1].last - fit[0].first) if fit else None,
        len(analysis.changes),
        sketch.sparkline(trend.seconds),
    )
