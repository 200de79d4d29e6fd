"""Writes the files of a report into a folder.

The table and the terminal summary come first, since they cost nothing and drawing takes seconds.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from matplotlib.figure import Figure

from fftrig import charts, console, files, pages
from fftrig.authorship import PAGE, TABLE
from fftrig.environment import environment_of
from fftrig.race import OURS, adapter_of
from fftrig.report import hardware_plots, plots, speedups, table, terminal
from fftrig.report.hardware import Lineup
from fftrig.report.summary import TIE, summarise
from fftrig.report.verdict import verdict
from fftrig.sweep import Sweep

Subject = TypeVar("Subject")

_SWEEP_PLOTS = {
    "speed": plots.speed_by_case,
    "speedup": plots.speedup_by_case,
    "bandwidth": plots.bandwidth_by_size,
    "gflops": plots.gflops_by_size,
    "batch": plots.throughput_by_batch,
    "error": plots.error_by_size,
    "planning": plots.plan_times,
}
_LINEUP_PLOTS = {
    "mix": hardware_plots.mix_time,
    "heat": speedups.between_machines,
    "roofline": hardware_plots.roofline,
    "latency": hardware_plots.latency,
    "energy": hardware_plots.energy,
}


def publish_sweep(sweep: Sweep, folder: Path, formats: Sequence[str]) -> None:
    summary = summarise(sweep)
    table.write_sweep(sweep, folder / TABLE)
    terminal.print_summary(sweep, summary)
    write_page(
        folder,
        "report.html.j2",
        sweep=sweep,
        summary=summary,
        adapters={name: adapter_of(sweep.context, name) for name in sweep.libraries},
        environment=environment_of(sweep.context),
        charts=draw_plots(_SWEEP_PLOTS, sweep, folder, formats),
    )


def publish_lineup(lineup: Lineup, folder: Path, formats: Sequence[str]) -> None:
    sweeps = {machine.name: machine.sweep for machine in lineup.machines}
    table.write_machines(sweeps, folder / TABLE)
    terminal.print_lineup(lineup)
    write_page(
        folder,
        "hardware.html.j2",
        lineup=lineup,
        verdict=verdict(lineup),
        environment=environment_of(lineup.reference.sweep.context),
        charts=draw_plots(_LINEUP_PLOTS, lineup, folder, formats),
    )


def draw_plots(
    drawers: Mapping[str, Callable[[Subject], Figure | None]],
    subject: Subject,
    folder: Path,
    formats: Sequence[str],
) -> dict[str, charts.Chart | None]:
    drawn = {name: charts.render(partial(draw, subject), formats) for name, draw in drawers.items()}
    charts.save(drawn, folder / "plots")
    return drawn


def write_page(folder: Path, template: str, **values: object) -> None:
    path = folder / PAGE
    files.write_atomically(path, pages.render(template, ours=OURS, tie=TIE, **values))
    console.say()
    console.say(f"Report: {path.absolute()}")
