"""Keeps the results of any Google Benchmark program in one SQLite file, and finds its changes."""

import argparse
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from fftrig import console, gbench
from fftrig.errors import Exit, InputError
from fftrig.gate.policy import matches
from fftrig.history import outputs
from fftrig.history.changes import Change, State, analyse_all, by_benchmark, worst_first
from fftrig.history.site import write_site
from fftrig.history.store import History, default_machine, open_history, parse_date
from fftrig.joining import require_same_device
from fftrig.units import counted
from fftrig.verbs import gate_options, options

MOST_PLOTS = 100

Action = Callable[[argparse.Namespace], int]


def main(arguments: Sequence[str]) -> int:
    parser = options.parser_for("history", __doc__)
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def action(name: str, run: Action, *, judges: bool, machine: str) -> argparse.ArgumentParser:
        own = actions.add_parser(name, help=run.__doc__, description=run.__doc__)
        own.set_defaults(run=run)
        own.add_argument("--db", type=Path, required=True, metavar="FILE")
        if machine:
            own.add_argument("--machine", type=options.name, metavar="NAME", help=machine)
        if judges:
            gate_options.add_policy(own, "thresholds, in its [gate] table")
        return own

    add = action("add", _add, judges=False, machine="default: the host and the device's id")
    add.add_argument("results", type=Path, metavar="RESULTS", help="a file, or a folder of them")
    add.add_argument("--commit", type=options.name, metavar="ID", help="default: the results'")
    add.add_argument("--date", metavar="ISO8601", help="default: the results'")

    changes = action("changes", _changes, judges=True, machine="only this one")
    changes.add_argument("--all", action="store_true", help="show accepted changes too")
    changes.add_argument("--json", action="store_true", help="print JSON in place of the table")

    accept = action("accept", _accept, judges=True, machine="only on this one")
    accept.add_argument("--commit", type=options.name, required=True, metavar="ID")
    accept.add_argument("--name", default="*", metavar="PATTERN", help="only these benchmarks")
    accept.add_argument("--note", type=options.name, help="why, for the site")

    export = action("export", _export, judges=False, machine="only this one")
    export.add_argument("--out", type=Path, metavar="CSV", help="default: standard output")

    site = action("site", _site, judges=True, machine="")
    site.add_argument("--out", type=Path, required=True, metavar="DIR")

    plot = action("plot", _plot, judges=True, machine="only this one")
    plot.add_argument("--name", required=True, metavar="PATTERN", help="these benchmarks")
    plot.add_argument("--out", type=Path, required=True, metavar="DIR")
    options.add_plot_formats(plot)

    flags = parser.parse_args(arguments)
    return int(flags.run(flags))


def _add(flags: argparse.Namespace) -> int:
    """Stores one run. Adding it again changes nothing."""
    documents = gbench.read_documents(flags.results)
    for document in documents:
        gbench.require_finished(document)
        require_same_device(documents[0], document)
    results, context = gbench.collect(flags.results, documents), documents[0].context

    def given_or_recorded(key: str) -> str:
        if (value := getattr(flags, key) or gbench.text(context, key)) in ("", "unknown"):
            raise InputError(f"{flags.results} does not record its {key}; give --{key}")
        return str(value)

    commit, date = given_or_recorded("commit"), parse_date(given_or_recorded("date"))
    machine = flags.machine or default_machine(context)
    with open_history(flags.db, writing=True, create=True) as history:
        history.add(results, machine=machine, commit=commit, date=date)
    console.progress(
        f"Stored {counted(len(results.trials), 'benchmark')} of {commit} on {machine}."
    )
    return Exit.FINE


def _changes(flags: argparse.Namespace) -> int:
    """Lists steps and drifts, the worst first. Exits with 1 if one of them is an alert."""
    with open_history(flags.db) as history:
        changes = [c for c in _find(history, flags) if flags.all or c.state is not State.ACCEPTED]
        runs = history.runs(flags.machine)
    alerts = sum(change.state is State.ALERT for change in changes)
    if flags.json:
        print(outputs.changes_json(changes))
    else:
        outputs.print_changes(changes)
        machines = counted(len({run.machine for run in runs}), "machine")
        found = f"{counted(len(changes), 'change')}, {counted(alerts, 'alert')}"
        console.say(f"{found}, in {counted(len(runs), 'run')} on {machines}", "bold")
    return Exit.FOUND_FAULT if alerts else Exit.FINE


def _accept(flags: argparse.Namespace) -> int:
    """Marks the regressions at a commit as known, so that they stop alerting."""
    with open_history(flags.db, writing=True) as history:
        changes = [c for c in _find(history, flags) if c.ratio > 1 and matches(flags.name, c.name)]
        # An abbreviation counts only where no commit is spelt exactly so.
        is_exact = any(run.commit == flags.commit for run in history.runs())
        chosen = [
            change
            for change in changes
            if change.first_run.commit == flags.commit
            or (not is_exact and change.first_run.commit.startswith(flags.commit))
        ]
        if not chosen:
            raise InputError(
                f"no regression starts at {flags.commit}; see `fftrig history changes`"
            )
        for c in chosen:
            history.accept(c.name, c.metric, c.kind, c.first_run, c.last_run, flags.note or "")
    console.say(f"Accepted {counted(len(chosen), 'change')}.")
    return Exit.FINE


def _export(flags: argparse.Namespace) -> int:
    """Writes every measurement as CSV."""
    with open_history(flags.db) as history:
        if flags.out and flags.out.exists() and flags.out.samefile(flags.db):
            raise InputError(f"--out {flags.out} is the history itself")
        outputs.export_csv(history, flags.machine, flags.out)
    return Exit.FINE


def _site(flags: argparse.Namespace) -> int:
    """Writes static pages with a trend for each benchmark."""
    with open_history(flags.db) as history:
        index = write_site(history, gate_options.policy_from(flags), flags.out)
    console.say(f"Site: {index.absolute()}")
    return Exit.FINE


def _plot(flags: argparse.Namespace) -> int:
    """Draws the trends of some benchmarks as SVG, PNG and PDF files."""
    with open_history(flags.db) as history:
        trends = (each for each in history.trends(flags.machine) if matches(flags.name, each.name))
        analyses = analyse_all((t for t in trends if t.runs), gate_options.policy_from(flags))
        chosen = list(islice(by_benchmark(analyses), MOST_PLOTS + 1))
    if not chosen:
        raise InputError(f"--name '{flags.name}' matches no benchmark that has been measured")
    if len(chosen) > MOST_PLOTS:
        raise InputError(f"--name '{flags.name}' matches over {MOST_PLOTS}; the site has them all")

    from fftrig.history.plots import save_plot  # Slow to load, and only this action needs it.

    for own in chosen:
        console.say(str(save_plot(own, flags.out, flags.plot_formats)))
    return Exit.FINE


def _find(history: History, flags: argparse.Namespace) -> list[Change]:
    analyses = analyse_all(history.trends(flags.machine), gate_options.policy_from(flags))
    return worst_first(change for analysis in analyses for change in analysis.changes)
