"""Horizontal bars that carry their values, for plots of a few transforms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure

from fftrig import charts
from fftrig.report import labels
from fftrig.report.outliers import largest_ordinary
from fftrig.sweep import Case

MOST_CASES = 8
LABEL_ROOM = 2.7  # Inches.


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    values: Sequence[float | None]  # One for each case.


def by_case(
    title: str,
    cases: Sequence[Case],
    series: Sequence[Series],
    spell: Callable[[float], str],
    *,
    unit: str | None,
    notes: Sequence[str] = (),
) -> Figure:
    """Without a unit there is no axis, and each case has a scale of its own."""
    series = [each for each in series if any(each.values)]
    longest = [max(each.values[row] or 0.0 for each in series) for row in range(len(cases))]
    top = largest_ordinary(filter(None, longest))
    notes = [*notes, labels.descriptor_key(cases)]
    if not unit:
        notes.append("Each transform has a scale of its own.")
    elif max(longest) > top:
        notes.append("A bar marked ► runs off the scale.")
    height = len(cases) * 0.22 * (len(series) + 1)
    below = 0.6 if unit else 0.1
    figure, [axes] = charts.panels(
        title, 1, columns=1, height=height, below=below, left=LABEL_ROOM, notes=notes
    )
    thickness = 1 / (len(series) + 1)
    for index, each in enumerate(series):
        offset = (index - (len(series) - 1) / 2) * thickness
        for row, value in enumerate(each.values):
            if value:
                length = min(value, 1.1 * top) if unit else value / longest[row]
                bar = axes.barh(row + offset, length, 0.9 * thickness, color=each.colour)
                mark = "► " if unit and value > top else ""
                axes.bar_label(bar, [f"{mark}{spell(value)}  {each.name}"], padding=4, size=9)
    axes.set_yticks(range(len(cases)), [labels.with_family(case) for case in cases], fontsize=9)
    # The longest bar must leave room for the longest name, of about 110 characters on the axis.
    room = 1 / (1 - (12 + max(len(each.name) for each in series)) / 110)
    right = max(1.4, 1.1 * room) * top if unit else max(1.55, room)
    axes.set(xlim=(0, right), ylim=(len(cases) - 0.5, -0.5), xlabel=unit)
    axes.grid(visible=False)
    if not unit:
        axes.set_xticks([])
        axes.spines["bottom"].set_visible(False)
    return figure
