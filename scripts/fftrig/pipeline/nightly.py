"""One night: build, verify, measure, store, detect, measure the suspects again, write the site.

Each step leaves its result in the folder `tonight`, so a job that was killed carries on there.
"""

import fcntl
import json
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from fftrig import console, files, gbench
from fftrig.errors import InputError
from fftrig.gate.judge import Comparison, Judgement, Verdict, compare, severity
from fftrig.gate.policy import Policy
from fftrig.gbench import Outcome, Results, Trial
from fftrig.grouping import grouped
from fftrig.history.changes import State, analyse_all, worst_first
from fftrig.history.site import Night, write_site
from fftrig.history.store import default_machine, open_history
from fftrig.joining import require_same_device
from fftrig.pipeline import git, slurm
from fftrig.pipeline.ab import run_ab
from fftrig.pipeline.builds import Build, build_commit
from fftrig.pipeline.commands import CommandError
from fftrig.pipeline.project import Project, Schedule
from fftrig.units import counted

STATE_VERSION = 1
MOST_BASES = 4  # Older commits to build in one night.


@dataclass(frozen=True)
class _Stamp:
    commit: str
    date: str


@dataclass(frozen=True)
class _Suspect:
    name: str
    base: str  # A commit from before the slowdown.
    is_firm: bool  # Fails the night even if it cannot be measured again.


def run_night(project: Project, schedule: Schedule, policy: Policy) -> tuple[Night, Path]:
    """Returns the verdict, and the index of the site."""
    with _only_job_in(schedule.folder):
        return _Job(project, schedule, policy).run()


@contextmanager
def _only_job_in(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{folder}: another nightly job is still running") from None
        yield


class _Job:
    def __init__(self, project: Project, schedule: Schedule, policy: Policy) -> None:
        self._project, self._schedule, self._policy = project, schedule, policy
        self._folder = schedule.folder
        self._tonight, self._previous = self._folder / "tonight", self._folder / "previous"
        self._database = self._folder / "history.db"
        self._repository = git.open_repository(project.repository, self._folder)

    def run(self) -> tuple[Night, Path]:
        with open_history(self._database, writing=True, create=True):
            pass  # A damaged history shows now, and not after hours of measuring.
        stamp = self._begin()
        build = self._build(stamp.commit, "checkout")
        if not self._verify(build):
            night = Night(False, f"{stamp.commit[:12]} failed verification", [])
            return night, self._write_site(night)

        results = self._measure(build)
        machine = self._schedule.machine or default_machine(results.contexts[0])
        with open_history(self._database, writing=True) as history:
            history.add(results, machine=machine, commit=stamp.commit, date=stamp.date)

        suspects = [*self._alerts(machine), *self._worse_than_previous(results)]
        failing = self._failing(results)
        remeasured = self._remeasure([s for s in suspects if s.name not in failing], build, stamp)
        slower = {each.name for _, each in remeasured if each.verdict.fails_gate(strict=False)}
        for name, message in failing.items():
            console.progress(f"failed: {name}: {message}")
        headline = (
            f"{stamp.commit[:12]}: {counted(len(results.trials), 'benchmark')}, "
            f"{counted(len(remeasured), 'suspect')}, {counted(len(slower), 'regression')}, "
            f"{len(failing)} failing, {sum(map(_is_untimed, results.trials.values()))} inconclusive"
        )
        night = Night(not slower and not failing, headline, remeasured)
        site = self._write_site(night)
        shutil.rmtree(self._previous, ignore_errors=True)
        self._tonight.rename(self._previous)
        return night, site

    def _begin(self) -> _Stamp:
        commit = git.resolve(self._repository, self._schedule.ref)
        # Results of another commit, or of other commands, would not belong with tonight's.
        settings = repr((self._project, self._schedule))
        state = _read_state(self._tonight)
        if (state.get("commit"), state.get("settings")) == (commit, settings):
            console.progress(f"Resuming the night of {state['date']}")
            return _Stamp(commit, state["date"])
        shutil.rmtree(self._tonight, ignore_errors=True)
        stamp = _Stamp(commit, datetime.now(UTC).isoformat())
        content = {"version": STATE_VERSION, **vars(stamp), "settings": settings}
        files.write_atomically(self._tonight / "night.json", json.dumps(content))
        return stamp

    def _build(self, commit: str, tree: str) -> Build:
        log = self._tonight / f"build-{commit[:12]}.log"
        build = build_commit(self._project, self._repository, commit, self._folder / tree, log)
        cluster = self._schedule.slurm
        return replace(build, launcher=slurm.launcher(cluster)) if cluster else build

    def _verify(self, build: Build) -> bool:
        if not (done := self._tonight / "verified").exists():
            console.progress("Verifying")
            try:
                build.verify(self._tonight / "verify.log")
            except CommandError as error:
                print(error, file=sys.stderr)
                return False
            done.touch()
        return True

    def _measure(self, build: Build) -> Results:
        folder, processes = self._tonight / "results", self._schedule.processes
        if self._schedule.slurm:
            documents = slurm.measure(build, self._schedule.slurm, processes, folder)
        else:
            documents = []
            for process in range(1, processes + 1):
                console.progress(f"Measuring, process {process} of {processes}")
                documents.append(build.measure(folder / f"{process:03}.json"))
        for document in documents:
            require_same_device(documents[0], document)
        return gbench.collect(folder, documents)

    def _failing(self, results: Results) -> dict[str, str]:
        """They fail every night, and not only the first, until they are fixed or ignored."""
        return {
            name: trial.message
            for name, trials in results.trials.items()
            for trial in trials
            if trial.outcome is Outcome.FAILED and self._policy.thresholds_for(name)
        }

    def _alerts(self, machine: str) -> list[_Suspect]:
        with open_history(self._database) as history:
            # A disturbed night is no reason to forget an alert.
            live = (t for t in history.trends(machine) if t.latest_status in ("ok", "inconclusive"))
            changes = [c for each in analyse_all(live, self._policy) for c in each.changes]
        alerts = (change for change in worst_first(changes) if change.state is State.ALERT)
        return [_Suspect(each.name, each.last_good_run.commit, is_firm=True) for each in alerts]

    def _worse_than_previous(self, results: Results) -> list[_Suspect]:
        """History cannot tell one night's step from a spike."""
        if not (base := _read_state(self._previous).get("commit")):
            return []
        try:
            previous = gbench.read_finished_results(self._previous / "results")
            comparison = compare(previous, results, self._policy)
        except InputError as error:
            console.progress(f"warning: not compared with the previous night: {error}")
            return []

        def looks_slower(judgement: Judgement) -> bool:
            time, limits = judgement.time, self._policy.thresholds_for(judgement.name)
            return bool(time and limits and time.ratio > 1 + limits.min_effect)

        return [
            _Suspect(each.name, base, is_firm)
            for each in comparison.judgements
            if (is_firm := each.verdict.fails_gate(strict=False)) or looks_slower(each)
        ]

    def _remeasure(
        self, suspects: Sequence[_Suspect], build: Build, stamp: _Stamp
    ) -> list[tuple[str, Judgement]]:
        # The same code cannot be slower than itself.
        by_base = grouped((s for s in suspects if s.base != stamp.commit), lambda s: s.base)
        found = []
        for position, (base, group) in enumerate(by_base.items()):
            try:
                if position >= MOST_BASES:
                    raise InputError(f"only {MOST_BASES} older commits are built in one night")
                judgements = self._against(base, build, group).judgements
            except InputError as error:
                reason = f"not measured again: {str(error).splitlines()[0]}"
                judgements = tuple(
                    Judgement(s.name, Verdict.SLOWER if s.is_firm else Verdict.INCONCLUSIVE, reason)
                    for s in group
                )
            found += [(base, judgement) for judgement in judgements]
        return sorted(found, key=lambda pair: severity(pair[1]))

    def _against(self, base: str, build: Build, suspects: Sequence[_Suspect]) -> Comparison:
        names = sorted({suspect.name for suspect in suspects})
        console.progress(f"Measuring {counted(len(names), 'suspect')} against {base[:12]}")
        commit = git.resolve(self._repository, base)
        folder = self._tonight / f"against-{commit[:12]}"
        return run_ab(self._build(commit, "base"), build, self._policy, folder, names)

    def _write_site(self, night: Night) -> Path:
        with open_history(self._database) as history:
            return write_site(history, self._policy, self._folder / "site", night)


def _is_untimed(trials: Sequence[Trial]) -> bool:
    """It ran, but no process gave a time that can be trusted."""
    return all(trial.outcome is Outcome.OK and not trial.is_usable for trial in trials)


def _read_state(folder: Path) -> dict[str, str]:
    """Empty if there is none that this version can use: the work is then simply done again."""
    try:
        state = json.loads((folder / "night.json").read_text())
    except (OSError, ValueError):
        return {}
    return state if isinstance(state, dict) and state.get("version") == STATE_VERSION else {}
