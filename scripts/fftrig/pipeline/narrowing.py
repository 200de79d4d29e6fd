"""The nightly job's bisection. Each step is stored, so the next night carries on from it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from fftrig import console
from fftrig.errors import InputError, cause_of
from fftrig.gate.policy import Policy, Thresholds
from fftrig.gate.verdicts import Judgement
from fftrig.grouping import grouped
from fftrig.history.ancestry import Ancestry
from fftrig.history.records import Regression
from fftrig.pipeline import findings
from fftrig.pipeline.commands import OutOfTimeError
from fftrig.pipeline.slurm import ClusterError
from fftrig.pipeline.workshop import Version, Workshop


def narrow(
    regressions: Sequence[Regression],
    workshop: Workshop,
    policy: Policy,
    ancestry: Ancestry,
    keep: Callable[[Regression], None],
) -> None:
    """Regressions with one good commit share their builds, but each finds its own culprit."""
    if not (budget_s := workshop.schedule.bisect_budget_s):
        return
    workshop = replace(workshop, deadline=time.monotonic() + budget_s)
    unfinished = (each for each in regressions if each.untested)
    try:
        for good, group in grouped(unfinished, lambda each: each.good.revision).items():
            try:
                with workshop.spare_tree() as tree:
                    _search(
                        group, workshop.build_base(good), tree, workshop, policy, ancestry, keep
                    )
            except InputError as error:  # The verdict stands without it.
                console.progress(f"warning: not bisected: {cause_of(error)}")
    except OutOfTimeError:
        console.progress(f"Bisection has used its {budget_s} s, and goes on next night")


def _search(
    group: list[Regression],
    base: Version,
    tree: Path,
    workshop: Workshop,
    policy: Policy,
    ancestry: Ancestry,
    keep: Callable[[Regression], None],
) -> None:
    halfway = findings.halfway(policy, ((r.name, r.metric, r.ratio) for r in group))
    while untested := next((each.untested for each in group if each.untested), None):
        commit = untested[(len(untested) - 1) // 2]
        names = sorted({each.name for each in group if commit in each.untested})
        try:
            judgements = workshop.compare(base, workshop.build(commit, tree), names, halfway)
        except ClusterError:
            raise
        except InputError as error:
            console.progress(f"{commit[:12]}: skipped: {cause_of(error)}")
            judgements = {}
        for index, each in enumerate(group):
            if commit in each.untested:
                limits = halfway.thresholds_or_defaults(each.name)
                group[index] = narrowed(each, commit, judgements.get(each.name), limits, ancestry)
                keep(group[index])


def narrowed(
    regression: Regression,
    commit: str,
    judgement: Judgement | None,
    limits: Thresholds,
    ancestry: Ancestry,
) -> Regression:
    is_bad = bool(judgement and regression.metric in findings.worsenings(judgement))
    if not is_bad and not (judgement and findings.is_absent(regression, judgement, limits)):
        return replace(regression, skipped=(*regression.skipped, commit))
    below = ancestry.ancestors(commit)
    left = tuple(each for each in regression.candidates if (each in below) == is_bad)
    return replace(regression, candidates=left)
