"""A benchmark's trends as a plot that stands alone."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from fftrig import charts, files
from fftrig.history.changes import Analysis, State
from fftrig.units import percent_change


def save_plot(analyses: Sequence[Analysis], folder: Path, formats: Sequence[str]) -> Path:
    """Takes the metrics of one benchmark, and returns the path of the SVG file."""
    title = f"{analyses[0].trend.name} on {analyses[0].trend.machine}"
    stem = files.file_stem(title)
    charts.save({stem: charts.render(partial(_trends, title, analyses), formats)}, folder)
    return folder / f"{stem}.svg"


def _trends(title: str, analyses: Sequence[Analysis]) -> Figure:
    figure, panels = charts.panels(title, len(analyses), columns=1, height=2.4, below=0.5)
    for axes, analysis in zip(panels, analyses, strict=True):
        if axes is not panels[0]:
            axes.sharex(panels[0])
        _draw(axes, analysis)
    return figure


def _draw(axes: Axes, analysis: Analysis) -> None:
    trend = analysis.trend
    days = np.asarray(date2num([datetime.fromisoformat(run.date) for run in trend.runs]))
    axes.plot(days, trend.values, color=charts.SKY, marker=".", markerfacecolor=charts.BLUE)
    for piece in analysis.fit:
        ends = np.exp([piece.first, piece.last])
        axes.plot(days[[piece.start, piece.stop - 1]], ends, color=charts.INK, linewidth=2)

    for index, change in enumerate(analysis.changes):
        day = days[trend.runs.index(change.first_run)]
        colour = charts.VERMILION if change.state is State.ALERT else charts.GREY
        commit = charts.label(change.first_run.commit[:8], 9)
        axes.axvline(day, color=colour, linestyle="--", linewidth=1)
        axes.text(
            day,
            0.98 - 0.08 * (index % 2),  # Neighbours take turns, so that they do not overlap.
            f" {percent_change(change.ratio)} {change.kind}, {commit} ",
            color=colour,
            ha="right" if day > days.mean() else "left",
            va="top",
            transform=axes.get_xaxis_transform(),
        )

    axes.set_title(trend.metric.label.capitalize())
    axes.margins(y=0.25)
    axes.xaxis.set_major_locator(locator := AutoDateLocator())
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: trend.metric.spell(value)))
