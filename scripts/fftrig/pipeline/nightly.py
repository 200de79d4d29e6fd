"""One night: build, verify, measure, store, judge the suspects, bisect, and write the site.

Each step leaves its result in the folder `tonight` or in the history, so a job that was killed
carries on there.
"""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from fftrig import benchmark_names, console, gbench
from fftrig.errors import InputError, cause_of
from fftrig.gate import baseline
from fftrig.gate.judge import compare
from fftrig.gate.policy import Policy
from fftrig.gate.verdicts import Judgement, Verdict, severity
from fftrig.gbench import Results, Trial
from fftrig.history import machines
from fftrig.history.changes import analyse_all
from fftrig.history.morning import Breakage
from fftrig.history.records import STATUS, Kind, Night, Outcome, Regression, Run, Standing
from fftrig.history.site import write_site
from fftrig.history.store import History, open_history
from fftrig.history.trends import trends
from fftrig.pipeline import commit_graph, git, narrowing, remote_history, suspects
from fftrig.pipeline.nightly_folder import NightlyFolder, read_state
from fftrig.pipeline.project import Project, Schedule
from fftrig.pipeline.review import Review
from fftrig.pipeline.suspects import Suspect
from fftrig.pipeline.workshop import Version, Workshop
from fftrig.units import counted


@dataclass(frozen=True)
class Report:
    night: Night
    remeasured: Sequence[tuple[str, Judgement]] = ()  # Each with the commit that was its base.
    breakages: Sequence[Breakage] = ()


def run_night(project: Project, schedule: Schedule, policy: Policy, settings: Path) -> Report:
    folder = NightlyFolder(schedule.folder)
    with folder.claimed():
        try:
            repository = git.open_repository(project.repository, folder.path)
            commit = git.resolve(repository, schedule.ref)
        except (InputError, OSError):
            _publish_no_commit(schedule.ref, folder, policy)
            raise
        with open_history(folder.database, writing=True, create=True):
            pass  # A damaged history shows now, and not after hours of measuring.
        job = _Job(Workshop(project, schedule, repository, folder), policy)
        night = job.begin(commit, settings)
        try:
            report = job.work(night)
        except (InputError, OSError) as error:  # Or the site would go on showing the night before.
            _publish(Report(replace(night, headline=cause_of(error))), folder, job.policy)
            raise
        report = _publish(report, folder, job.policy)
        if report.night.outcome is not Outcome.UNVERIFIED:
            folder.take_as_previous(folder.tonight)
        return report


def _publish(report: Report, folder: NightlyFolder, policy: Policy) -> Report:
    with open_history(folder.database, writing=True) as history:
        history.add_night(report.night)
    with open_history(folder.database) as history:
        red = write_site(history, policy, folder.site, report.remeasured)
    return replace(report, breakages=red)


def _publish_no_commit(ref: str, folder: NightlyFolder, policy: Policy) -> None:
    if not folder.database.exists():
        return
    with open_history(folder.database) as history:
        last = history.last_night()
    # An unfinished night keeps its date when it resumes, and must then replace this one.
    date = read_state(folder.tonight).get("date") or datetime.now(UTC).isoformat()
    if last:
        # Not git's own words: they may quote a URL with a token, and the site may be public.
        headline = f"{ref} could not be fetched or found; the job's output says why"
        night = replace(last, date=date, outcome=Outcome.BROKEN, headline=headline)
        _publish(Report(night), folder, policy)


class _Job:
    def __init__(self, workshop: Workshop, policy: Policy) -> None:
        self._workshop, self.policy = workshop, policy
        self._folder, self._repository = workshop.folder, workshop.repository

    def begin(self, commit: str, settings: Path) -> Night:
        # Results of another commit, or of other commands, would not belong with tonight's.
        inputs = repr((self._workshop.project, self._workshop.schedule))
        state = read_state(self._folder.tonight)
        if (state.get("commit"), state.get("settings")) == (commit, inputs):
            console.progress(f"Resuming the night of {state['date']}")
        else:
            state = {"commit": commit, "date": datetime.now(UTC).isoformat(), "settings": inputs}
            self._folder.begin(state)
        is_hosted = remote_history.was_pulled(self._repository)
        place = os.path.relpath(settings, self._repository) if is_hosted else settings.absolute()
        can_filter = self._workshop.project.can_filter
        return Night(state["date"], commit, Outcome.BROKEN, "", str(place), is_hosted, can_filter)

    def work(self, night: Night) -> Report:
        version = self._workshop.build(night.commit, self._folder.path / "checkout")
        if fault := self._workshop.verification_fault(version):
            print(fault, file=sys.stderr)
            headline = f"{night.commit[:12]} failed verification"
            return Report(replace(night, outcome=Outcome.UNVERIFIED, headline=headline))

        results = self._workshop.measure(version)
        self.policy = baseline.following(self.policy, results)
        for warning in baseline.on_peers(self.policy, results):
            console.progress(f"warning: {warning}")
        tonight = self._store(results, night)
        failing = self._failing(results)
        for name, message in failing.items():
            console.progress(f"failed: {name}: {message}")
        remeasured = self._review(results, tonight, version, failing)
        self._bisect(results, tonight)
        regressions = self._open(results, tonight)
        own = {n: trials for n, trials in results.trials.items() if not self.policy.is_peers(n)}
        whose = f" of {self.policy.baseline}" if self.policy.baseline else ""
        doubts = {name for name, trials in own.items() if _is_untimed(trials)}
        doubts |= {each.name for _, each in remeasured if each.verdict is Verdict.INCONCLUSIVE}
        headline = (
            f"{night.commit[:12]}: {counted(len(own), 'benchmark')}{whose}, "
            f"{counted(len({each.name for _, each in remeasured}), 'suspect')}, "
            f"{counted(len({each.name for each in regressions}), 'regression')}, "
            f"{len(failing)} failing, {len(doubts)} inconclusive"
        )
        outcome = Outcome.FAILED if regressions or failing else Outcome.PASSED
        return Report(replace(night, outcome=outcome, headline=headline), remeasured)

    def _store(self, results: Results, night: Night) -> Run:
        machine = self._workshop.schedule.machine or machines.default_machine(results.contexts[0])
        with open_history(self._folder.database, writing=True) as history:
            added = history.add(
                results,
                machine=machine,
                commit=night.commit,
                date=night.date,
                baseline=self.policy.baseline,
            )
            commit_graph.link(history, self._repository, self._workshop.project.commit_url)
            return next(run for run in history.runs() if run.id == added)

    def _failing(self, results: Results) -> dict[str, str]:
        """They fail every night, and not only the first, until they are fixed or ignored."""
        return {
            name: trial.message
            for name, trials in results.trials.items()
            for trial in trials
            if trial.outcome is gbench.Outcome.FAILED and self.policy.thresholds_for(name)
        }

    def _pending(self, history: History, results: Results, tonight: Run) -> list[Regression]:
        """That of a benchmark which is gone waits for its return."""
        stored = suspects.pending(history.regressions(), tonight, self.policy)
        there = benchmark_names.counterparts((each.name for each in stored), _ran(results))
        return [each for each in stored if each.name in there or each.metric == STATUS]

    def _open(self, results: Results, tonight: Run) -> list[Regression]:
        with open_history(self._folder.database) as history:
            pending = self._pending(history, results, tonight)
        still_open = (each for each in pending if each.standing is Standing.OPEN)
        return sorted(still_open, key=lambda each: -(each.ratio or float("inf")))

    def _review(
        self, results: Results, tonight: Run, version: Version, failing: dict[str, str]
    ) -> list[tuple[str, Judgement]]:
        with open_history(self._folder.database) as history:
            if self._is_backfill(history, tonight):
                console.progress("Newer commits have been measured, so this one is only stored")
                return []
            pending = self._pending(history, results, tonight)
            carried = [Suspect(each) for each in pending if each.standing is Standing.SUSPECTED]
            fresh = self._suspects(history, results, tonight)
            # The same code cannot be slower than itself.
            new = (s for s in [*fresh, *carried] if s.regression.good.revision != tonight.revision)
            known = history.regressions()
            cases = suspects.without_repeats(new, known)
            cases += [Suspect(each) for each in pending if each.standing is Standing.OPEN]
            cases = [each for each in cases if each.regression.name not in failing]
            stored = {s.regression.name: history.measurements(s.regression.name) for s in cases}
            review = Review(
                self._workshop, self.policy, history.ancestry(), tonight, version, stored
            )
        found = review.of(cases, known)
        self._keep([r for each in found for r in each.outcome], [s.regression for s in carried])
        judgements = {(each.base, each.case.name): (each.base, each.judgement) for each in found}
        return sorted(judgements.values(), key=lambda pair: severity(pair[1]))

    def _is_backfill(self, history: History, tonight: Run) -> bool:
        """A branch that was reset to an older commit has left the newer ones behind."""
        newest = history.runs(tonight.machine)[-1]
        return (
            newest.hash != tonight.hash
            and tonight.hash in history.ancestry().ancestors(newest.hash)
            and git.is_on_a_branch(self._repository, newest.hash)
        )

    def _suspects(self, history: History, results: Results, tonight: Run) -> list[Suspect]:
        alerts: list[Suspect] = []
        worse: list[Suspect] = []
        ancestry = history.ancestry()
        for analysis in analyse_all(trends(history, tonight.machine), self.policy):
            alerts += suspects.alerts([analysis], tonight, ancestry)
            worse += suspects.worse_than_last_time([analysis.trend], tonight, self.policy)
        alerts.sort(key=lambda suspect: -(suspect.regression.ratio or 1))

        state = read_state(self._folder.previous)
        earlier = [run for run in history.runs() if run.position < tonight.position]
        own = [run for run in earlier if not machines.are_apart(run, tonight)]
        if not own:
            return alerts
        base = own[-1]
        differences = base.environment.differences_from(tonight.environment)
        if differences.keys() - {"host"}:
            known = (name for name in _ran(results) if base.id in history.measurements(name))
            names = filter(self.policy.thresholds_for, known)
            return [*alerts, *suspects.on_new_hardware(names, base, tonight)]
        gate = self._against_previous(results) if state.get("commit") == base.commit else ()
        by_files = suspects.worse_than_previous_files(gate, base, tonight, self.policy)
        return [*alerts, *by_files, *worse]

    def _against_previous(self, results: Results) -> Sequence[Judgement]:
        try:
            previous = gbench.read_finished_results(self._folder.previous / "results")
            return compare(previous, results, self.policy, lenient=False).judgements
        except (InputError, OSError) as error:
            console.progress(f"warning: not compared with the previous night's files: {error}")
            return ()

    def _bisect(self, results: Results, tonight: Run) -> None:
        steps = [
            each
            for each in self._open(results, tonight)
            if each.kind is Kind.STEP and each.last.environment.device == tonight.environment.device
        ]
        with open_history(self._folder.database) as history:
            ancestry = history.ancestry()
        narrowing.narrow(steps, self._workshop, self.policy, ancestry, lambda r: self._keep([r]))

    def _keep(self, regressions: Sequence[Regression], dropped: Sequence[Regression] = ()) -> None:
        with open_history(self._folder.database, writing=True) as history:
            # Someone may have accepted one while the job was measuring.
            stored = history.regressions()
            accepted = {r.key: r.last.id for r in stored if r.standing is Standing.ACCEPTED}
            for regression in dropped:
                history.forget(regression)
            for regression in regressions:
                last = accepted.get(regression.key)
                if last is None or (regression.kind is Kind.DRIFT and regression.last.id > last):
                    history.keep(regression)


def _ran(results: Results) -> list[str]:
    skipped = gbench.Outcome.SKIPPED
    return [n for n, own in results.trials.items() if any(t.outcome is not skipped for t in own)]


def _is_untimed(trials: Sequence[Trial]) -> bool:
    """It ran, but no process gave a time that can be trusted."""
    return all(trial.outcome is gbench.Outcome.OK and not trial.is_usable for trial in trials)
