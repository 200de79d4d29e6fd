"""Puts a night's suspects and open regressions to A/B runs, and says what becomes of each."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from fftrig import console
from fftrig.errors import InputError, cause_of
from fftrig.gate.metrics import Metric
from fftrig.gate.policy import Policy, Thresholds
from fftrig.gate.verdicts import Judgement, Verdict
from fftrig.grouping import grouped
from fftrig.history import machines
from fftrig.history.ancestry import Ancestry
from fftrig.history.records import STATUS, Kind, Measurement, Regression, Run, Standing
from fftrig.pipeline import findings, git, suspects
from fftrig.pipeline.slurm import ClusterError
from fftrig.pipeline.suspects import Suspect
from fftrig.pipeline.workshop import Version, Workshop
from fftrig.units import counted

MOST_BASES = 4  # Older commits to build in one night.


@dataclass(frozen=True)
class Finding:
    case: Regression  # As it was.
    base: str
    judgement: Judgement
    outcome: Sequence[Regression]  # What is stored in its place.


@dataclass(frozen=True)
class Review:
    workshop: Workshop
    policy: Policy
    ancestry: Ancestry
    tonight: Run
    version: Version
    measurements: Mapping[str, Mapping[int, Measurement]]  # By name, and then by run.

    def of(self, cases: Sequence[Suspect], stored: Sequence[Regression]) -> list[Finding]:
        def urgency(suspect: Suspect) -> tuple[bool, int]:
            """The newest go first, since what they confirm can explain an older suspect."""
            can_wait = _is_open(suspect) and not self._looks_fixed(suspect.regression)
            return can_wait, -suspect.regression.good.position

        found: list[Finding] = []
        by_base = grouped(sorted(cases, key=urgency), lambda s: s.regression.good.revision)
        for position, (good, group) in enumerate(by_base.items()):
            try:
                if position >= MOST_BASES:
                    raise InputError(f"only {MOST_BASES} older commits are built in one night")
                known = [*stored, *(each for finding in found for each in finding.outcome)]
                base = self.workshop.build_base(self._surviving(good))
                found += self._against(base, group, known)
            except ClusterError:
                raise
            except InputError as error:
                reason = f"not measured again: {cause_of(error)}"
                found += [self._unmeasured(s, reason, position < MOST_BASES) for s in group]
        return found

    def _surviving(self, revision: str) -> str:
        """After a rebase, a fresh clone has only the new commits."""
        repository = self.workshop.repository
        if hashes := git.resolve_all(repository, [revision]):
            return hashes[revision]
        return git.resolve(
            repository, self.ancestry.rebased(revision, self.tonight.hash) or revision
        )

    def _against(
        self, base: Version, group: Sequence[Suspect], known: Sequence[Regression]
    ) -> list[Finding]:
        names = sorted({suspect.regression.name for suspect in group})
        console.progress(f"Measuring {counted(len(names), 'suspect')} against {base.commit[:12]}")
        judgements = self.workshop.compare(base, self.version, names, self.policy)
        found, gone, late = [], [], []
        for suspect in group:
            case = suspect.regression
            judgement = judgements.get(case.name) or Judgement(case.name, Verdict.REMOVED)
            if _is_open(suspect):
                if self._is_gone(case, judgement, known):
                    gone.append(Finding(case, base.commit, judgement, [self._closed(case)]))
                else:
                    found.append(Finding(case, base.commit, judgement, [case]))
            elif findings.worsenings(judgement) and self._is_late(case):
                late.append((suspect, judgement))
            else:
                found.append(self._judged(suspect, base, judgement))
        return [
            *found,
            *self._placed(base, late, known),
            *self._unless_hidden_by_hardware(base, gone),
        ]

    def _judged(self, suspect: Suspect, base: Version, judgement: Judgement) -> Finding:
        stored = suspects.judged(suspect, judgement, self._limits(suspect.regression))
        outcome = list(map(self._completed, stored))
        return Finding(suspect.regression, base.commit, judgement, outcome)

    def _is_gone(self, case: Regression, judgement: Judgement, known: Sequence[Regression]) -> bool:
        """What was accepted since is in tonight's code too, and may stay."""
        accepted = (each for each in _later(case, known) if each.standing is Standing.ACCEPTED)
        allowed = math.prod(each.ratio or 1.0 for each in accepted)
        return findings.is_absent(case, judgement, self._limits(case), allowed)

    def _is_late(self, case: Regression) -> bool:
        return case.kind is Kind.STEP and case.bad_commit != self.tonight.revision

    def _placed(
        self, base: Version, late: Sequence[tuple[Suspect, Judgement]], known: Sequence[Regression]
    ) -> list[Finding]:
        """Tonight's code is worse, but the cause may lie after the suspect's own commits."""
        found = []
        for bad, group in grouped(late, lambda pair: pair[0].regression.bad_commit).items():
            try:
                judgements = self._compare_at(base, bad, [s.regression for s, _ in group])
            except ClusterError:
                raise
            except InputError:  # It is gone or no longer builds, so tonight's verdict stands.
                judgements = {}
            for suspect, tonight in group:
                finding = self._judged(suspect, base, tonight)
                there = judgements.get(tonight.name, tonight)
                shown = findings.worsenings(there)
                outcome = [
                    each if each.metric in shown else self._widened(each)
                    for each in finding.outcome
                    if each.metric in shown or not _later(each, known)
                ]
                if outcome:
                    found.append(replace(finding, outcome=outcome))
                else:
                    found.append(self._judged(suspect, base, there))
        return found

    def _widened(self, case: Regression) -> Regression:
        since = self.ancestry.between(case.good.revision, self.tonight.revision)
        return replace(case, candidates=since or case.candidates)

    def _compare_at(
        self, base: Version, commit: str, cases: Sequence[Regression]
    ) -> dict[str, Judgement]:
        names = sorted({case.name for case in cases})
        with self.workshop.spare_tree() as tree:
            version = self.workshop.build(self._surviving(commit), tree)
            return self.workshop.compare(base, version, names, self.policy)

    def _unless_hidden_by_hardware(self, base: Version, gone: Sequence[Finding]) -> list[Finding]:
        """Other hardware proves a fix only if it shows the regression at the bad commit."""
        device, found = self.tonight.environment.device, []

        def doubted_at(finding: Finding) -> str:
            case = finding.case
            return "" if case.last.environment.device == device else case.bad_commit

        for bad, group in grouped(gone, doubted_at).items():
            if not bad:
                found += group
                continue
            judgements = self._compare_at(base, bad, [each.case for each in group])
            note = f"it does not show on {device or 'other hardware'}, so a fix cannot either"
            for each in group:
                judgement = judgements.get(each.case.name)
                shows = judgement and each.case.metric in findings.worsenings(judgement)
                found.append(
                    each if shows else replace(each, outcome=[replace(each.case, note=note)])
                )
        return found

    def _unmeasured(self, suspect: Suspect, reason: str, is_lasting: bool) -> Finding:
        """If its good commit is gone or no longer builds, the stored values must do."""
        case, verdict = suspect.regression, Verdict.SLOWER
        if _is_open(suspect) and is_lasting and self._looks_fixed(case):
            case, verdict = self._closed(case), Verdict.INCONCLUSIVE
        elif not _is_open(suspect) and suspect.is_firm:
            case = self._completed(replace(case, standing=Standing.OPEN, note=reason))
        elif not _is_open(suspect):
            verdict = Verdict.INCONCLUSIVE
        is_kept = case.standing is not Standing.SUSPECTED or not is_lasting
        judgement = Judgement(case.name, verdict, reason)
        return Finding(suspect.regression, case.good.revision, judgement, [case] if is_kept else [])

    def _looks_fixed(self, case: Regression) -> bool:
        if case.metric == STATUS:
            return self._value(case, Metric.TIME, self.tonight) is not None
        before, now = (self._value(case, case.metric, run) for run in (case.good, self.tonight))
        is_like = case.good.environment.device == self.tonight.environment.device
        limit = findings.tolerance(case, self._limits(case))
        return bool(is_like and before and now and now < before * limit)

    def _completed(self, case: Regression) -> Regression:
        return replace(
            case,
            last=self.tonight,
            before=case.before or self._value(case, case.metric, case.good),
            after=case.after or self._value(case, case.metric, case.first),
            candidates=case.candidates
            or self.ancestry.between(case.good.revision, case.first.revision),
        )

    def _closed(self, case: Regression) -> Regression:
        if case.last.revision == self.tonight.revision:
            note = "a second A/B run of the same commits does not show it"
            return replace(case, standing=Standing.CLEARED, last=self.tonight, note=note)
        note = f"gone at {self.tonight.commit[:12]}"
        return replace(case, standing=Standing.FIXED, last=self.tonight, note=note)

    def _value(self, case: Regression, metric: str, run: Run) -> float | None:
        measurement = self.measurements[case.name].get(run.id)
        return measurement.value_of(metric) if measurement and isinstance(metric, Metric) else None

    def _limits(self, case: Regression) -> Thresholds:
        return self.policy.thresholds_or_defaults(case.name)


def _is_open(suspect: Suspect) -> bool:
    return suspect.regression.standing is Standing.OPEN


def _later(case: Regression, known: Sequence[Regression]) -> list[Regression]:
    """The confirmed steps in the same quantity that came after it, and are still in the code."""
    return [
        each
        for each in known
        if (each.name, each.metric, each.kind) == (case.name, case.metric, Kind.STEP)
        and each.standing in (Standing.OPEN, Standing.ACCEPTED)
        and each.good.position >= case.first.position
        and not machines.are_apart(each.first, case.first)
    ]
