"""Measures two versions in alternating fresh processes, adds rounds for the benchmarks that are
still undecided, and judges them like `fftrig compare`. A version is a Google Benchmark program, a
folder in which the project is already built, or a commit."""

import os
import shlex
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from fftrig.errors import InputError
from fftrig.pipeline import git
from fftrig.pipeline.ab import run_ab
from fftrig.pipeline.builds import Build, build_commit
from fftrig.pipeline.project import DEFAULT_FILE, ROUNDS, Project, read_project
from fftrig.toml_table import read_settings
from fftrig.verbs import gate_options, options


def main(arguments: Sequence[str]) -> int:
    parser = options.parser_for("ab", __doc__)
    parser.add_argument("base", metavar="BASE")
    parser.add_argument("new", metavar="NEW")
    gate_options.add_policy(parser, f"the project (default: {DEFAULT_FILE}; programs need none)")
    parser.add_argument("--max-rounds", type=options.whole_number(ROUNDS), metavar="N")
    options.add_work_folder(parser)
    gate_options.add_outputs(parser)
    flags, extra = options.parse_with_benchmark_flags(parser, arguments)

    versions = {"base": flags.base, "new": flags.new}
    project = Project(benchmark="")
    if not all(Path(version).is_file() for version in versions.values()):
        flags.config = flags.config or DEFAULT_FILE
        project = read_project(read_settings(flags.config))
    project = replace(project, max_rounds=flags.max_rounds or project.max_rounds)
    policy = gate_options.policy_from(flags)

    with options.work_folder(flags.out) as folder, ExitStack() as stack:
        base, new = (
            replace(build, arguments=extra) for build in _builds(versions, project, folder, stack)
        )
        return gate_options.deliver(run_ab(base, new, policy, folder), flags)


def _builds(
    versions: dict[str, str], project: Project, folder: Path, stack: ExitStack
) -> list[Build]:
    builds = {side: _existing(v, project) for side, v in versions.items() if Path(v).exists()}
    if refs := {side: version for side, version in versions.items() if side not in builds}:
        repository = git.open_repository(project.repository, folder)
        commits = {side: git.resolve(repository, ref) for side, ref in refs.items()}
        for side, commit in commits.items():
            tree = stack.enter_context(git.temporary_worktree(repository, folder / f"tree-{side}"))
            builds[side] = build_commit(project, repository, commit, tree, folder / f"{side}.log")
    return [builds[side] for side in versions]


def _existing(version: str, project: Project) -> Build:
    path = Path(version).absolute()
    if path.is_dir():
        return Build(project, path)
    if not os.access(path, os.X_OK):
        raise InputError(f"{version}: not a program; `fftrig compare` judges stored results")
    return Build(replace(project, benchmark=shlex.quote(str(path))), Path.cwd())
