"""Marks regressions as known, by any commit of their range."""

import re
from collections.abc import Sequence
from dataclasses import replace

from fftrig.errors import InputError
from fftrig.history.ancestry import Ancestry
from fftrig.history.changes import Change, State
from fftrig.history.records import Acceptance, Kind, Run, Standing
from fftrig.history.store import History

LEAST_ABBREVIATION = 7


def accept(history: History, changes: Sequence[Change], commit: str, note: str) -> list[Change]:
    """Returns those that it accepted."""
    ancestry, runs = history.ancestry(), history.runs()
    revision = _revision(commit, runs, ancestry)
    worse = [change for change in changes if change.state is not State.IMPROVED]

    def caused_by(commits: set[str]) -> list[Change]:
        """What bisection has blamed on another commit is not meant, if it blames these for any."""
        blamed = [change for change in worse if commits & _candidates(change, runs, ancestry)]
        return blamed or [change for change in worse if commits & _range(change, runs, ancestry)]

    if not (chosen := caused_by({revision}) or caused_by(ancestry.before_rebase(revision))):
        raise InputError(
            f"no regression starts at {commit}, or has it in its range; "
            "see `fftrig history changes`"
        )
    # What an A/B run has found fixed, or not to be the code, keeps that standing.
    settled = (Standing.FIXED, Standing.CLEARED)
    chosen = [c for c in chosen if not (c.regression and c.regression.standing in settled)]
    for change in chosen:
        if not (stored := change.regression):
            known = Acceptance(change.kind, change.first_run, change.last_run, note)
            history.accept(change.name, change.metric, known)
        else:
            own = [run for run in runs if run.machine == change.machine]
            last = own[-1] if stored.kind is Kind.DRIFT else stored.last
            history.keep(replace(stored, standing=Standing.ACCEPTED, last=last, note=note))
    return chosen


def _revision(commit: str, runs: Sequence[Run], ancestry: Ancestry) -> str:
    """An abbreviation counts only where no commit is spelt exactly so."""
    spellings = {each: each for each in ancestry.commits} | {r.commit: r.revision for r in runs}
    if commit in spellings:
        return spellings[commit]

    def is_meant(spelled: str) -> bool:
        is_hash = re.fullmatch(rf"[0-9a-f]{{{LEAST_ABBREVIATION},}}", spelled)
        return spelled.startswith(commit) or bool(is_hash and commit.startswith(spelled))

    meant = sorted({revision for spelled, revision in spellings.items() if is_meant(spelled)})
    if len(meant) > 1:
        raise InputError(f"'{commit}' could be {meant[0]} or {meant[1]}; give more of it")
    return meant[0] if meant else commit


def _candidates(change: Change, runs: Sequence[Run], ancestry: Ancestry) -> set[str]:
    stored = change.regression
    return set(stored.candidates) if stored else _range(change, runs, ancestry)


def _range(change: Change, runs: Sequence[Run], ancestry: Ancestry) -> set[str]:
    good, bad = change.last_good_run, change.surely_bad_run
    measured = (
        r for r in runs[good.position + 1 : bad.position + 1] if r.machine == change.machine
    )
    return {run.revision for run in measured} | set(ancestry.between(good.revision, bad.revision))
