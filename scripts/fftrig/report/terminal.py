"""The verdict of a report, for the terminal."""

from fftrig.console import Cell, print_table, say
from fftrig.report.hardware import Lineup
from fftrig.report.summary import TIE, Ratios, Standing, Summary
from fftrig.sweep import OURS, Status, Sweep, quotient
from fftrig.units import MISSING, counted, duration, factor

MOST_FAULTS_SHOWN = 10


def print_summary(sweep: Sweep, summary: Summary) -> None:
    say(sweep.device, "bold")
    for library, totals in summary.libraries.items():
        others = [f", {n} {s}" for s, n in totals.statuses.items() if n and s is not Status.OK]
        verified = f"{totals.statuses[Status.OK]} of {len(sweep.cases)} verified"
        say(f"  {library} {sweep.libraries[library]}: {verified}{''.join(others)}")
    if summary.overall.verified:
        say()
        say(f"Speed of {OURS}: geometric mean (worst case)", "bold")
        _print_standings(sweep, summary)
    if summary.faults or summary.caveats:
        say()
    for case, result in summary.faults[:MOST_FAULTS_SHOWN]:
        style = "red" if result.library == OURS else "yellow"
        say(f"{result.status}: {result.library} {case.descriptor}: {result.reason}", style)
    if len(summary.faults) > MOST_FAULTS_SHOWN:
        say(f"The report lists {len(summary.faults) - MOST_FAULTS_SHOWN} more.")
    for caveat in summary.caveats:
        say(caveat, "yellow")


def print_lineup(lineup: Lineup) -> None:
    reference = lineup.reference
    say(f"{counted(len(reference.cases), 'transform')} with {lineup.library}", "bold")
    rows: list[list[Cell]] = [
        [
            machine.name,
            duration(machine.mix_s),
            factor(quotient(reference.mix_s, machine.mix_s)),
            _cell(machine.standing_against(reference)),
        ]
        for machine in lineup.machines
    ]
    print_table(["machine", "mix", "speed-up", "per case (worst)"], rows, align="lrrr")
    for caveat in lineup.caveats:
        say(caveat, "yellow")


def _print_standings(sweep: Sweep, summary: Summary) -> None:
    has_choice = len(sweep.peers) > 1
    rivals = [*sweep.peers, *(["fastest"] if has_choice else [])]

    def row(name: str, standing: Standing) -> list[Cell]:
        speedups = [*standing.peers.values(), *([standing.fastest_peer] if has_choice else [])]
        copy = standing.copy
        fraction = f"{copy.mean:.2f} ({copy.worst:.2f})" if copy else MISSING
        return [name, f"{standing.verified}/{standing.cases}", fraction, *map(_cell, speedups)]

    groups = [*summary.families.items()] if len(summary.families) > 1 else []
    print_table(
        ["family", "ok", "of a copy", *(f"vs {rival}" for rival in rivals)],
        [row(name, standing) for name, standing in [*groups, ("all", summary.overall)]],
        align="lrr" + "r" * len(rivals),
    )


def _cell(speedup: Ratios | None) -> Cell:
    if speedup is None:
        return MISSING
    style = "blue" if speedup.mean > TIE else "red" if speedup.mean < 1 / TIE else ""
    return f"{factor(speedup.mean)} ({speedup.worst:.2f})", style
