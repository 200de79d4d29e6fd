"""Measures two versions in alternating fresh processes, adds rounds for the benchmarks that are
still undecided, and judges them like `fftrig compare`. A version is a Google Benchmark program, a
folder in which the project is already built, or a commit."""

import argparse
import os
import shlex
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from fftrig.errors import InputError
from fftrig.gate import settling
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
    gate_options.require_harmless_outputs(flags, [Path(v) for v in versions.values()])

    with options.work_folder(flags.out) as folder, ExitStack() as stack:
        base, new = (
            replace(build, arguments=extra) for build in _builds(versions, project, folder, stack)
        )
        comparison = run_ab(base, new, policy, folder)
        again = _with_more_rounds(flags, project.max_rounds)
        return gate_options.deliver(settling.after_ab(comparison, again, extra), flags)


def _with_more_rounds(flags: argparse.Namespace, rounds: int) -> list[str]:
    words = [flags.base, flags.new, "--max-rounds", str(min(4 * rounds, ROUNDS[-1]))]
    if flags.config not in (None, DEFAULT_FILE):
        words += ["--config", str(flags.config)]
    if flags.min_effect:
        words += ["--min-effect", f"{100 * flags.min_effect:g}%"]
    for name, higher_is_better in flags.counter:
        words += ["--counter", f"{name}={'higher' if higher_is_better else 'lower'}"]
    return words


def _builds(
    versions: dict[str, str], project: Project, folder: Path, stack: ExitStack
) -> list[Build]:
    refs = {side: version for side, version in versions.items() if not Path(version).exists()}
    paths = {side: version for side, version in versions.items() if side not in refs}
    repository = git.open_repository(project.repository, folder) if refs else project.repository
    if not isinstance(repository, Path):  # Two paths are no reason to fetch from a URL.
        return [_existing(version, project) for version in versions.values()]
    for version in paths.values():
        _require_no_commit(version, repository)
    builds = {side: _existing(version, project) for side, version in paths.items()}
    commits = {side: git.resolve(repository, ref) for side, ref in refs.items()}
    for side, commit in commits.items():
        tree = stack.enter_context(git.temporary_worktree(repository, folder / f"tree-{side}"))
        builds[side] = build_commit(project, repository, commit, tree, folder / f"{side}.log")
    return [builds[side] for side in versions]


def _require_no_commit(path: str, repository: Path) -> None:
    commit = None
    with suppress(git.GitError, FileNotFoundError):  # Paths need no repository, and no git.
        commit = git.resolve(repository, path)
    if commit:
        kind = "folder" if Path(path).is_dir() else "file"
        raise InputError(
            f"'{path}' is ambiguous: it is both a {kind} and a commit; "
            f"write ./{path} for the {kind}, or {path}~0 for the commit"
        )


def _existing(version: str, project: Project) -> Build:
    path = Path(version).absolute()
    if path.is_dir():
        return Build(project, path)
    if not os.access(path, os.X_OK):
        raise InputError(f"{version}: not a program; `fftrig compare` judges stored results")
    return Build(replace(project, benchmark=shlex.quote(str(path))), Path.cwd())
