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
_MODE_KEY = (
    "jit: compiled in a new process. memory: the same plan again, from a cache in memory. "
    "disk: from a cache on disk. aot: from a bundle compiled ahead of time."
)


def spell_mode(library: str, mode: str) -> str:
    if library == OURS:
        return mode
    return {"jit": "first plan", "memory": "again", "disk": "with wisdom"}.get(mode, mode)


def times_by_mode(study: Study) -> Figure | None:
    rows = [(lib, mode) for lib in study.libraries for mode in MODES if study.times(lib, mode)]
    if not rows:
        return None
    title = f"Time to make a plan on {study.device}"
    figure, [axes] = charts.panels(title, 1, columns=1, height=0.4 * len(rows), notes=[_MODE_KEY])
    box = axes.get_position()
    axes.set_position((0.16, box.y0, 0.75, box.height))
    for row, (library, mode) in enumerate(rows):
        times = list(study.times(library, mode).values())
        median = study.median_s(library, mode) or 0.0
        style = charts.library_style(library)
        axes.plot(times, [row] * len(times), linestyle="none", alpha=0.6, **style)
        axes.plot([median] * 2, [row - 0.35, row + 0.35], color=charts.INK, linewidth=2, zorder=5)
        axes.text(
            1.01, row, units.duration(median), transform=axes.get_yaxis_transform(), va="center"
        )
    names = [charts.label(f"{lib}, {spell_mode(lib, mode)}", 22) for lib, mode in rows]
    axes.set_yticks(range(len(rows)), names)
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel="to the first result; bars mark the medians")
    charts.log_scale(axes.xaxis, charts.spell_seconds)
    return figure


def time_by_part(study: Study) -> Figure | None:
    modes = [mode for mode in MODES if study.times(OURS, mode)]
    if not modes:
        return None
    title = f"Where the time goes on {study.device}"
    figure, panels = charts.panels(
        title, len(modes), columns=2, height=1.7, below=0.3, notes=[_MODE_KEY]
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
