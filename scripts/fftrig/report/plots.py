"""The plots of one sweep. Each function returns None if the sweep has nothing for it."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fftrig import charts
from fftrig.charts import library_style
from fftrig.grouping import grouped
from fftrig.report.summary import TIE, by_family, ratios
from fftrig.sweep import OURS, Case, Sweep

Measure = Callable[[Case, str], float | None]  # Of a case and a library.

FEW_CASES = 30
MOST_CASE_LABELS = 90
MOST_BATCH_PANELS = 9
_UNIT_ROUNDOFF = {"single": 2.0**-24, "double": 2.0**-53}


def by_precision(cases: Iterable[Case]) -> dict[str, list[Case]]:
    ordered = sorted(cases, key=lambda case: case.precision != "single")
    return grouped(ordered, lambda case: f"{case.precision} precision")


def plot_points(
    axes: Axes, points: Iterable[tuple[float | None, float | None]], **style: Any
) -> None:
    """Leaves out points that lack a value, or that a logarithmic axis could not show."""
    if known := sorted((x, y) for x, y in points if x and y):
        axes.plot(*zip(*known, strict=True), **{"linestyle": "none", **style})


def size_axis(axes: Axes) -> None:
    axes.set_xlabel("points per transform")
    charts.log_scale(axes.xaxis, charts.spell_count, base=2)


def speed_by_case(sweep: Sweep) -> Figure | None:
    groups = _rows_of_cases(sweep)
    if not any(case.copy_bandwidth for case in sweep.cases):
        return None
    figure, panels = _case_panels(sweep, f"Speed on {sweep.device}", len(groups))
    for axes, (precision, cases) in zip(panels, groups.items(), strict=True):
        ordered = _lay_out_cases(axes, cases)
        for library in sweep.libraries:
            points = ((x, case.copy_fraction(library)) for x, case in enumerate(ordered, 1))
            plot_points(axes, points, **library_style(library))
        ours = {x: f for x, case in enumerate(ordered, 1) if (f := case.copy_fraction(OURS))}
        axes.vlines(list(ours), 0, list(ours.values()), color=charts.BLUE, alpha=0.16, linewidth=5)
        axes.axhline(1, color=charts.GREY, linestyle="--", linewidth=1, label="device copy")
        axes.set(ylim=(0, None), ylabel=f"{precision}\nfraction of the copy bandwidth")
    charts.add_legend(figure)
    return figure


def speedup_by_case(sweep: Sweep) -> Figure | None:
    if not any(case.speedup_over_fastest_peer() for case in sweep.cases):
        return None
    groups = _rows_of_cases(sweep)
    title = f"{OURS} against the fastest of {', '.join(sweep.peers)} in each case"
    figure, panels = _case_panels(sweep, title, len(groups))
    for axes, (precision, cases) in zip(panels, groups.items(), strict=True):
        speedups = map(Case.speedup_over_fastest_peer, _lay_out_cases(axes, cases))
        bars = {x: math.log2(speedup) for x, speedup in enumerate(speedups, 1) if speedup}
        colours = [_colour_of(2**height) for height in bars.values()]
        axes.bar(list(bars), list(bars.values()), color=colours, width=0.7)
        axes.axhline(0, color=charts.INK, linewidth=0.8)
        # Symmetric, so that a loss looks as large as a win of the same factor.
        reach = math.ceil(max([1.0, *map(abs, bars.values())]))
        step = math.ceil(reach / 4)
        ticks = [tick for tick in range(-reach, reach + 1) if tick % step == 0]
        axes.set_yticks(ticks, [f"{2**tick:.3g}×" for tick in ticks])
        axes.set(ylim=(-reach, reach), ylabel=f"{precision}\nspeed-up")
    return figure


def bandwidth_by_size(sweep: Sweep) -> Figure | None:
    return _against_size(sweep, "Bandwidth", "GB/s, input plus output", Case.gb_per_s, copy=True)


def gflops_by_size(sweep: Sweep) -> Figure | None:
    return _against_size(sweep, "Arithmetic rate", "GFLOP/s", Case.gflops, copy=False)


def throughput_by_batch(sweep: Sweep) -> Figure | None:
    series = [group for group in by_transform(sweep.cases) if len({c.k for c in group}) > 1]
    if not series:
        return None
    shown = series[:: math.ceil(len(series) / MOST_BATCH_PANELS)]
    title = "Throughput against batch count"
    if len(shown) < len(series):
        title += f" ({len(shown)} of {len(series)} transforms)"
    figure, panels = charts.panels(title, len(shown), columns=3, height=2.4)
    for axes, cases in zip(panels, shown, strict=True):
        for library in sweep.libraries:
            points = ((c.batch, c.batch / s) for c in cases if (s := c.seconds(library)))
            plot_points(axes, points, linestyle="-", **library_style(library))
        name = charts.label(cases[0].descriptor.split("*")[0], 30)
        axes.set(title=name, xlabel="transforms in the batch", ylabel="transforms per second")
        charts.log_scale(axes.xaxis, charts.spell_count, base=4)
        charts.log_scale(axes.yaxis, lambda rate: charts.spell_with_prefix(rate, ""))
    charts.add_legend(figure)
    return figure


def error_by_size(sweep: Sweep) -> Figure | None:
    groups = by_precision(c for c in sweep.cases if any(r.rel_l2_error for r in c.results.values()))
    if not groups:
        return None
    figure, panels = charts.panels("Error against FFTW", len(groups), columns=2, height=3.4)
    for axes, (precision, cases) in zip(panels, groups.items(), strict=True):
        for library in sweep.libraries:
            results = ((c, c.results[library]) for c in cases if library in c.results)
            plot_points(
                axes, ((c.points, r.rel_l2_error) for c, r in results), **library_style(library)
            )
        for constant, alike in grouped(cases, _bound_constant).items():
            is_smooth = constant <= 2
            plot_points(
                axes,
                {(case.points, case.error_bound) for case in alike},
                color=charts.INK,
                marker="_",
                linestyle="-" if is_smooth else ":",
                label="bound" if is_smooth else "bound, factors over 13",
            )
        axes.set(title=precision, ylabel="relative L2 error")
        size_axis(axes)
        charts.log_scale(axes.yaxis, "{:.0e}".format)
    charts.add_legend(figure)
    return figure


def plan_times(sweep: Sweep) -> Figure | None:
    results = [result for case in sweep.cases for result in case.results.values()]
    if not any(result.plan_cold_s and result.plan_cached_s for result in results):
        return None
    figure, [axes] = charts.panels("Time to make a plan", 1, columns=1, height=3.6)
    for library in sweep.libraries:
        own = (result for result in results if result.library == library)
        plot_points(axes, ((r.plan_cold_s, r.plan_cached_s) for r in own), **library_style(library))
    axes.set(xlabel="cold: in a new process, with no caches", ylabel="cached: the same plan again")
    charts.log_scale(axes.xaxis, charts.spell_seconds)
    charts.log_scale(axes.yaxis, charts.spell_seconds)
    ends = axes.get_xlim()
    axes.plot(ends, ends, color=charts.GREY, linestyle="--", linewidth=1, label="no gain")
    charts.add_legend(figure)
    return figure


def _colour_of(speedup: float) -> str:
    return charts.BLUE if speedup > TIE else charts.VERMILION if speedup < 1 / TIE else charts.GREY


def _rows_of_cases(sweep: Sweep) -> dict[str, list[Case]]:
    """A row for each precision, unless all fit in one."""
    rows = by_precision(sweep.cases)
    return {"": list(sweep.cases)} if len(rows) > 1 and len(sweep.cases) <= FEW_CASES else rows


def _case_panels(sweep: Sweep, title: str, count: int) -> tuple[Figure, list[Axes]]:
    figure, panels = charts.panels(title, count, columns=1, height=2.7, below=1.25)
    if sweep.peers and OURS in sweep.libraries:
        note = f"Over each band: {OURS} against the fastest peer in each case, as a geometric mean."
        panels[-1].annotate(note, (12, 5), xycoords="figure points", size=8.5, color=charts.GREY)
    return figure, panels


def _lay_out_cases(axes: Axes, cases: Sequence[Case]) -> list[Case]:
    """Puts the cases at x = 1, 2, ..., in a band for each family under its mean speed-up."""
    families = by_family(cases)
    ordered = [case for members in families.values() for case in members]
    left = 0.5
    for index, (family, members) in enumerate(families.items()):
        if index % 2:
            axes.axvspan(left, left + len(members), color="#F1F3F6", linewidth=0, zorder=0)
        room = int(185 * len(members) / len(ordered))  # Characters.
        if room >= 4:
            speedup = ratios(members, Case.speedup_over_fastest_peer)
            middle = left + len(members) / 2
            place: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "ha": "center"}
            name = charts.label(family, room) if len(families) > 1 else ""
            axes.text(middle, 1.09, name, size=9, **place)
            if speedup:
                share = f" in {speedup.count}" if speedup.count < len(members) else ""
                text, colour = f"{speedup.mean:.2f}×{share}", _colour_of(speedup.mean)
                axes.text(middle, 1.02, text, size=9, weight="bold", color=colour, **place)
        left += len(members)

    step = math.ceil(len(ordered) / MOST_CASE_LABELS)
    labels = _case_labels(ordered)[::step]
    slant: dict[str, Any] = {"rotation": 90, "fontsize": 7.5}
    if len(ordered) <= FEW_CASES:
        slant = {"rotation": 40, "fontsize": 9, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(range(1, len(ordered) + 1, step), labels, **slant)
    axes.set_xlim(0.5, left)
    return ordered


def _case_labels(cases: Sequence[Case]) -> list[str]:
    """Among many cases, only the shape and the type, wherever those tell them apart."""

    def short(case: Case) -> str:
        if len(cases) <= FEW_CASES:
            return case.descriptor
        return case.shape if case.type == "c2c" else f"{case.type} {case.shape}"

    alike = grouped(cases, short)
    return [
        charts.label(short(case) if len(alike[short(case)]) == 1 else case.descriptor, 19)
        for case in cases
    ]


def by_transform(cases: Iterable[Case]) -> list[list[Case]]:
    """Groups of cases that differ in K alone."""
    return list(grouped(cases, lambda case: (case.descriptor[:4], case.shape)).values())


def _kind(case: Case) -> str:
    if len(case.lengths) > 1:
        return "2D and 3D"
    if case.m > 1:
        return "1D, double-batched"
    return "1D complex" if case.type == "c2c" else "1D real"


def _against_size(
    sweep: Sweep, title: str, unit: str, measure: Measure, *, copy: bool
) -> Figure | None:
    timed = [c for c in sweep.cases if any(measure(c, library) for library in sweep.libraries)]
    largest = [max(group, key=lambda case: case.k) for group in by_transform(timed)]
    groups = {
        f"{kind}, {precision}": cases
        for kind, alike in grouped(largest, _kind).items()
        for precision, cases in by_precision(alike).items()
    }
    series = {name: cases for name, cases in groups.items() if len({c.points for c in cases}) > 1}
    if not (groups := series or groups):
        return None
    figure, panels = charts.panels(f"{title} against size", len(groups), columns=2, height=2.3)
    for axes, (name, cases) in zip(panels, groups.items(), strict=True):
        for library in sweep.libraries:
            plot_points(
                axes, ((c.points, measure(c, library)) for c in cases), **library_style(library)
            )
        if copy:
            rates = ((c.points, c.copy_bandwidth / 1e9) for c in cases if c.copy_bandwidth)
            plot_points(axes, rates, color=charts.GREY, marker="_", linestyle="--", label="copy")
        axes.set(title=name, ylabel=unit, ylim=(0, 1.08 * axes.dataLim.y1))
        size_axis(axes)
    charts.add_legend(figure)
    return figure


def _bound_constant(case: Case) -> int:
    """The c of the bound c u sqrt(log2 P)."""
    growth = math.sqrt(math.log2(max(case.points, 2)))
    return round(case.error_bound / (_UNIT_ROUNDOFF.get(case.precision, 1.0) * growth))
