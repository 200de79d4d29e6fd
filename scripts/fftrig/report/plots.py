"""The plots of one sweep. Each function returns None if the sweep has nothing for it."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fftrig import charts, units
from fftrig.grouping import grouped
from fftrig.report import bars, labels, outliers
from fftrig.report.groups import by_family, by_precision, by_transform
from fftrig.report.ratio_scale import RatioScale, colour_of
from fftrig.report.scatter import SIZE_KEY, Measure, plot_points, size_axis
from fftrig.report.summary import ratios, without_loops
from fftrig.sweep import Case, Sweep
from fftrig.units import counted

_SCATTER_NOTES = (f"{SIZE_KEY} {outliers.KEY}",)
LABEL_CHARACTERS = 19
FEW_CASES = 30
NEAR_THE_COPY = 0.5  # Lower marks would crowd at the foot of a scale that reaches the copy.
MOST_CASE_LABELS = 90
MOST_BATCH_PANELS = 9
_UNIT_ROUNDOFF = {"single": 2.0**-24, "double": 2.0**-53}


def speed_by_case(sweep: Sweep) -> Figure | None:
    fraction = _fair(Case.copy_fraction)
    if not any(fraction(case, library) for case in sweep.cases for library in case.results):
        return None
    unit = "fraction of the copy bandwidth"
    if len(sweep.cases) <= bars.MOST_CASES:
        return _bars(sweep, "Speed", unit, fraction, "{:.2f}".format)
    groups = _rows_of_cases(sweep)
    figure, panels = _case_panels(sweep, "Speed", groups)
    for axes, (precision, cases) in zip(panels, groups.items(), strict=True):
        placed = list(enumerate(_lay_out_cases(axes, cases), 1))
        for library in sweep.libraries:
            points = ((x, fraction(case, library)) for x, case in placed)
            plot_points(axes, points, **_style(sweep, library))
        outliers.pin(axes, "{:.1f}".format)
        highest = axes.dataLim.y1
        ours = {x: own for x, case in placed if (own := fraction(case, sweep.baseline))}
        colour = _style(sweep, sweep.baseline)["color"]
        axes.vlines(list(ours), 0, list(ours.values()), color=colour, alpha=0.16, linewidth=5)
        if not 0 < highest < NEAR_THE_COPY:
            axes.axhline(1, color=charts.GREY, linestyle="--", linewidth=1, label="device copy")
            highest = max(highest, 1.0)
        axes.set(ylim=(0, 1.08 * highest), ylabel=f"{precision}\n{unit}")
    charts.add_legend(figure)
    return figure


def speedup_by_case(sweep: Sweep) -> Figure | None:
    if not any(case.speedup_over_fastest_peer() for case in sweep.cases):
        return None
    groups = _rows_of_cases(sweep)
    peers = ", ".join(sweep.peers)
    rivals = peers if len(peers) <= 30 else counted(len(sweep.peers), "peer")
    title = f"{charts.library_label(sweep.baseline)} against the fastest of {rivals}"
    figure, panels = _case_panels(sweep, title, groups)
    for axes, (precision, cases) in zip(panels, groups.items(), strict=True):
        speedups = map(Case.speedup_over_fastest_peer, _lay_out_cases(axes, cases))
        known = {x: speedup for x, speedup in enumerate(speedups, 1) if speedup}
        scale = RatioScale.fitting(known.values())
        drawn = axes.bar(
            list(known),
            [scale.length(speedup) for speedup in known.values()],
            color=[colour_of(speedup) for speedup in known.values()],
            width=0.7,
        )
        is_roomy = len(cases) <= FEW_CASES
        texts = [scale.spell(s, "▲▼") if is_roomy or scale.cuts(s) else "" for s in known.values()]
        axes.bar_label(drawn, texts, padding=2, size=8)
        axes.axhline(0, color=charts.INK, linewidth=0.8)
        axes.set_yticks(*scale.ticks())
        axes.set(ylim=scale.limits(0.2), ylabel=f"{precision}\nspeed-up")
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
    title = _title(sweep, "Throughput against batch count")
    notes = [labels.descriptor_key([cases[0] for cases in shown]), labels.COUNT_KEY]
    if len(shown) < len(series):
        notes.append(f"These are {len(shown)} of {len(series)} transforms.")
    figure, panels = charts.panels(title, len(shown), columns=3, height=2.4, notes=notes)
    for axes, cases in zip(panels, shown, strict=True):
        for library in sweep.libraries:
            fair = without_loops(cases, library)
            points = ((c.batch, c.batch / s) for c in fair if (s := c.seconds(library)))
            plot_points(axes, points, linestyle="-", **_style(sweep, library))
        name = charts.label(cases[0].transform, 30)
        axes.set(title=name, xlabel="transforms in the batch", ylabel="transforms per second")
        charts.log_scale(axes.xaxis, charts.spell_count, base=4)
        charts.log_scale(axes.yaxis, lambda rate: charts.spell_with_prefix(rate, ""))
    charts.add_legend(figure)
    return figure


def error_by_size(sweep: Sweep) -> Figure | None:
    groups = by_precision(c for c in sweep.cases if any(r.rel_l2_error for r in c.results.values()))
    if not groups:
        return None
    title = _title(sweep, "Error against FFTW")
    figure, panels = charts.panels(title, len(groups), columns=2, height=3.4, notes=_SCATTER_NOTES)
    for axes, (precision, cases) in zip(panels, groups.items(), strict=True):
        for library in sweep.libraries:
            results = ((c, c.results[library]) for c in cases if library in c.results)
            plot_points(
                axes, ((c.points, r.rel_l2_error) for c, r in results), **_style(sweep, library)
            )
        others = ((case.points, case.error_bound) for case in cases if not case.is_plain)
        plot_points(axes, others, color=charts.INK, marker="_", label="bound of other kinds")
        plain = (case for case in cases if case.is_plain)
        for constant, alike in grouped(plain, _bound_constant).items():
            is_smooth = constant <= 2
            plot_points(
                axes,
                {(case.points, case.error_bound) for case in alike},
                color=charts.INK,
                marker="_",
                linestyle="-" if is_smooth else ":",
                label="bound" if is_smooth else "bound, factors over 13",
            )
        outliers.pin(axes, "{:.0e}".format, gap=30)
        axes.set(title=precision, ylabel="relative L2 error")
        size_axis(axes)
        charts.log_scale(axes.yaxis, "{:.0e}".format)
    charts.add_legend(figure)
    return figure


def plan_times(sweep: Sweep) -> Figure | None:
    results = [result for case in sweep.cases for result in case.results.values()]
    if not any(result.plan_cold_s and result.plan_cached_s for result in results):
        return None
    figure, [axes] = charts.panels(_title(sweep, "Time to make a plan"), 1, columns=1, height=3.6)
    for library in sweep.libraries:
        own = (result for result in results if result.library == library)
        plot_points(axes, ((r.plan_cold_s, r.plan_cached_s) for r in own), **_style(sweep, library))
    axes.set(xlabel="cold: in a new process, with no caches", ylabel="cached: the same plan again")
    charts.log_scale(axes.xaxis, charts.spell_seconds)
    charts.log_scale(axes.yaxis, charts.spell_seconds)
    ends = axes.get_xlim()
    axes.plot(ends, ends, color=charts.GREY, linestyle="--", linewidth=1, label="no gain")
    charts.add_legend(figure)
    return figure


def _style(sweep: Sweep, library: str) -> dict[str, Any]:
    return charts.library_style(library, sweep.libraries, sweep.baseline)


def _title(sweep: Sweep, subject: str) -> str:
    return f"{subject} on {sweep.name}"


def _fair(measure: Measure) -> Measure:
    return lambda case, library: None if case.is_looped(library) else measure(case, library)


def _bars(
    sweep: Sweep, subject: str, unit: str, measure: Measure, spell: Callable[[float], str]
) -> Figure:
    styles = {library: _style(sweep, library) for library in sweep.libraries}
    series = [
        bars.Series(style["label"], style["color"], [measure(c, library) for c in sweep.cases])
        for library, style in styles.items()
    ]
    return bars.by_case(_title(sweep, subject), sweep.cases, series, spell, unit=unit)


def _rows_of_cases(sweep: Sweep) -> dict[str, list[Case]]:
    """A row for each precision, unless all fit in one."""
    rows = by_precision(sweep.cases)
    return {"": list(sweep.cases)} if len(rows) > 1 and len(sweep.cases) <= FEW_CASES else rows


def _case_panels(
    sweep: Sweep, subject: str, rows: Mapping[str, Sequence[Case]]
) -> tuple[Figure, list[Axes]]:
    notes = [labels.descriptor_key(sweep.cases)]
    if any(len(cases) > FEW_CASES for cases in rows.values()):
        notes.append(labels.short_key(sweep.cases))
    if sweep.peers:
        name = charts.library_label(sweep.baseline)
        notes.append(
            f"Over each band: {name} against the fastest peer in each case, as a geometric mean. "
            f"Above 1× {name} is faster."
        )
    notes[-1] += f" {outliers.KEY}"
    title = _title(sweep, subject)
    below = 1.25 if all(case.is_plain for case in sweep.cases) else 1.5  # For longer labels.
    return charts.panels(title, len(rows), columns=1, height=2.7, below=below, notes=notes)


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
                text, colour = f"{speedup.mean:.2f}×{share}", colour_of(speedup.mean)
                axes.text(middle, 1.02, text, size=9, weight="bold", color=colour, **place)
        left += len(members)

    step = math.ceil(len(ordered) / MOST_CASE_LABELS)
    names = labels.short_labels(ordered)
    slant: dict[str, Any] = {"rotation": 90, "fontsize": 7.5}
    if len(ordered) <= FEW_CASES:
        slant = {"rotation": 40, "fontsize": 9, "ha": "right", "rotation_mode": "anchor"}
        names = [_slanted_label(case, place) for place, case in enumerate(ordered)]
    else:
        names = [charts.label(name, LABEL_CHARACTERS) for name in names]
    axes.set_xticks(range(1, len(ordered) + 1, step), names[::step], **slant)
    axes.set_xlim(0.5, left)
    return ordered


def _slanted_label(case: Case, place: int) -> str:
    """Long descriptors differ at their ends, so they are cut in the middle."""
    # The first ones run into the left margin, and the rest into the one below.
    room = min(LABEL_CHARACTERS + 4 * place, 22 if case.is_plain else 27)
    text = case.descriptor
    if len(text) > room:
        text = f"{text[: room // 2]}…{text[-((room - 1) // 2) :]}"
    return charts.label(text, room)


def _kind(case: Case) -> str:
    if not case.is_plain:
        return charts.label(case.family, 20) or "other kinds"
    if len(case.lengths) > 1:
        return "2D and 3D"
    if case.m > 1:
        return "1D, double-batched"
    return "1D complex" if case.type == "c2c" else "1D real"


def _against_size(
    sweep: Sweep, title: str, unit: str, measure: Measure, *, copy: bool
) -> Figure | None:
    shown = _fair(measure)
    timed = [c for c in sweep.cases if any(shown(c, library) for library in sweep.libraries)]
    if timed and len(sweep.cases) <= bars.MOST_CASES:
        return _bars(sweep, title, unit, shown, units.figure)
    largest = [max(group, key=lambda case: case.k) for group in by_transform(timed)]
    groups = {
        f"{kind}, {precision}": cases
        for kind, alike in grouped(largest, _kind).items()
        for precision, cases in by_precision(alike).items()
    }
    series = {name: cases for name, cases in groups.items() if len({c.points for c in cases}) > 1}
    if not (groups := series or groups):
        return None
    title = _title(sweep, f"{title} against size")
    figure, panels = charts.panels(title, len(groups), columns=2, height=2.3, notes=_SCATTER_NOTES)
    for axes, (name, cases) in zip(panels, groups.items(), strict=True):
        for library in sweep.libraries:
            points = ((c.points, shown(c, library)) for c in cases)
            plot_points(axes, points, **_style(sweep, library))
        if copy:
            rates = ((c.points, c.copy_bandwidth / 1e9) for c in cases if c.copy_bandwidth)
            plot_points(axes, rates, color=charts.GREY, marker="_", markersize=9, label="copy")
        outliers.pin(axes, units.figure, gap=5)
        axes.set(title=name, ylabel=unit, ylim=(0, 1.08 * axes.dataLim.y1))
        size_axis(axes)
    charts.add_legend(figure)
    return figure


def _bound_constant(case: Case) -> int:
    """The c of the bound c u sqrt(log2 P)."""
    growth = math.sqrt(math.log2(max(case.points, 2)))
    return round(case.error_bound / (_UNIT_ROUNDOFF.get(case.precision, 1.0) * growth))
