"""The history: one SQLite file with the measurements of each benchmark in each run."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fftrig.environment import DEFAULT_RESIDENCY, Environment, environment_of, require_one_residency
from fftrig.errors import InputError
from fftrig.gate import metrics
from fftrig.gate.metrics import Metric
from fftrig.gate.rule import level
from fftrig.gbench import Fields, Outcome, Results, Trial, text
from fftrig.grouping import grouped

SCHEMA_VERSION = 1
APPLICATION_ID = int.from_bytes(b"FFTR")
LOCK_WAIT_S = 60

_SCHEMA = (
    """CREATE TABLE runs (
        id INTEGER PRIMARY KEY, machine TEXT NOT NULL, commit_id TEXT NOT NULL, date TEXT NOT NULL,
        host TEXT, device TEXT, driver TEXT, build TEXT, residency TEXT,
        UNIQUE (machine, commit_id, date))""",
    "CREATE TABLE benchmarks (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE)",
    # Ordered by benchmark, so that one trend is one contiguous read.
    """CREATE TABLE measurements (
        benchmark INTEGER REFERENCES benchmarks, run INTEGER REFERENCES runs,
        status TEXT NOT NULL, median_s REAL, plan_cold_s REAL, rel_l2_error REAL, error_bound REAL,
        PRIMARY KEY (benchmark, run)) WITHOUT ROWID""",
    """CREATE TABLE acceptances (
        benchmark INTEGER REFERENCES benchmarks, metric TEXT, kind TEXT,
        first_run INTEGER REFERENCES runs, last_run INTEGER REFERENCES runs, note TEXT,
        PRIMARY KEY (benchmark, metric, kind, first_run)) WITHOUT ROWID""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)


class Measurement(NamedTuple):
    """One benchmark in one run."""

    status: str  # ok, failed or inconclusive.
    median_s: float | None = None
    plan_cold_s: float | None = None
    rel_l2_error: float | None = None
    error_bound: float | None = None

    def value_of(self, metric: Metric) -> float | None:
        """Positive, if there is one. All harmless errors count as the largest of them."""
        if metric is not Metric.ERROR:
            return self.median_s if metric is Metric.TIME else self.plan_cold_s
        if self.rel_l2_error is None:
            return None
        return max(self.rel_l2_error, metrics.harmless_error(self.error_bound), 0.0) or None


@dataclass(frozen=True)
class Run:
    id: int
    machine: str
    commit: str
    date: str  # ISO 8601 in UTC, which sorts as text.
    environment: Environment


@dataclass(frozen=True)
class Acceptance:
    """A change that is known: its kind, and the dates at which it began and was last seen."""

    kind: str
    first_date: str
    last_date: str
    note: str


@dataclass(frozen=True)
class Trend:
    """One metric of one benchmark on one machine, over the runs that measured it, oldest first."""

    machine: str
    name: str
    metric: Metric
    runs: Sequence[Run]
    values: NDArray[np.float64]
    latest_status: str  # In the machine's last run: ok, failed, inconclusive or absent.
    acceptances: Sequence[Acceptance]


def parse_date(spelled: str) -> str:
    """A date without a zone is taken as UTC."""
    try:
        moment = datetime.fromisoformat(spelled.strip())
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).isoformat()
    except (ValueError, OverflowError):
        raise InputError(f"'{spelled}' is not an ISO 8601 date, like 2026-01-31T02:00Z") from None


def default_machine(context: Fields) -> str:
    residency = environment_of(context).residency
    mode = "" if residency == DEFAULT_RESIDENCY else residency
    parts = (text(context, "host_name") or "unknown", text(context, "device_id"), mode)
    return " ".join(filter(None, parts))


@contextmanager
def open_history(path: Path, *, writing: bool = False, create: bool = False) -> Iterator["History"]:
    """The block is one transaction: after an error or a kill, the file is as it was."""
    if create:
        path.parent.mkdir(parents=True, exist_ok=True)
    elif not path.exists():
        raise InputError(f"{path}: no such history; `fftrig history add` starts one")
    try:
        with closing(sqlite3.connect(path, LOCK_WAIT_S, isolation_level=None)) as database:
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            _check_schema(database, path, create)
            yield History(database)
            database.execute("COMMIT")
    except sqlite3.Error as error:
        raise InputError(f"{path}: {error}") from None


def _check_schema(database: sqlite3.Connection, path: Path, create: bool) -> None:
    if create and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        for statement in _SCHEMA:
            database.execute(statement)
    if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise InputError(f"{path}: not an fftrig history")
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version != SCHEMA_VERSION:
        raise InputError(f"{path}: schema version {version}; this fftrig reads {SCHEMA_VERSION}")


class History:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def add(self, results: Results, *, machine: str, commit: str, date: str) -> None:
        """A run with the same machine, commit and date is replaced."""
        execute, execute_many = self._database.execute, self._database.executemany
        stored = execute("SELECT DISTINCT residency FROM runs WHERE machine = ?", (machine,))
        contexts = [*results.contexts, *({"residency": mode} for (mode,) in stored)]
        require_one_residency(contexts, f"{results.source} and the history of '{machine}'")

        [(run,)] = execute(
            """INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET (host, device, driver, build) =
                (excluded.host, excluded.device, excluded.driver, excluded.build)
            RETURNING id""",
            (machine, commit, date, *astuple(environment_of(results.contexts[0]))),
        )
        execute(
            "DELETE FROM measurements WHERE benchmark IN (SELECT id FROM benchmarks) AND run = ?",
            (run,),
        )
        measured = [
            (run, *measurement, name)
            for name, trials in results.trials.items()
            if (measurement := _measurement(trials))
        ]
        execute_many(
            "INSERT OR IGNORE INTO benchmarks (name) VALUES (?)", (m[-1:] for m in measured)
        )
        execute_many(
            "INSERT INTO measurements SELECT id, ?, ?, ?, ?, ?, ? FROM benchmarks WHERE name = ?",
            measured,
        )

    def accept(
        self, name: str, metric: Metric, kind: str, first: Run, last: Run, note: str
    ) -> None:
        self._database.execute(
            "REPLACE INTO acceptances SELECT id, ?, ?, ?, ?, ? FROM benchmarks WHERE name = ?",
            (metric, kind, first.id, last.id, note, name),
        )

    def runs(self, machine: str | None = None) -> list[Run]:
        rows = self._database.execute("SELECT * FROM runs ORDER BY date, id")
        runs = [Run(row[0], row[1], row[2], row[3], Environment(*row[4:])) for row in rows]
        chosen = [run for run in runs if machine in (None, run.machine)]
        if runs and not chosen:
            known = ", ".join(sorted({f"'{run.machine}'" for run in runs}))
            raise InputError(f"the history has no machine '{machine}', only {known}")
        return chosen

    def trends(self, machine: str | None = None) -> Iterator[Trend]:
        """One at a time, so that memory does not grow with the number of benchmarks.

        A benchmark's time comes first, even if it never had one, and then its other metrics.
        """
        runs_by_machine = grouped(self.runs(machine), lambda run: run.machine)
        for benchmark, name, found in self._by_benchmark():
            for its_machine, runs in runs_by_machine.items():
                if not (present := [run for run in runs if run.id in found]):
                    continue
                status = found[runs[-1].id].status if runs[-1].id in found else "absent"
                for metric in Metric:
                    points = [(r, v) for r in present if (v := found[r.id].value_of(metric))]
                    if points or metric is Metric.TIME:
                        yield Trend(
                            its_machine,
                            name,
                            metric,
                            [run for run, _ in points],
                            np.array([value for _, value in points], dtype=np.float64),
                            status,
                            self._acceptances(benchmark, metric, its_machine),
                        )

    def measurements(self, machine: str | None) -> Iterator[tuple[Run, str, Measurement]]:
        """By the benchmark's name, and then by date."""
        runs = self.runs(machine)
        return (
            (run, name, found[run.id])
            for _, name, found in self._by_benchmark()
            for run in runs
            if run.id in found
        )

    def _by_benchmark(self) -> Iterator[tuple[int, str, dict[int, Measurement]]]:
        execute = self._database.execute
        for benchmark, name in execute("SELECT id, name FROM benchmarks ORDER BY name").fetchall():
            rows = execute("SELECT * FROM measurements WHERE benchmark = ?", (benchmark,))
            yield benchmark, name, {row[1]: Measurement._make(row[2:]) for row in rows}

    def _acceptances(self, benchmark: int, metric: Metric, machine: str) -> list[Acceptance]:
        rows = self._database.execute(
            """SELECT kind, first.date, last.date, note FROM acceptances
            JOIN runs first ON first.id = first_run JOIN runs last ON last.id = last_run
            WHERE benchmark = ? AND metric = ? AND first.machine = ?""",
            (benchmark, metric, machine),
        )
        return [Acceptance(*row) for row in rows]


def _measurement(trials: Sequence[Trial]) -> Measurement | None:
    outcomes = {trial.outcome for trial in trials}
    if Outcome.FAILED in outcomes:
        return Measurement("failed")
    if Outcome.OK not in outcomes:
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
