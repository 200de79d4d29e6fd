"""Changes for the terminal and for programs, and the history as CSV."""

import json
from collections.abc import Sequence
from dataclasses import astuple, fields
from pathlib import Path

from fftrig import files
from fftrig.console import Cell, print_table
from fftrig.environment import Environment
from fftrig.history.changes import Change, State
from fftrig.history.store import History, Measurement
from fftrig.units import percent_change

JSON_VERSION = 1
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
            change.first_run.commit[:12],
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


def changes_json(changes: Sequence[Change]) -> str:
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
        }
        for change in changes
    ]
    return json.dumps({"format_version": JSON_VERSION, "changes": entries}, indent=1)


def export_csv(history: History, machine: str | None, path: Path | None) -> None:
    aspects = [field.name for field in fields(Environment)]
    described = {run.id: astuple(run.environment) for run in history.runs(machine)}
    files.write_csv(
        path,
        ("name", "machine", "commit", "date", *Measurement._fields, *aspects),
        (
            (name, run.machine, run.commit, run.date, *measurement, *described[run.id])
            for run, name, measurement in history.measurements(machine)
        ),
    )
