"""The verdict of a report, for the terminal."""

from fftrig.console import Cell, abridged, print_table, say
from fftrig.environment import environment_of
from fftrig.report.hardware import Lineup
from fftrig.report.summary import TIE, Ratios, Standing, Summary
from fftrig.report.verdict import verdict
from fftrig.sweep import Status, Sweep, quotient
from fftrig.units import MISSING, counted, duration, factor, figure

MOST_FAULTS_SHOWN = 10
MOST_PEER_COLUMNS = 3  # More would not fit a terminal, and get a row each.
MOST_VERSION_CHARACTERS = 60


def print_summary(sweep: Sweep, summary: Summary) -> None:
    say(sweep.name, "bold")
    _print_method(sweep)
    for library, totals in summary.libraries.items():
        others = [f", {n} {s}" for s, n in totals.statuses.items() if n and s is not Status.OK]
        verified = f"{totals.verified} of {len(sweep.cases)} verified"
        if totals.beyond_bound:
            verified += f", {totals.beyond_bound}"
        version = abridged(sweep.libraries[library], MOST_VERSION_CHARACTERS)
        say(f"  {f'{library} {version}'.strip()}: {verified}{''.join(others)}")
    if summary.overall.timed:
        say()
        say(f"Speed of {sweep.baseline}: geometric mean (worst case)", "bold")
        _print_standings(sweep, summary)
        _print_losses(sweep, summary)
    if summary.gflops_per_price:
        say(f"Work for the money: {figure(summary.gflops_per_price)} GFLOP/s per unit of price.")
    if summary.faults or summary.caveats:
        say()
    for case, result in summary.faults[:MOST_FAULTS_SHOWN]:
        style = "red" if result.library == sweep.baseline else "yellow"
        say(
            f"{result.status}: {result.library} {case.descriptor}: {abridged(result.reason)}", style
        )
    if len(summary.faults) > MOST_FAULTS_SHOWN:
        say(f"The report lists {len(summary.faults) - MOST_FAULTS_SHOWN} more.")
    for caveat in summary.caveats:
        say(caveat, "yellow")


def print_lineup(lineup: Lineup) -> None:
    reference = lineup.reference
    for index, sentence in enumerate(verdict(lineup)):
        say(sentence, "" if index else "bold")
    say()
    say(f"{counted(len(reference.cases), 'transform')} with {lineup.library}", "bold")
    _print_method(reference.sweep)
    rows: list[dict[str, Cell]] = [
        {
            "machine": machine.name,
            "mix": duration(machine.mix_s),
            "speed-up": factor(quotient(reference.mix_s, machine.mix_s)),
            "per case (worst)": _cell(machine.standing_against(reference)),
            "best library": f"{machine.best_library} {duration(machine.best_library_s)}",
            "for the money": factor(quotient(reference.mix_cost, machine.mix_cost)),
            "per joule": factor(quotient(reference.mix_j, machine.mix_j)),
        }
        for machine in lineup.machines
    ]
    known = [title for title in rows[0] if any(row[title] != MISSING for row in rows)]
    cells = ([row[title] for title in known] for row in rows)
    print_table(known, cells, align="l".ljust(len(known), "r"))
    for caveat in lineup.caveats:
        say(caveat, "yellow")


def _print_method(sweep: Sweep) -> None:
    if (environment := environment_of(sweep.context)).method:
        say(f"  {environment.method_meaning}")


def _print_standings(sweep: Sweep, summary: Summary) -> None:
    has_choice = len(sweep.peers) > 1
    peers = sweep.peers if len(sweep.peers) <= MOST_PEER_COLUMNS else []
    rivals = [*peers, *(["fastest"] if has_choice else [])]

    def row(name: str, standing: Standing) -> list[Cell]:
        speedups = [standing.peers[peer] for peer in peers]
        speedups += [standing.fastest_peer] if has_choice else []
        copy = standing.copy
        fraction = f"{copy.mean:.2f} ({copy.worst:.2f})" if copy else MISSING
        return [name, f"{standing.verified}/{standing.cases}", fraction, *map(_cell, speedups)]

    groups = [*summary.families.items()] if len(summary.families) > 1 else []
    print_table(
        ["family", "verified", "of a copy", *(f"vs {rival}" for rival in rivals)],
        [row(name, standing) for name, standing in [*groups, ("all", summary.overall)]],
        align="lrr" + "r" * len(rivals),
    )


def _print_losses(sweep: Sweep, summary: Summary) -> None:
    rivals = dict(summary.overall.peers)
    if len(rivals) > 1:
        rivals["the fastest peer"] = summary.overall.fastest_peer
    losses = [f"{own.losses} of {own.count} to {rival}" for rival, own in rivals.items() if own]
    if len(sweep.peers) > MOST_PEER_COLUMNS:
        say()
        rows: list[list[Cell]] = [
            [rival, _cell(own), f"{own.losses} of {own.count}" if own else MISSING]
            for rival, own in rivals.items()
        ]
        print_table(["against", "all families", f"lost by over {TIE - 1:.0%}"], rows, align="lrr")
    elif losses:
        say(f"Cases that {sweep.baseline} loses by over {TIE - 1:.0%}: {', '.join(losses)}.")
    if summary.host_loops:
        say(summary.host_loops)


def _cell(speedup: Ratios | None) -> Cell:
    if speedup is None:
        return MISSING
    style = "blue" if speedup.mean > TIE else "red" if speedup.mean < 1 / TIE else ""
    return f"{factor(speedup.mean)} ({speedup.worst:.2f})", style
