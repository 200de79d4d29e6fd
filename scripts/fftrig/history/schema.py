"""The tables of a history, and the way from each earlier version to the present one."""

import sqlite3
from pathlib import Path

from fftrig.errors import InputError

APPLICATION_ID = int.from_bytes(b"FFTR")

# The tables that each version added. They are written for SQLite 3.34, as in Debian 11 and RHEL 9.
_TABLES = (
    (
        """runs (
        id INTEGER PRIMARY KEY, machine TEXT NOT NULL, commit_id TEXT NOT NULL, date TEXT NOT NULL,
        host TEXT, device TEXT, driver TEXT, build TEXT, residency TEXT,
        UNIQUE (machine, commit_id, date))""",
        "benchmarks (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE)",
        # Ordered by benchmark, so that one trend is one contiguous read.
        """measurements (
        benchmark INTEGER REFERENCES benchmarks, run INTEGER REFERENCES runs,
        status TEXT NOT NULL, median_s REAL, plan_cold_s REAL, rel_l2_error REAL, error_bound REAL,
        PRIMARY KEY (benchmark, run)) WITHOUT ROWID""",
        """acceptances (
        benchmark INTEGER REFERENCES benchmarks, metric TEXT, kind TEXT,
        first_run INTEGER REFERENCES runs, last_run INTEGER REFERENCES runs, note TEXT,
        PRIMARY KEY (benchmark, metric, kind, first_run)) WITHOUT ROWID""",
    ),
    (
        # Lists of commits are hashes with spaces between them.
        """commits (
        hash TEXT PRIMARY KEY, parents TEXT NOT NULL,
        subject TEXT NOT NULL, author TEXT NOT NULL, url TEXT NOT NULL) WITHOUT ROWID""",
        "hashes (commit_id TEXT PRIMARY KEY, hash TEXT NOT NULL REFERENCES commits) WITHOUT ROWID",
        """regressions (
        benchmark INTEGER REFERENCES benchmarks, metric TEXT, kind TEXT, standing TEXT,
        good_run INTEGER REFERENCES runs, first_run INTEGER REFERENCES runs,
        last_run INTEGER REFERENCES runs, before REAL, after REAL, note TEXT,
        candidates TEXT, skipped TEXT, PRIMARY KEY (benchmark, metric, first_run))""",
        """nights (
        date TEXT PRIMARY KEY, commit_id TEXT, outcome TEXT, headline TEXT,
        settings TEXT, is_hosted INTEGER, can_filter INTEGER)""",
        # A run of version 1 has no row here, and was launched in a stream.
        "launches (run INTEGER PRIMARY KEY REFERENCES runs, launch TEXT NOT NULL)",
        # All the benchmarks of a run that has no row here are judged.
        "baselines (run INTEGER PRIMARY KEY REFERENCES runs, library TEXT NOT NULL)",
    ),
)
SCHEMA_VERSION = len(_TABLES)


def prepare(database: sqlite3.Connection, path: Path, *, writing: bool, create: bool) -> None:
    """A reader leaves an older file as it is, and sees the newer tables empty."""
    version = 0
    if create and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    elif database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise InputError(f"{path}: not an fftrig history")
    else:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if not 1 <= version <= SCHEMA_VERSION:
            raise InputError(
                f"{path}: schema version {version}; this fftrig reads up to {SCHEMA_VERSION}"
            )
    for tables in _TABLES[version:]:
        for table in tables:
            database.execute(f"CREATE {'' if writing else 'TEMP'} TABLE {table}")
    if writing and version < SCHEMA_VERSION:
        database.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
