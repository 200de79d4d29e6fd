"""The history: one SQLite file with the measurements of each benchmark in each run."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from typing import Any

from fftrig import gbench, race
from fftrig.environment import Environment, environment_of, require_one_method
from fftrig.errors import InputError
from fftrig.gate import metrics
from fftrig.gate.rule import level
from fftrig.gbench import Results, Trial
from fftrig.history import machines, schema
from fftrig.history.ancestry import Ancestry, Commit
from fftrig.history.records import (
    Acceptance,
    Kind,
    Measurement,
    Night,
    Outcome,
    Regression,
    Run,
    Standing,
    metric_named,
)

LOCK_WAIT_S = 60

_RUNS = "runs LEFT JOIN launches ON run = id"
_LAUNCH = f"coalesce(launch, '{Environment.launch}')"


def parse_date(spelled: str) -> str:
    """A date without a zone is taken as UTC."""
    try:
        moment = datetime.fromisoformat(spelled.strip())
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).isoformat()
    except (ValueError, OverflowError):
        raise InputError(f"'{spelled}' is not an ISO 8601 date, like 2026-01-31T02:00Z") from None


@contextmanager
def open_history(path: Path, *, writing: bool = False, create: bool = False) -> Iterator["History"]:
    """The block is one transaction: after an error or a kill, the file is as it was."""
    if create:
        path.parent.mkdir(parents=True, exist_ok=True)
    elif not path.exists():
        raise InputError(f"{path}: no such history; `fftrig history add` starts one")
    try:
        with closing(sqlite3.connect(path, timeout=LOCK_WAIT_S, isolation_level=None)) as database:
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            schema.prepare(database, path, writing=writing, create=create)
            yield History(database, path)
            database.execute("COMMIT")
    except sqlite3.Error as error:
        raise InputError(f"{path}: {error}") from None


class History:
    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self.path = path
        self._execute, self._execute_many = database.execute, database.executemany

    def add(
        self, results: Results, *, machine: str, commit: str, date: str, baseline: str = ""
    ) -> int:
        """Returns the run's id. A run with the same machine, commit and date is replaced."""
        execute, key = self._execute, (machine, commit, date)
        methods = execute(
            f"SELECT DISTINCT residency, {_LAUNCH} FROM {_RUNS} WHERE machine = ?", (machine,)
        )
        stored = [Environment(residency=residency, launch=how) for residency, how in methods]
        where = f"{results.source} and the history of '{machine}'"
        require_one_method(results.contexts, where, stored)

        find = "SELECT id FROM runs WHERE (machine, commit_id, date) = (?, ?, ?)"
        place = environment_of(results.contexts[0])
        execute(
            f"REPLACE INTO runs VALUES (({find}), ?, ?, ?, ?, ?, ?, ?, ?)",
            (*key, *key, place.host, place.device, place.driver, place.build, place.residency),
        )
        (run,) = execute(find, key).fetchone()
        execute("REPLACE INTO launches VALUES (?, ?)", (run, place.launch))
        execute("DELETE FROM baselines WHERE run = ?", (run,))
        if baseline := baseline or race.gated_library(*results.contexts):
            execute("INSERT INTO baselines VALUES (?, ?)", (run, baseline))
        execute(
            "DELETE FROM measurements WHERE benchmark IN (SELECT id FROM benchmarks) AND run = ?",
            (run,),
        )
        measured = [
            (run, *measurement, name)
            for name, trials in results.trials.items()
            if (measurement := _measurement(trials))
        ]
        self._execute_many(
            "INSERT OR IGNORE INTO benchmarks (name) VALUES (?)", (m[-1:] for m in measured)
        )
        self._execute_many(
            "INSERT INTO measurements SELECT id, ?, ?, ?, ?, ?, ? FROM benchmarks WHERE name = ?",
            measured,
        )
        return int(run)

    def add_commits(self, hashes: Mapping[str, str], commits: Iterable[Commit]) -> None:
        """`hashes` has the full hash for each commit as the runs spell it."""
        self._execute_many("REPLACE INTO hashes VALUES (?, ?)", hashes.items())
        self._execute_many(
            "REPLACE INTO commits VALUES (?, ?, ?, ?, ?)",
            ((c.hash, " ".join(c.parents), c.subject, c.author, c.url) for c in commits),
        )

    def accept(self, name: str, metric: str, acceptance: Acceptance) -> None:
        first, last = acceptance.first.id, acceptance.last.id
        self._execute(
            "REPLACE INTO acceptances SELECT id, ?, ?, ?, ?, ? FROM benchmarks WHERE name = ?",
            (str(metric), acceptance.kind, first, last, acceptance.note, name),
        )

    def keep(self, regression: Regression) -> None:
        """Replaces the one that began at the same run."""
        r = regression
        self._execute("INSERT OR IGNORE INTO benchmarks (name) VALUES (?)", (r.name,))
        runs, commits = (r.good.id, r.first.id, r.last.id), map(" ".join, (r.candidates, r.skipped))
        self._execute(
            """REPLACE INTO regressions
            SELECT id, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM benchmarks WHERE name = ?""",
            (str(r.metric), r.kind, r.standing, *runs, r.before, r.after, r.note, *commits, r.name),
        )

    def forget(self, regression: Regression) -> None:
        self._execute(
            """DELETE FROM regressions WHERE metric = ? AND first_run = ?
            AND benchmark = (SELECT id FROM benchmarks WHERE name = ?)""",
            (str(regression.metric), regression.first.id, regression.name),
        )

    def add_night(self, night: Night) -> None:
        self._execute("REPLACE INTO nights VALUES (?, ?, ?, ?, ?, ?, ?)", astuple(night))

    def last_night(self) -> Night | None:
        row = self._execute("SELECT * FROM nights ORDER BY date DESC LIMIT 1").fetchone()
        return row and Night(row[0], row[1], Outcome(row[2]), row[3], row[4], *map(bool, row[5:]))

    def ancestry(self) -> Ancestry:
        rows = self._execute("SELECT * FROM commits")
        return Ancestry({r[0]: Commit(r[0], tuple(r[1].split()), *r[2:]) for r in rows})

    def stored_runs(self) -> list[Run]:
        """In order, each under the name of the machine that it was added with."""
        rows = self._execute(
            f"SELECT runs.*, {_LAUNCH}, hash FROM {_RUNS} LEFT JOIN hashes USING (commit_id)"
        )
        baselines = dict(self._execute("SELECT run, library FROM baselines"))
        runs = [
            Run(
                run,
                machine,
                commit,
                date,
                Environment(*place),
                full_hash or "",
                baseline=baselines.get(run, ""),
            )
            for run, machine, commit, date, *place, full_hash in rows
        ]
        return self.ancestry().ordered(runs)

    def runs(self, machine: str | None = None) -> list[Run]:
        """In order. The name of a hosted runner stands for all that are like it."""
        stored = self.stored_runs()
        runs = machines.pooled(stored)
        if machine is None or not runs:
            return runs
        pairs = zip(stored, runs, strict=True)
        if not (
            names := {new.machine for old, new in pairs if machine in (old.machine, new.machine)}
        ):
            known = ", ".join(sorted({f"'{run.machine}'" for run in runs}))
            raise InputError(f"the history has no machine '{machine}', only {known}")
        return [run for run in runs if run.machine in names]

    def names(self) -> list[str]:
        return [name for (name,) in self._execute("SELECT name FROM benchmarks ORDER BY name")]

    def measurements(self, name: str) -> dict[int, Measurement]:
        """By the id of the run."""
        rows = self._execute(
            "SELECT m.* FROM measurements m JOIN benchmarks ON id = benchmark WHERE name = ?",
            (name,),
        )
        return {row[1]: Measurement._make(row[2:]) for row in rows}

    def acceptances(self, runs: Sequence[Run]) -> list[tuple[str, str, Acceptance]]:
        """Those among these runs, each with its benchmark and its metric."""
        by_id = {run.id: run for run in runs}
        rows = self._execute(
            "SELECT name, a.* FROM acceptances a JOIN benchmarks ON id = benchmark"
        )
        return [
            (name, metric, Acceptance(Kind(kind), by_id[first], by_id[last], note))
            for name, _, metric, kind, first, last, note in rows
            if first in by_id and last in by_id
        ]

    def regressions(self) -> list[Regression]:
        runs = {run.id: run for run in self.runs()}
        rows = self._execute(
            "SELECT name, r.* FROM regressions r JOIN benchmarks ON id = benchmark"
        )
        return [_regression(name, runs, *cells) for name, _, *cells in rows]


def _regression(name: str, runs: Mapping[int, Run], *cells: Any) -> Regression:
    metric, kind, standing, good, first, last, before, after, note, candidates, skipped = cells
    return Regression(
        name,
        metric_named(metric),
        Kind(kind),
        Standing(standing),
        good=runs[good],
        first=runs[first],
        last=runs[last],
        before=before,
        after=after,
        note=note,
        candidates=tuple(candidates.split()),
        skipped=tuple(skipped.split()),
    )


def _measurement(trials: Sequence[Trial]) -> Measurement | None:
    outcomes = {trial.outcome for trial in trials}
    if gbench.Outcome.FAILED in outcomes:
        return Measurement("failed")
    if gbench.Outcome.OK not in outcomes:
        return None
    samples = [trial.seconds for trial in trials if trial.is_usable]
    plan_times, errors = metrics.plan_times(trials), metrics.errors(trials)
    return Measurement(
        "ok" if samples else "inconclusive",
        level(samples) if samples else None,
        median(plan_times) if plan_times else None,
        median(errors) if errors else None,
        metrics.error_bound(trials),
    )
