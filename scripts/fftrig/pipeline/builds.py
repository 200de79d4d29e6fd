"""A built version of a project, which can be measured in a fresh process."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fftrig import benchmark_names, console, files, gbench
from fftrig.errors import Exit, InputError
from fftrig.gbench import Document
from fftrig.pipeline import commands, git
from fftrig.pipeline.project import Project

MAX_FILTER_CHARACTERS = 60_000  # libstdc++ refuses a regular expression that is much longer.


def filter_flag(names: Sequence[str]) -> str | None:
    """Selects exactly these benchmarks. None if they are too many for one flag."""
    expression = benchmark_names.filter_expression(names)
    return f"--benchmark_filter={expression}" if len(expression) <= MAX_FILTER_CHARACTERS else None


@dataclass(frozen=True)
class Build:
    project: Project
    folder: Path
    arguments: tuple[str, ...] = ()  # After the benchmark command's own.
    launcher: tuple[str, ...] = ()  # Such as srun, where the device is on another node.
    deadline: float = math.inf  # On the monotonic clock.

    def benchmark_command(self, results: Path, names: Sequence[str] | None) -> list[str]:
        flags = [*self.arguments, *self.project.results_arguments(results)]
        if names and self.project.can_filter and (selection := filter_flag(names)):
            flags.append(selection)
        return commands.shell(self.project.benchmark, flags)

    def measure(self, results: Path, names: Sequence[str] | None = None) -> Document:
        """Runs one process, unless `results` is there from an attempt that was killed later."""
        if not results.exists():
            log = results.with_suffix(".log")
            with files.replacing(results) as draft:
                # Status 1 is a failed benchmark, which the results record.
                fine = (Exit.FINE, Exit.FOUND_FAULT)
                self._run("the benchmark", self.benchmark_command(draft, names), log, fine)
                require_results(draft, log)
        return gbench.read_document(results)

    def verify(self, log: Path) -> None:
        if self.project.verify:
            self._run("verification", commands.shell(self.project.verify), log)

    def benchmark_names(self, log: Path) -> list[str]:
        listing = log.with_suffix(".txt")
        command = commands.shell(self.project.benchmark, ["--benchmark_list_tests=true"])
        to_listing = ["sh", "-c", '"$@" > "$0"', str(listing)]
        self._run("listing the benchmarks", [*to_listing, *command], log)
        if not (names := files.read_text(listing, max_bytes=gbench.MAX_FILE_BYTES).splitlines()):
            raise commands.failure("the benchmark command lists no benchmark", log)
        return names

    def _run(self, what: str, command: list[str], log: Path, fine: Sequence[int] = (0,)) -> None:
        commands.run(
            what,
            [*self.launcher, *command],
            folder=self.folder,
            log=log,
            timeout_s=self.project.timeout_s,
            fine=fine,
            deadline=self.deadline,
        )


def require_results(path: Path, log: Path) -> None:
    try:
        gbench.require_finished(gbench.read_document(path))
    except (InputError, FileNotFoundError) as error:
        raise commands.failure(f"the benchmark left no usable results ({error})", log) from None


def build_commit(
    project: Project,
    repository: Path,
    commit: str,
    tree: Path,
    log: Path,
    deadline: float = math.inf,
) -> Build:
    console.progress(f"Building {git.describe(repository, commit)}")
    git.check_out(repository, commit, tree)
    command = commands.shell(project.build)
    what = f"the build of {commit[:12]}"
    commands.run(
        what, command, folder=tree, log=log, timeout_s=project.timeout_s, deadline=deadline
    )
    return Build(project, tree, deadline=deadline)
