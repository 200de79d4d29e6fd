"""Keeps a few extreme values from flattening the rest of a plot."""

from collections.abc import Callable, Iterable

import numpy as np
from matplotlib.axes import Axes

from fftrig.grouping import grouped

GAP = 3.0  # An outlier is this many times as large as the next value.
KEY = "A value at a triangle on the edge is off the scale."
MOST_SHARE = 0.05  # Of the values. One may always be an outlier.


def largest_ordinary(values: Iterable[float], gap: float = GAP) -> float:
    """The largest value that is no outlier. Two values cannot say which of them is one."""
    ordered = sorted(values, reverse=True)
    most = max(1, int(MOST_SHARE * len(ordered))) if len(ordered) > 2 else 0
    for count in range(most, 0, -1):
        if ordered[count - 1] > gap * ordered[count] > 0:
            return ordered[count]
    return ordered[0] if ordered else 0.0


def pin(axes: Axes, spell: Callable[[float], str], gap: float = GAP) -> None:
    """Takes outlying marks off the scale, and gives their values at the top edge.

    Call it after plotting and before scaling. Marks at one x count as one value.
    """
    marks = [(line, x, y) for line in axes.get_lines() for x, y in np.asarray(line.get_xydata())]
    columns = grouped(marks, lambda mark: mark[1])
    top = largest_ordinary((max(y for *_, y in column) for column in columns.values()), gap)
    for x, column in columns.items():
        beyond = [(line, y) for line, _, y in column if y > top]
        for row, (line, y) in enumerate(sorted(beyond, key=lambda pair: -pair[1])):
            axes.annotate(
                f"▲ {spell(y)}",
                (x, 1),
                xycoords=axes.get_xaxis_transform(),
                xytext=(-3.5, -8 - 10 * row),
                textcoords="offset points",
                size=8.5,
                color=line.get_color(),
                zorder=6,
            )
            xs, ys = np.asarray(line.get_xydata()).T
            line.set_data(xs, np.where(ys > top, np.nan, ys))
    ends = axes.dataLim.intervalx.copy()
    axes.relim()
    axes.dataLim.intervalx = ends
