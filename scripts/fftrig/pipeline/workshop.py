"""Builds commits and runs them for the nightly job, here or on the cluster."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from fftrig import console, files, gbench
from fftrig.gate.policy import Policy
from fftrig.gate.verdicts import Judgement
from fftrig.gbench import Results
from fftrig.joining import require_same_device
from fftrig.pipeline import git, slurm
from fftrig.pipeline.ab import run_ab
from fftrig.pipeline.builds import Build, build_commit
from fftrig.pipeline.commands import CommandError
from fftrig.pipeline.nightly_folder import NightlyFolder
from fftrig.pipeline.project import Project, Schedule


@dataclass(frozen=True)
class Version:
    commit: str
    build: Build


@dataclass(frozen=True)
class Workshop:
    project: Project
    schedule: Schedule
    repository: Path
    folder: NightlyFolder
    deadline: float = math.inf

    def build(self, commit: str, tree: Path) -> Version:
        log = self.folder.tonight / f"build-{commit[:12]}.log"
        built = build_commit(self.project, self.repository, commit, tree, log, self.deadline)
        return Version(commit, built)

    def build_base(self, commit: str) -> Version:
        return self.build(commit, self.folder.path / "base")

    @contextmanager
    def spare_tree(self) -> Iterator[Path]:
        """A third checkout, beside tonight's and the base."""
        with git.temporary_worktree(self.repository, self.folder.tonight / "tree") as tree:
            yield tree

    def verification_fault(self, version: Version) -> CommandError | None:
        if self.project.verify and not (done := self.folder.tonight / "verified").exists():
            console.progress("Verifying")
            try:
                with self._node() as launcher:
                    replace(version.build, launcher=launcher).verify(done.with_name("verify.log"))
            except CommandError as error:
                return error
            done.touch()
        return None

    def measure(self, version: Version) -> Results:
        folder, processes = self.folder.tonight / "results", self.schedule.processes
        if self.schedule.slurm:
            documents = slurm.measure(version.build, self.schedule.slurm, processes, folder)
        else:
            documents = []
            for process in range(1, processes + 1):
                console.progress(f"Measuring, process {process} of {processes}")
                documents.append(version.build.measure(folder / f"{process:03}.json"))
        for document in documents:
            require_same_device(documents[0], document)
        return gbench.collect(folder, documents)

    def compare(
        self, base: Version, new: Version, names: Sequence[str], policy: Policy
    ) -> dict[str, Judgement]:
        # A job that resumes may have other benchmarks left to ask about.
        subject = files.file_stem("\n".join([new.commit, *names]))[-8:]
        folder = self.folder.tonight / f"against-{base.commit[:12]}-{subject}"
        with self._node() as launcher:
            sides = (replace(each.build, launcher=launcher) for each in (base, new))
            comparison = run_ab(next(sides), next(sides), policy, folder, names)
        return {judgement.name: judgement for judgement in comparison.judgements}

    @contextmanager
    def _node(self) -> Iterator[tuple[str, ...]]:
        """One allocation, so that both sides of an A/B run meet the same device."""
        if not (cluster := self.schedule.slurm):
            yield ()
            return
        limits = self.project.timeout_s, self.deadline
        with slurm.allocation(cluster, self.folder.tonight, *limits) as launcher:
            yield launcher
