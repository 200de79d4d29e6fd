"""A benchmark's trends as a plot that stands alone."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fftrig import charts, files
from fftrig.console import printable
from fftrig.history import labels
from fftrig.history.changes import Analysis, State
from fftrig.history.shape import shape_of
from fftrig.history.sketch import dated

CHARACTERS = 140  # Of the labels' font, across a panel.
ROW = 0.075  # Of a panel's height.


def save_plot(analyses: Sequence[Analysis], folder: Path, formats: Sequence[str]) -> Path:
    """Takes the metrics of one benchmark, and returns the path of the SVG file."""
    title = f"{analyses[0].trend.name} on {analyses[0].trend.machine}"
    stem = files.file_stem(title)
    charts.save({stem: charts.render(partial(_trends, title, analyses), formats)}, folder)
    return folder / f"{stem}.svg"


def _trends(title: str, analyses: Sequence[Analysis]) -> Figure:
    figure, panels = charts.panels(title, len(analyses), columns=1, height=2.8, below=0.5)
    for axes, analysis in zip(panels, analyses, strict=True):
        _draw(axes, analysis)
    return figure


def _draw(axes: Axes, analysis: Analysis) -> None:
    trend, shape = analysis.trend, shape_of(analysis)
    count, top = len(trend.runs), 1 - ROW * labels.ROWS
    axes.plot(shape.logs, color=charts.BLUE, marker=".", markersize=5, linestyle="none", zorder=3)
    for start, stop, before, after in shape.lines:
        axes.plot([start, stop], [before, after], color=charts.INK, linewidth=1.3)

    marks = [((run + 0.5) / count, change) for run, change in shape.marks]
    for label in labels.place(marks, 1.0, 1 / CHARACTERS):
        colour = charts.VERMILION if label.change.state is State.ALERT else charts.GREY
        axes.axvline(label.x * count - 0.5, ymax=top, color=colour, linestyle="--", linewidth=1)
        place = (label.start, top + ROW * (label.row + 0.2))
        font = {"family": "monospace", "size": 9}
        axes.text(*place, printable(label.text), font, color=colour, transform=axes.transAxes)

    notes = [trend.hardware and f"on {trend.hardware}", "with two modes" if analysis.modes else ""]
    axes.set_title(
        charts.label(" ".join(filter(None, [trend.metric.label.capitalize(), *notes])), 110)
    )
    axes.set(xlim=(-0.5, count - 0.5), ylim=(shape.low, shape.low + (shape.high - shape.low) / top))
    runs, ticks = dated(range(count), 8), shape.ticks
    axes.set_xticks(runs, [trend.runs[run].date[:10] for run in runs])
    axes.set_yticks(np.log(ticks), [trend.metric.spell(value) for value in ticks])
    axes.grid(False, axis="x")
