"""Drives `git bisect` with the A/B test."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from fftrig import console
from fftrig.errors import InputError, cause_of
from fftrig.gate.metrics import Metric
from fftrig.gate.policy import Policy
from fftrig.gate.verdicts import Comparison, Judgement, Verdict
from fftrig.pipeline import findings, git
from fftrig.pipeline.ab import run_ab
from fftrig.pipeline.builds import Build, build_commit
from fftrig.pipeline.project import Project

MOST_WITNESSES = 3


@dataclass(frozen=True)
class Finding:
    ends: Comparison  # Of the bad commit with the good one.
    suspects: Sequence[str]  # One commit; several if some could not be judged; none if no slowdown.


def bisect(
    project: Project,
    policy: Policy,
    repository: Path,
    ends: tuple[str, str],
    folder: Path,
    arguments: tuple[str, ...],
) -> Finding:
    good, bad = ends
    if good == bad or git.git(repository, "rev-list", "-1", good, "--not", bad):
        raise InputError(f"the good commit {good[:12]} is not an ancestor of the bad {bad[:12]}")

    def build(commit: str, tree: Path) -> Build:
        built = build_commit(project, repository, commit, tree, folder / commit / "build.log")
        return replace(built, arguments=arguments)

    with (
        git.temporary_worktree(repository, folder / "good") as good_tree,
        git.temporary_worktree(repository, folder / "bisect") as tree,
    ):
        base = build(good, good_tree)
        comparison = run_ab(base, build(bad, tree), policy, folder / bad)
        witnesses = [j for j in comparison.judgements if j.verdict.fails_gate(strict=False)]
        if not (witnesses := witnesses[:MOST_WITNESSES]):
            return Finding(comparison, [])
        names = [each.name for each in witnesses]
        halfway = findings.halfway(
            replace(policy, baseline=comparison.baseline), map(_slowdown, witnesses)
        )

        def judge(commit: str) -> str:
            try:
                new = build(commit, tree)
                return _mark(run_ab(base, new, halfway, folder / commit, names), halfway)
            except InputError as error:
                console.progress(cause_of(error))
                return "skip"

        return Finding(comparison, _search(tree, good, bad, judge))


def _search(tree: Path, good: str, bad: str, judge: Callable[[str], str]) -> list[str]:
    git.git(tree, "bisect", "start", "--no-checkout", bad, good)
    judged = {good, bad}
    # When git has nothing more to ask, it stays on a commit that is already judged.
    while (commit := git.git(tree, "rev-parse", "BISECT_HEAD")) not in judged:
        mark = judge(commit)
        console.progress(f"{commit[:12]}: {mark}")
        judged.add(commit)
        with suppress(git.GitError):  # It reports "only skipped commits are left" as an error.
            git.git(tree, "bisect", mark, commit)
    return git.git(
        tree, "rev-list", "refs/bisect/bad", "--not", "--glob=refs/bisect/good-*"
    ).split()


def _slowdown(witness: Judgement) -> tuple[str, str, float | None]:
    time = witness.time
    return (
        witness.name,
        Metric.TIME,
        time.ratio if time and time.verdict is Verdict.SLOWER else None,
    )


def _mark(comparison: Comparison, policy: Policy) -> str:
    def is_clear(judgement: Judgement) -> bool:
        limit = 1 + policy.thresholds_or_defaults(judgement.name).min_effect
        return judgement.time is not None and judgement.time.high < limit

    if comparison.exit_status(strict=False):
        return "bad"
    return "good" if all(map(is_clear, comparison.judgements)) else "skip"
