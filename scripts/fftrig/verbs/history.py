"""Keeps benchmark results in one SQLite file, and finds their changes."""

import argparse
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from fftrig import authorship, console, files, race
from fftrig.errors import Exit, InputError
from fftrig.gate.policy import Policy, matches
from fftrig.history import outputs
from fftrig.history.accepting import accept
from fftrig.history.changes import (
    Analysis,
    Change,
    State,
    all_changes,
    analyse_all,
    by_benchmark,
    worst_first,
)
from fftrig.history.site import write_site
from fftrig.history.store import History, open_history
from fftrig.history.trends import trends
from fftrig.history.warnings import warnings_about
from fftrig.pipeline import commit_graph, git, remote_history
from fftrig.pipeline.nightly_folder import NightlyFolder
from fftrig.pipeline.project import DEFAULT_FILE, read_repository, read_schedule
from fftrig.toml_table import read_settings
from fftrig.units import counted, percent_change
from fftrig.verbs import gate_options, history_add, options

MOST_PLOTS = 100

Action = Callable[[argparse.Namespace], int]


def main(arguments: Sequence[str]) -> int:
    parser = options.parser_for("history", __doc__)
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    config_help = f"the settings (default: {DEFAULT_FILE}, unless --db is given)"

    def action(name: str, run: Action, *, judges: bool, machine: str) -> argparse.ArgumentParser:
        own = actions.add_parser(name, help=run.__doc__, description=run.__doc__)
        own.set_defaults(run=run, db=None)
        if run not in (_pull, _push):
            own.add_argument("--db", type=Path, metavar="FILE", help="default: the nightly job's")
        if machine:
            own.add_argument("--machine", type=options.name, metavar="NAME", help=machine)
        if judges:
            gate_options.add_policy(own, config_help)
        else:
            own.add_argument("--config", type=Path, metavar="TOML", help=config_help)
        return own

    machine_help = "default: the host and the device's id"
    history_add.add_arguments(action("add", history_add.add, judges=False, machine=machine_help))

    changes = action("changes", _changes, judges=True, machine="only this one")
    changes.add_argument("--all", action="store_true", help="show accepted changes too")
    changes.add_argument("--json", action="store_true", help="print JSON in place of the table")

    accept = action("accept", _accept, judges=True, machine="only on this one")
    accept.add_argument(
        "--commit", type=options.name, required=True, metavar="ID", help="any of the range"
    )
    accept.add_argument("--name", default="*", metavar="PATTERN", help="only these benchmarks")
    history_add.add_repository(accept)
    accept.add_argument("--note", type=options.name, help="why, for the site")

    export = action("export", _export, judges=False, machine="only this one")
    export.add_argument("--out", type=Path, metavar="CSV", help="default: standard output")

    site = action("site", _site, judges=True, machine="")
    site.add_argument("--out", type=Path, metavar="DIR", help="default: site, beside the history")

    plot = action("plot", _plot, judges=True, machine="only this one")
    plot.add_argument("--name", required=True, metavar="PATTERN", help="these benchmarks")
    plot.add_argument("--out", type=Path, required=True, metavar="DIR")
    options.add_plot_formats(plot)

    action("pull", _pull, judges=False, machine="")
    action("push", _push, judges=False, machine="")

    flags = parser.parse_args(arguments)
    if not flags.db:
        flags.config = flags.config or _nearest_settings()
        flags.db = NightlyFolder(read_schedule(read_settings(flags.config)).folder).database
    return int(flags.run(flags))


def _nearest_settings() -> Path:
    """In this folder or one above it, up to the top of the checkout."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / DEFAULT_FILE).exists():
            return folder / DEFAULT_FILE
        if (folder / ".git").exists():
            break
    raise InputError(f"there is no {DEFAULT_FILE} here to name the history; give --db FILE")


def _policy(flags: argparse.Namespace, history: History) -> Policy:
    policy = gate_options.policy_from(flags)
    race.require_benchmarks_of(policy.baseline, history.names(), history.path)
    return policy


def _changes(flags: argparse.Namespace) -> int:
    """Lists steps and drifts, the worst first. Exits with 1 if one of them is an alert."""
    changes: list[Change] = []
    two_modes: list[Analysis] = []
    with open_history(flags.db) as history:
        for each in analyse_all(trends(history, flags.machine), _policy(flags, history)):
            changes += (c for c in each.changes if flags.all or c.state is not State.ACCEPTED)
            two_modes += [each] if each.modes else []
        runs = history.runs(flags.machine)
    changes = worst_first(changes)
    alerts = sum(change.state is State.ALERT for change in changes)
    for warning in warnings_about(runs):
        console.progress(f"warning: {warning}")
    if flags.json:
        print(outputs.changes_json(changes, two_modes))
    else:
        outputs.print_changes(changes)
        for analysis in two_modes:
            console.say(outputs.two_modes_line(analysis))
        machines = counted(len({run.machine for run in runs}), "machine")
        found = f"{counted(len(changes), 'change')}, {counted(alerts, 'alert')}"
        console.say(f"{found}, in {counted(len(runs), 'run')} on {machines}", "bold")
    return Exit.FOUND_FAULT if alerts else Exit.FINE


def _accept(flags: argparse.Namespace) -> int:
    """Marks the regressions at a commit as known, so that they stop alerting."""
    with open_history(flags.db, writing=True) as history:
        night = history.last_night()
        if night and not flags.config and not night.is_hosted and Path(night.settings).exists():
            flags.config = Path(night.settings)  # The job's thresholds found what its site shows.
        repository, url = history_add.repository_of(flags)
        if repository:
            commit_graph.link(history, repository, url)
        chosen = (each for each in trends(history, flags.machine) if matches(flags.name, each.name))
        changes = all_changes(chosen, _policy(flags, history))
        accepted = accept(history, changes, flags.commit, flags.note or "")
    for change in accepted:
        console.say(f"  {change.name}: {change.metric.label} {percent_change(change.ratio)}")
    console.say(f"Accepted {counted(len(accepted), 'change')}.")

    site = NightlyFolder(flags.db.parent).site
    if night and authorship.is_ours(site / "index.html"):
        flags.out = site
        _site(flags)
    return Exit.FINE


def _export(flags: argparse.Namespace) -> int:
    """Writes every measurement as CSV."""
    files.require_distinct([flags.out], [flags.db, flags.config])
    with open_history(flags.db) as history:
        outputs.export_csv(history, flags.machine, flags.out)
    return Exit.FINE


def _site(flags: argparse.Namespace) -> int:
    """Writes static pages with a trend for each benchmark."""
    folder = flags.out or NightlyFolder(flags.db.parent).site
    authorship.require_replaceable(folder, ["index.html"])
    settings = str(flags.config.absolute()) if flags.config else ""
    with open_history(flags.db) as history:
        write_site(history, _policy(flags, history), folder, settings=settings)
    console.say(f"Site: {folder.absolute() / 'index.html'}")
    return Exit.FINE


def _plot(flags: argparse.Namespace) -> int:
    """Draws the trends of some benchmarks as SVG, PNG and PDF files."""
    with open_history(flags.db) as history:
        own = (t for t in trends(history, flags.machine) if t.runs and matches(flags.name, t.name))
        analyses = analyse_all(own, _policy(flags, history))
        chosen = list(islice(by_benchmark(analyses), MOST_PLOTS + 1))
    if not chosen:
        raise InputError(f"--name '{flags.name}' matches no benchmark that has been measured")
    if len(chosen) > MOST_PLOTS:
        raise InputError(f"--name '{flags.name}' matches over {MOST_PLOTS}; the site has them all")

    from fftrig.history.plots import save_plot  # Slow to load, and only this action needs it.

    for metrics in chosen:
        console.say(str(save_plot(metrics, flags.out, flags.plot_formats)))
    return Exit.FINE


def _pull(flags: argparse.Namespace) -> int:
    """Fetches the nightly job's history from the repository's remote."""
    if remote_history.pull(_clone(flags), NightlyFolder(flags.db.parent)):
        console.say(f"History: {flags.db}")
    else:
        console.say(f"{remote_history.REMOTE} has no history yet.")
    return Exit.FINE


def _push(flags: argparse.Namespace) -> int:
    """Keeps the nightly job's history in the repository's remote, for runners that keep nothing."""
    remote_history.push(_clone(flags), NightlyFolder(flags.db.parent))
    console.say(f"Pushed the history to {remote_history.REMOTE}, as {remote_history.REF}.")
    return Exit.FINE


def _clone(flags: argparse.Namespace) -> Path:
    settings = read_settings(flags.config)
    if not isinstance(repository := read_repository(settings), Path):
        raise settings.table("project").error("repository", "must be a clone's folder, for this")
    return git.open_repository(repository, flags.db.parent)
