"""Changes for the terminal and for programs, and the history as CSV."""

import json
from collections.abc import Sequence
from dataclasses import astuple, fields
from pathlib import Path

from fftrig import files
from fftrig.console import Cell, print_table, say
from fftrig.environment import Environment
from fftrig.history.changes import Analysis, Change, State
from fftrig.history.morning import Breakage
from fftrig.history.records import Measurement
from fftrig.history.store import History
from fftrig.units import percent_change

JSON_VERSION = 1
MOST_LINES = 10
_STYLES = {State.ALERT: "bold red", State.ENVIRONMENT: "yellow", State.IMPROVED: "blue"}


def print_changes(changes: Sequence[Change]) -> None:
    def row(change: Change) -> list[Cell]:
        return [
            change.name,
            change.machine,
            (change.state, _STYLES.get(change.state, "")),
            change.metric.label,
            percent_change(change.ratio),
            change.kind,
            (change.culprit or change.first_run.commit)[:12],
            change.first_run.date[:10],
            f"{change.cause} ({change.detail})" if change.detail else change.cause,
        ]

    header = (
        "benchmark",
        "machine",
        "state",
        "metric",
        "change",
        "kind",
        "commit",
        "date",
        "cause",
    )
    if changes:
        print_table(header, map(row, changes), align="llllrllll")


def print_breakage(breakage: Breakage) -> None:
    commits = breakage.commits
    several = f"Caused by one of {len(commits)} commits" if commits[1:] else "First seen at"
    say("Caused by" if breakage.is_exact else several, "bold red")
    for commit in commits[:MOST_LINES]:
        words = (
            commit.hash[:12],
            commit.subject,
            commit.author and f"({commit.author})",
            commit.url,
        )
        say(f"  {' '.join(filter(None, words))}")
    for change in breakage.changes[:MOST_LINES]:
        size = f"{change.metric.label} {percent_change(change.ratio) if change.ratio else 'worse'}"
        say(f"  {change.name}: {'; '.join(filter(None, [size, change.detail]))}")
    if not breakage.is_exact:
        say(f"  To find it: {breakage.bisect}")
    say(f"  To accept it: {breakage.accept}")
    say()


def changes_json(changes: Sequence[Change], two_modes: Sequence[Analysis]) -> str:
    entries = [
        {
            "name": change.name,
            "commit": change.first_run.commit,
            "ratio": change.ratio,
            "metric": change.metric,
            "machine": change.machine,
            "date": change.first_run.date,
            "kind": change.kind,
            "cause": change.cause,
            "state": change.state,
            "detail": change.detail,
            "before": change.before,
            "after": change.after,
            "last_good_commit": change.last_good_run.commit,
            "last_commit": change.last_run.commit,
            "confirmed": change.is_confirmed,
            "culprit": change.culprit,
        }
        for change in changes
    ]
    modes = [
        {"name": a.trend.name, "machine": a.trend.machine, "metric": a.trend.metric}
        | dict(zip(("fast", "slow"), a.mode_levels, strict=True))
        for a in two_modes
    ]
    tree = {"format_version": JSON_VERSION, "changes": entries, "two_modes": modes}
    return json.dumps(tree, indent=1)


def two_modes_line(analysis: Analysis) -> str:
    trend = analysis.trend
    fast, slow = map(trend.metric.spell, analysis.mode_levels)
    return (
        f"{trend.name} has two modes on {trend.machine}: {fast} and {slow} of {trend.metric.label}"
    )


def export_csv(history: History, machine: str | None, path: Path | None) -> None:
    aspects = [field.name for field in fields(Environment)]
    stored = history.stored_runs()
    # A hosted runner's own name gives its runs alone, and not those of its whole pool.
    chosen = {
        run.id for run in [r for r in stored if r.machine == machine] or history.runs(machine)
    }
    runs = [(run, astuple(run.environment)) for run in stored if run.id in chosen]
    files.write_csv(
        path,
        ("name", "machine", "commit", "date", *Measurement._fields, *aspects),
        (
            (name, run.machine, run.commit, run.date, *found[run.id], *environment)
            for name in history.names()
            for found in [history.measurements(name)]
            for run, environment in runs
            if run.id in found
        ),
    )
