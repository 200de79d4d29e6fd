"""Where each machine wins: a bar for each transform, or a heat map if they form a grid."""

import math
from collections.abc import Mapping, Sequence
from statistics import geometric_mean

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from fftrig import charts
from fftrig.grouping import grouped
from fftrig.report import bars, labels, outliers
from fftrig.report.groups import by_precision
from fftrig.report.hardware import Lineup
from fftrig.report.hardware_plots import machines_key
from fftrig.report.ratio_scale import RatioScale, colour_of, spell_ratio
from fftrig.report.scatter import SIZE_KEY
from fftrig.sweep import Case

MOST_BARS = 70
MOST_HEAT_COLUMNS, MOST_HEAT_ROWS = 20, 9
_LOSS_TO_WIN = LinearSegmentedColormap.from_list("", [charts.VERMILION, "#F4F4F4", charts.BLUE])


def between_machines(lineup: Lineup) -> Figure:
    reference = lineup.reference
    speedups = {each.name: each.speedups_over(reference) for each in lineup.machines[1:]}
    title = f"Speed-up over {reference.name}, with {lineup.library}"
    notes = [f"{machines_key(lineup)} Above 1× is faster than {reference.name}."]
    if _is_grid(reference.cases):
        return _heat_maps(title, notes, reference.cases, speedups)
    return _bars(title, notes, lineup, speedups)


def _is_grid(cases: Sequence[Case]) -> bool:
    """Sizes against batches, or more sizes at one batch than bars could show."""
    sizes, batches = {case.points for case in cases}, {case.batch for case in cases}
    filled = len({(case.points, case.batch) for case in cases})
    is_wide = min(len(sizes), len(batches)) >= 3 or filled > MOST_BARS
    return is_wide and filled > bars.MOST_CASES and 2 * filled >= len(sizes) * len(batches)


def _bars(
    title: str, notes: Sequence[str], lineup: Lineup, speedups: Mapping[str, Mapping[str, float]]
) -> Figure:
    shares = lineup.shares(lineup.reference)
    cases = sorted(lineup.reference.cases, key=lambda case: -shares[case.descriptor])[:MOST_BARS]
    order = "In brackets: the transform's share of the mix's time there."
    if len(cases) < len(shares):
        order += f" These are the {len(cases)} of {len(shares)} with the largest shares."
    scale = RatioScale.fitting(own[c.descriptor] for own in speedups.values() for c in cases)
    if any(scale.cuts(own[case.descriptor]) for own in speedups.values() for case in cases):
        order += f" {outliers.KEY}"
    columns = min(len(speedups), 3)
    figure, panels = charts.panels(
        title,
        len(speedups),
        columns=columns,
        height=len(cases) * (0.36 if len(cases) <= bars.MOST_CASES else 0.19),
        below=0.4,
        left=bars.LABEL_ROOM + 0.5,
        gap=0.2,
        notes=[*notes, order, labels.descriptor_key(cases)],
    )
    names = [f"{labels.with_family(case)} ({shares[case.descriptor]:.1%})" for case in cases]
    for index, (axes, (machine, own)) in enumerate(zip(panels, speedups.items(), strict=True)):
        values = [own[case.descriptor] for case in cases]
        lengths, colours = list(map(scale.length, values)), list(map(colour_of, values))
        drawn = axes.barh(range(len(cases)), lengths, 0.7, color=colours)
        axes.bar_label(drawn, [scale.spell(value, "►◄") for value in values], padding=3, size=8.5)
        axes.axvline(0, color=charts.INK, linewidth=0.8)
        axes.set_xticks(*scale.ticks(), fontsize=8.5)
        if index % columns:
            axes.set_yticks([])
        else:
            axes.set_yticks(range(len(cases)), names, fontsize=8.5)
        axes.grid(visible=False, axis="y")
        axes.set(
            title=charts.label(machine, 90 // columns),
            xlim=scale.limits(0.22 * columns),
            ylim=(len(cases) - 0.5, -0.5),
        )
    return figure


def _heat_maps(
    title: str,
    notes: Sequence[str],
    cases: Sequence[Case],
    speedups: Mapping[str, Mapping[str, float]],
) -> Figure:
    maps = [
        (f"{charts.label(machine, 80)}, {precision}", alike, own)
        for machine, own in speedups.items()
        for precision, alike in by_precision(cases).items()
    ]
    reach = RatioScale.fitting(s for own in speedups.values() for s in own.values()).reach
    rows = len(set(_bins([case.batch for case in cases], MOST_HEAT_ROWS).values()))
    notes = [*notes, f"A cell with several transforms shows their geometric mean. {SIZE_KEY}"]
    figure, panels = charts.panels(
        title, len(maps), columns=1, height=0.4 + 0.27 * rows, notes=notes
    )
    for axes, (name, alike, own) in zip(panels, maps, strict=True):
        _heat_map(axes, alike, own, reach)
        axes.set(title=name, xlabel="points per transform", ylabel="batch")
    return figure


def _heat_map(
    axes: Axes, cases: Sequence[Case], speedups: Mapping[str, float], reach: float
) -> None:
    column_of = _bins([case.points for case in cases], MOST_HEAT_COLUMNS)
    row_of = _bins([case.batch for case in cases], MOST_HEAT_ROWS)
    columns, rows = list(dict.fromkeys(column_of.values())), list(dict.fromkeys(row_of.values()))

    def place(case: Case) -> tuple[int, int]:
        return rows.index(row_of[case.batch]), columns.index(column_of[case.points])

    shades = np.full((len(rows), len(columns)), np.nan)
    for (row, column), alike in grouped(cases, place).items():
        speedup = geometric_mean(speedups[case.descriptor] for case in alike)
        shades[row, column] = shade = math.log2(speedup)
        colour = "white" if abs(shade) > 0.65 * reach else charts.INK
        text = spell_ratio(speedup)
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", size=8.5, color=colour)
    axes.grid(False)
    axes.pcolormesh(shades, cmap=_LOSS_TO_WIN, vmin=-reach, vmax=reach, edgecolors="white")
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns, fontsize=8.5)
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows, fontsize=8.5)


def _bins(counts: Sequence[int], most: int) -> dict[int, str]:
    """Labels in rising order: each count's own, or if they are too many, a power of two above."""
    distinct = sorted(set(counts))
    if len(distinct) <= most:
        return {count: charts.spell_count(count) for count in distinct}
    exponents = [(count - 1).bit_length() for count in distinct]
    step = math.ceil((exponents[-1] - exponents[0] + 1) / most)
    return {
        count: f"≤{charts.spell_count(2 ** (step * math.ceil(exponent / step)))}"
        for count, exponent in zip(distinct, exponents, strict=True)
    }
