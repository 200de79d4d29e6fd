"""The study's plots. Each returns None if it has nothing to show."""

from matplotlib.figure import Figure

from fftrig import charts, units
from fftrig.plan_study.study import MODES, PARTS, Study
from fftrig.race import OURS

_PART_COLOURS = (
    charts.GREEN,
    charts.PURPLE,
    charts.VERMILION,
    charts.BLUE,
    charts.ORANGE,
    charts.SKY,
)
_KINDS = {"trivial": "trivial kernels", "fft": "FFT kernels"}
_INCHES_PER_CHARACTER = 0.095


def times_by_mode(study: Study) -> Figure | None:
    """A band for each mode, all on one scale."""
    rows = {m: [lib for lib in study.libraries if study.times(lib, m)] for m in study.modes}
    if not rows:
        return None
    lines = [line for mode, own in rows.items() for line in ((mode, ""), *((mode, n) for n in own))]
    left = 0.3 + _INCHES_PER_CHARACTER * max(8, *(len(charts.library_label(n)) for _, n in lines))
    title = f"Time to make a plan on {study.device}"
    figure, [axes] = charts.panels(
        title, 1, columns=1, height=0.27 * len(lines), left=left, notes=[study.mode_key]
    )
    box = axes.get_position()
    axes.set_position((box.x0, box.y0, 0.92 - box.x0, box.height))
    beside = axes.get_yaxis_transform()
    for row, (mode, library) in enumerate(lines):
        if not library:
            axes.axhspan(row - 0.5, row + 0.5, color="#F1F3F6", linewidth=0, zorder=2)
            axes.text(0.005, row, mode, transform=beside, va="center", weight="bold")
            continue
        times = list(study.times(library, mode).values())
        median = study.median_s(library, mode) or 0.0
        style = charts.library_style(library, study.libraries, study.baseline)
        axes.plot(times, [row] * len(times), linestyle="none", alpha=0.7, **style)
        axes.plot([median] * 2, [row - 0.35, row + 0.35], color=charts.INK, linewidth=2, zorder=5)
        axes.text(1.01, row, units.duration(median), transform=beside, va="center")
    names = {row: charts.library_label(name) for row, (_, name) in enumerate(lines) if name}
    axes.set_yticks(list(names), list(names.values()))
    axes.set(ylim=(len(lines) - 0.5, -0.5), xlabel="to the first result; bars mark the medians")
    charts.log_scale(axes.xaxis, charts.spell_seconds)
    return figure


def time_by_part(study: Study) -> Figure | None:
    modes = [mode for mode in MODES if study.times(OURS, mode)]
    if not modes or study.baseline != OURS:
        return None
    title = f"Where the time of {OURS} goes on {study.device}"
    figure, panels = charts.panels(
        title, len(modes), columns=2, height=1.7, below=0.3, notes=[study.mode_key]
    )
    for axes, mode in zip(panels, modes, strict=True):
        seconds = [study.part_s(mode, part) or 0.0 for part in PARTS]
        bars = axes.barh([part.replace("_", " ") for part in PARTS], seconds, color=_PART_COLOURS)
        axes.bar_label(bars, [units.duration(s or None) for s in seconds], padding=4)
        axes.set(xlim=(0, 1.25 * max(seconds) or 1), xticks=[])
        axes.set_title(f"{mode}: {units.duration(study.median_s(OURS, mode))}")
        axes.tick_params(axis="y", labelsize=9)
        axes.invert_yaxis()
        axes.grid(visible=False)
    return figure


def time_by_programs(study: Study) -> Figure | None:
    if not study.programs:
        return None
    title = f"Compiling {study.programs[0].kernels} kernels on {study.device}"
    figure, [total, costs] = charts.panels(title, 2, columns=2)
    for index, programs in enumerate(study.programs):
        style = charts.series_style(index)
        name = charts.label(_KINDS.get(programs.kind, programs.kind), 20)
        total.plot(list(programs.seconds), list(programs.seconds.values()), label=name, **style)
        fitted = [programs.per_program_s, programs.per_kernel_s]
        bars = costs.bar([0.4 * index, 1 + 0.4 * index], fitted, 0.36, color=style["color"])
        costs.bar_label(bars, [units.duration(s if s > 0 else None) for s in fitted], padding=2)
    total.set(title="In all", xlabel="programs", ylim=(0, None))
    charts.log_scale(total.xaxis, charts.spell_count, base=2)
    middle = 0.2 * (len(study.programs) - 1)
    costs.set_xticks([middle, 1 + middle], ["each program", "each kernel"])
    costs.set(title="By a straight-line fit", ymargin=0.12)
    for axes in (total, costs):
        axes.yaxis.set_major_formatter(lambda value, _: charts.spell_seconds(value))
    charts.add_legend(figure)
    return figure
