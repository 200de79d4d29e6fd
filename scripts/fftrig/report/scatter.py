"""Marks against the size of a transform, for the plots of one sweep and of several machines."""

from collections.abc import Callable, Iterable
from typing import Any

from matplotlib.axes import Axes

from fftrig import charts
from fftrig.report import labels
from fftrig.sweep import Case

Measure = Callable[[Case, str], float | None]  # Of a case and a library.

SIZE_KEY = f"A transform of 32×32 has 1024 points. {labels.COUNT_KEY}"


def plot_points(
    axes: Axes, points: Iterable[tuple[float | None, float | None]], **style: Any
) -> None:
    """Leaves out points that lack a value, or that a logarithmic axis could not show."""
    if known := sorted((x, y) for x, y in points if x and y):
        axes.plot(*zip(*known, strict=True), **{"linestyle": "none", **style})


def size_axis(axes: Axes) -> None:
    axes.set_xlabel("points per transform")
    charts.log_scale(axes.xaxis, charts.spell_count, base=2)
