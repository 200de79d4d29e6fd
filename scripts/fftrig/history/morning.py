"""What the first screen says: which commits broke what, and the commands for the next step."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from fftrig import benchmark_names
from fftrig.grouping import grouped
from fftrig.history.ancestry import Ancestry, Commit
from fftrig.history.changes import Change
from fftrig.history.records import Night
from fftrig.race import library_of

MOST_FILTERED = 3  # Bisection follows only the worst few.


@dataclass(frozen=True)
class Place:
    """Where the commands find the project and its history."""

    settings: str  # Empty if it is not known.
    database: str
    is_nightly: bool = False
    is_hosted: bool = False
    can_filter: bool = True


@dataclass(frozen=True)
class Breakage:
    """The regressions that have the same commits as their possible causes."""

    changes: Sequence[Change]
    commits: Sequence[Commit]  # The newest first.
    is_exact: bool  # No other commit can be the cause.
    bisect: str
    accept: str


def place_of(night: Night | None, database: str, settings: str) -> Place:
    if night:
        return Place(night.settings, database, True, night.is_hosted, night.can_filter)
    return Place(settings, database)


def breakages(changes: Iterable[Change], ancestry: Ancestry, place: Place) -> list[Breakage]:
    """In the order of their first changes."""
    by_range = grouped(changes, lambda c: (c.last_good_run.revision, c.surely_bad_run.revision))
    found: dict[tuple[tuple[str, ...], str], list[Change]] = {}
    for ends, group in by_range.items():
        between = ancestry.between(*ends)
        for change in group:
            candidates = (change.regression and change.regression.candidates) or between
            found.setdefault((candidates, "" if candidates else ends[1]), []).append(change)
    return [_breakage(group, commits, ancestry, place) for (commits, _), group in found.items()]


def _breakage(
    changes: Sequence[Change], candidates: Sequence[str], ancestry: Ancestry, place: Place
) -> Breakage:
    good = changes[0].last_good_run.revision
    bad = candidates[0] if candidates else changes[0].surely_bad_run.revision
    if candidates and good not in ancestry.ancestors(bad):  # It was rebased away.
        good = (*ancestry.commit(candidates[-1]).parents, good)[0]

    config = ["--config", place.settings] if place.settings not in ("", "fftrig.toml") else []
    bisect = ["fftrig", "bisect", *config, *_flag("--good", good), *_flag("--bad", bad)]
    if changes[0].last_run.baseline:
        bisect.append(f"--baseline={library_of(changes[0].name)}")
    if place.can_filter:
        names = [change.name for change in changes[:MOST_FILTERED]]
        bisect += ["--", f"--benchmark_filter={benchmark_names.readable_filter(names)}"]

    def history(*words: str) -> str:
        return shlex.join(["fftrig", "history", words[0], *config, *words[1:]])

    # Unplaced runs leave only the run itself to show, and to accept by.
    shown = candidates or [changes[0].first_run.revision]
    commit = _flag("--commit", shown[0])
    if place.is_hosted:
        accept = " && ".join([history("pull"), history("accept", *commit), history("push")])
    else:
        own = [] if place.is_nightly else config  # That history knows its settings.
        accept = shlex.join(["fftrig", "history", "accept", *own, "--db", place.database, *commit])
    commits = [ancestry.commit(each) for each in shown]
    return Breakage(changes, commits, len(candidates) == 1, shlex.join(bisect), accept)


def _flag(flag: str, commit: str) -> list[str]:
    is_hash = len(commit) >= 40 and commit.isalnum()
    return (
        [f"{flag}={commit}"]
        if commit.startswith("-")
        else [flag, commit[:12] if is_hash else commit]
    )
