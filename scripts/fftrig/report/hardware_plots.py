"""The plots that set machines side by side. Each returns None if there is nothing to show."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from fftrig import charts, units
from fftrig.report import bars
from fftrig.report.groups import by_precision, by_transform
from fftrig.report.hardware import Lineup, Machine
from fftrig.report.outliers import largest_ordinary
from fftrig.report.scatter import SIZE_KEY, Measure, plot_points, size_axis
from fftrig.sweep import Case, quotient

SMALL_BATCH = 16


def mix_time(lineup: Lineup) -> Figure:
    rows = [
        (index, machine, library)
        for index, machine in enumerate(lineup.machines)
        for library in dict.fromkeys([machine.library, machine.best_library])
    ]
    top = largest_ordinary(machine.mix_s for machine in lineup.machines)
    notes = ["Shorter is faster. A pale bar is the best library there.", machines_key(lineup)]
    figure, [axes] = charts.panels(
        "Total time of the mix", 1, columns=1, height=0.6 * len(rows), below=0.4, notes=notes
    )
    for row, (index, machine, library) in enumerate(rows):
        seconds, colour = machine.mix_s_by_library[library], _style(index, machine)["color"]
        shade = 1 if library == machine.library else 0.45
        axes.barh(-row, seconds, height=0.4, color=colour, alpha=shade)
        name = f"{charts.label(machine.name, 70)} with {charts.library_label(library)}"
        note = ", off the scale" if seconds > 1.1 * top else ""
        axes.text(0, 0.28 - row, f" {name}: {units.duration(seconds)}{note}")
    axes.set(yticks=[], xlim=(0, 1.1 * top), ylim=(0.6 - len(rows), 0.6))
    axes.xaxis.set_major_formatter(lambda seconds, _: charts.spell_seconds(seconds))
    return figure


def machines_key(lineup: Lineup) -> str:
    """Names each device in full, which a label or a legend may not."""
    names = (
        each.name if each.sweep.device in each.name else f"{each.name} ({each.sweep.device})"
        for each in lineup.machines
    )
    return f"Measured on {'; '.join(charts.label(name, 150) for name in names)}."


def roofline(lineup: Lineup) -> Figure | None:
    counted = [case for case in lineup.reference.cases if case.flops and case.bytes]
    if not (precisions := [cases[0].precision for cases in by_precision(counted).values()]):
        return None
    title = f"Roofline with {lineup.library}"
    notes = [machines_key(lineup), "A mark is a transform, and a line is its machine's limit."]
    figure, panels = charts.panels(title, len(precisions), columns=2, height=3.6, notes=notes)
    intensities = [case.flops / case.bytes for case in counted]
    span = np.geomspace(min(intensities) / 2, max(64.0, *intensities), 200)
    for axes, precision in zip(panels, precisions, strict=True):
        for index, machine in enumerate(lineup.machines):
            style = _style(index, machine)
            cases = (case for case in machine.cases if case.precision == precision)
            points = ((quotient(c.flops, c.bytes), c.gflops(machine.library)) for c in cases)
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
    chosen = [case for case in smallest if case.batch <= SMALL_BATCH]
    return _for_each_size(lineup, "Small-batch latency", chosen, Case.seconds, unit="s")


def energy(lineup: Lineup) -> Figure | None:
    largest = (max(alike, key=lambda c: c.k) for alike in by_transform(lineup.reference.cases))
    return _for_each_size(
        lineup,
        "Energy per transform",
        list(largest),
        lambda case, library: quotient(case.results[library].energy_j, case.batch),
        unit="J",
    )


def _style(index: int, machine: Machine) -> dict[str, Any]:
    return {**charts.series_style(index), "label": charts.label(machine.name, 34)}


def _for_each_size(
    lineup: Lineup, title: str, chosen: Sequence[Case], measure: Measure, *, unit: str
) -> Figure | None:
    values = [{c.descriptor: measure(c, m.library) for c in m.cases} for m in lineup.machines]
    styles = [_style(index, machine) for index, machine in enumerate(lineup.machines)]
    if not (chosen := [case for case in chosen if any(own[case.descriptor] for own in values)]):
        return None
    title, notes = f"{title} with {lineup.library}", [machines_key(lineup)]

    def spell(value: float) -> str:
        return charts.spell_with_prefix(float(f"{value:.3g}"), unit)

    if len(chosen) <= bars.MOST_CASES:
        series = [
            bars.Series(style["label"], style["color"], [own[c.descriptor] for c in chosen])
            for own, style in zip(values, styles, strict=True)
        ]
        return bars.by_case(title, chosen, series, spell, unit=None, notes=notes)

    groups = by_precision(chosen)
    figure, panels = charts.panels(title, len(groups), columns=2, notes=[*notes, SIZE_KEY])
    for axes, (precision, cases) in zip(panels, groups.items(), strict=True):
        for own, style in zip(values, styles, strict=True):
            plot_points(axes, ((c.points, own[c.descriptor]) for c in cases), **style)
        axes.set_title(precision)
        size_axis(axes)
        charts.log_scale(axes.yaxis, spell)
    charts.add_legend(figure)
    return figure
