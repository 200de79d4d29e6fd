"""Commits of a repository, checked out where they disturb nobody's work."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from fftrig.errors import InputError

MIRROR = "mirror.git"


class GitError(InputError):
    pass


def git(
    folder: Path,
    *arguments: str,
    lines: Iterable[str] = (),
    variables: Mapping[str, str] | None = None,
) -> str:
    """`lines` go to its input, and `variables` into its environment."""
    # Inside a hook, these would point every command at the user's own checkout.
    redirections = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    environment = {key: value for key, value in os.environ.items() if key not in redirections}
    done = subprocess.run(
        ["git", "-C", folder, *arguments],
        env={**environment, **(variables or {})},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        input="".join(f"{line}\n" for line in lines),
    )
    if done.returncode:
        raise GitError(f"{folder}: git {arguments[0]}: {(done.stderr or done.stdout).strip()}")
    return done.stdout.strip()


def open_repository(repository: Path | str, folder: Path) -> Path:
    """A local repository is used as it is. A URL is fetched into `folder`."""
    if isinstance(repository, Path):
        git(repository, "rev-parse", "--git-dir")
        return repository
    mirror = folder / MIRROR
    if mirror.exists():
        git(mirror, "fetch", "--prune", "--", repository, "+refs/heads/*:refs/heads/*")
    else:
        git(folder, "clone", "--bare", "--", repository, mirror.name)
    return mirror


def is_repository(folder: Path) -> bool:
    try:
        return bool(git(folder, "rev-parse", "--git-dir"))
    except GitError:
        return False


def resolve(repository: Path, ref: str) -> str:
    try:
        return git(repository, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    except GitError:
        raise GitError(f"{repository}: '{ref}' is not a commit") from None


def resolve_all(repository: Path, revisions: Sequence[str]) -> dict[str, str]:
    """The hashes of those that are commits there."""
    asked = (f"{revision}^{{commit}}" for revision in revisions)
    answers = git(repository, "cat-file", "--batch-check=%(objectname)", lines=asked).splitlines()
    pairs = zip(revisions, answers, strict=True)
    return {revision: answer for revision, answer in pairs if " " not in answer}


def is_on_a_branch(repository: Path, commit: str) -> bool:
    if not resolve_all(repository, [commit]):
        return False
    return bool(git(repository, "for-each-ref", "--contains", commit, "refs/heads", "refs/remotes"))


def remote_url(repository: Path) -> str:
    """Empty if it has no `origin`."""
    return git(repository, "config", "--default=", "--get", "remote.origin.url")


def describe(repository: Path, commit: str) -> str:
    return git(
        repository, "show", "--no-patch", "--no-show-signature", "--format=%h %s (%an)", commit
    )


def check_out(repository: Path, commit: str, tree: Path) -> None:
    """Keeps untracked files, so that the next build is incremental."""
    if (tree / ".git").is_file():
        try:
            git(tree, "checkout", "--force", "--detach", commit)
            return
        except GitError:  # Left broken by a kill, or its repository is gone.
            shutil.rmtree(tree)
    git(repository, "worktree", "add", "--force", "--force", "--detach", str(tree), commit)


@contextmanager
def temporary_worktree(repository: Path, tree: Path) -> Iterator[Path]:
    try:
        yield tree
    finally:
        if (tree / ".git").is_file():
            git(repository, "worktree", "remove", "--force", "--force", str(tree))
