"""The plots that set machines side by side. Each returns None if there is nothing to show."""

import math
from collections.abc import Callable, Sequence
from statistics import geometric_mean
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from fftrig import charts, units
from fftrig.grouping import grouped
from fftrig.report.hardware import Lineup, Machine
from fftrig.report.plots import by_precision, by_transform, plot_points, size_axis
from fftrig.sweep import Case, quotient

SMALL_BATCH = 16
MOST_HEAT_COLUMNS, MOST_HEAT_ROWS = 20, 9
_LOSS_TO_WIN = LinearSegmentedColormap.from_list("", [charts.VERMILION, "#F4F4F4", charts.BLUE])


def mix_time(lineup: Lineup) -> Figure:
    machines = lineup.machines
    title = f"Total time of the mix with {lineup.library}"
    figure, [axes] = charts.panels(title, 1, columns=1, height=0.6 * len(machines), below=0.4)
    for index, machine in enumerate(machines):
        axes.barh(-index, machine.mix_s, height=0.4, color=_style(index, machine)["color"])
        caption = f" {charts.label(machine.name, 90)}: {units.duration(machine.mix_s)}"
        axes.text(0, 0.28 - index, caption)
    axes.set(yticks=[], ylim=(0.6 - len(machines), 0.6))
    axes.xaxis.set_major_formatter(lambda seconds, _: charts.spell_seconds(seconds))
    return figure


def speedup_maps(lineup: Lineup) -> Figure:
    reference = lineup.reference
    maps = [
        (f"{charts.label(machine.name, 80)}, {precision}", cases, machine.speedups_over(reference))
        for machine in lineup.machines[1:]
        for precision, cases in by_precision(machine.cases).items()
    ]
    reach = max(0.5, *(abs(math.log2(s)) for *_, speedups in maps for s in speedups.values()))
    rows = len(set(_bins([case.batch for case in reference.cases], MOST_HEAT_ROWS).values()))
    title = f"Speed-up over {reference.name}"
    figure, panels = charts.panels(title, len(maps), columns=1, height=0.4 + 0.27 * rows)
    for axes, (name, cases, speedups) in zip(panels, maps, strict=True):
        _heat_map(axes, cases, speedups, reach)
        axes.set(title=name, xlabel="points per transform", ylabel="batch")
    return figure


def roofline(lineup: Lineup) -> Figure | None:
    counted = [case for case in lineup.reference.cases if case.flops and case.bytes]
    if not (precisions := [cases[0].precision for cases in by_precision(counted).values()]):
        return None
    figure, panels = charts.panels("Roofline", len(precisions), columns=2, height=3.6)
    intensities = [case.flops / case.bytes for case in counted]
    span = np.geomspace(min(intensities) / 2, max(64.0, *intensities), 200)
    for axes, precision in zip(panels, precisions, strict=True):
        for index, machine in enumerate(lineup.machines):
            style = _style(index, machine)
            cases = (case for case in machine.cases if case.precision == precision)
            points = ((quotient(c.flops, c.bytes), c.gflops(lineup.library)) for c in cases)
            plot_points(axes, points, **style)
            if machine.copy_bandwidth:
                peak = machine.peak_flops(precision) or math.inf
                roof = np.minimum(span * machine.copy_bandwidth, peak) / 1e9
                axes.plot(span, roof, color=style["color"])
        axes.set(title=f"{precision} precision", xlabel="operations per byte", ylabel="GFLOP/s")
        charts.log_scale(axes.xaxis, "{:g}".format, base=2)
        charts.log_scale(axes.yaxis, "{:g}".format)
    charts.add_legend(figure)
    return figure


def latency(lineup: Lineup) -> Figure | None:
    smallest = (min(alike, key=lambda c: c.k) for alike in by_transform(lineup.reference.cases))
    return _against_size(
        lineup,
        "Small-batch latency",
        [case for case in smallest if case.batch <= SMALL_BATCH],
        lambda case: case.seconds(lineup.library),
        unit="s",
    )


def energy(lineup: Lineup) -> Figure | None:
    largest = (max(alike, key=lambda c: c.k) for alike in by_transform(lineup.reference.cases))
    return _against_size(
        lineup,
        "Energy per transform",
        list(largest),
        lambda case: quotient(case.results[lineup.library].energy_j, case.batch),
        unit="J",
    )


def _style(index: int, machine: Machine) -> dict[str, Any]:
    return {**charts.series_style(index), "label": charts.label(machine.name, 34)}


def _against_size(
    lineup: Lineup,
    title: str,
    chosen: Sequence[Case],
    measure: Callable[[Case], float | None],
    *,
    unit: str,
) -> Figure | None:
    known = {c.descriptor for machine in lineup.machines for c in machine.cases if measure(c)}
    if not (groups := by_precision(case for case in chosen if case.descriptor in known)):
        return None
    figure, panels = charts.panels(title, len(groups), columns=2)
    for axes, (precision, cases) in zip(panels, groups.items(), strict=True):
        wanted = {case.descriptor for case in cases}
        for index, machine in enumerate(lineup.machines):
            points = ((c.points, measure(c)) for c in machine.cases if c.descriptor in wanted)
            plot_points(axes, points, **_style(index, machine))
        axes.set_title(precision)
        size_axis(axes)
        charts.log_scale(axes.yaxis, lambda value: charts.spell_with_prefix(value, unit))
    charts.add_legend(figure)
    return figure


def _heat_map(axes: Axes, cases: Sequence[Case], speedups: dict[str, float], reach: float) -> None:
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
        text = f"{speedup:.2f}" if speedup >= 0.1 else f"{speedup:.2g}"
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
