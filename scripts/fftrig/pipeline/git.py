"""Commits of a repository, checked out where they disturb nobody's work."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fftrig.errors import InputError


class GitError(InputError):
    pass


def git(folder: Path, *arguments: str) -> str:
    # Inside a hook, these would point every command at the user's own checkout.
    redirections = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    environment = {key: value for key, value in os.environ.items() if key not in redirections}
    done = subprocess.run(
        ["git", "-C", folder, *arguments],
        env=environment,
        capture_output=True,
        text=True,
        errors="replace",
        stdin=subprocess.DEVNULL,
    )
    if done.returncode:
        raise GitError(f"{folder}: git {arguments[0]}: {(done.stderr or done.stdout).strip()}")
    return done.stdout.strip()


def open_repository(repository: Path | str, folder: Path) -> Path:
    """A local repository is used as it is. A URL is fetched into `folder`."""
    if isinstance(repository, Path):
        git(repository, "rev-parse", "--git-dir")
        return repository
    mirror = folder / "mirror.git"
    if mirror.exists():
        git(mirror, "fetch", "--prune", "--", repository, "+refs/heads/*:refs/heads/*")
    else:
        git(folder, "clone", "--bare", "--", repository, mirror.name)
    return mirror


def resolve(repository: Path, ref: str) -> str:
    try:
        return git(repository, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    except GitError:
        raise GitError(f"{repository}: '{ref}' is not a commit") from None


def describe(repository: Path, commit: str) -> str:
    return git(repository, "show", "--no-patch", "--format=%h %s (%an)", commit)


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
