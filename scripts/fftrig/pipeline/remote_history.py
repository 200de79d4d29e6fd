"""Keeps the nightly job's memory in the project's own remote, for runners that keep nothing.

It is one commit with no parents, under a ref that clones do not fetch.
"""

import tempfile
from pathlib import Path

from fftrig import files
from fftrig.errors import InputError
from fftrig.history.store import open_history
from fftrig.pipeline import git
from fftrig.pipeline.nightly_folder import DATABASE, STATE_FILE, NightlyFolder

REF = "refs/fftrig/history"
REMOTE = "origin"
_AUTHOR = {
    f"GIT_{role}_{part}": "fftrig" if part == "NAME" else "fftrig@localhost"
    for role in ("AUTHOR", "COMMITTER")
    for part in ("NAME", "EMAIL")
}


def was_pulled(repository: Path) -> bool:
    return bool(_last_exchanged(repository))


def pull(repository: Path, folder: NightlyFolder) -> bool:
    """False if the remote has no history yet."""
    if not git.git(repository, "ls-remote", REMOTE, REF):
        return False
    with folder.claimed(), tempfile.TemporaryDirectory(dir=folder.path) as scratch:
        if folder.database.exists() and not _is_as_exchanged(repository, folder.database):
            raise InputError(
                f"{folder.database} has changes that {REMOTE} lacks; `fftrig history push` sends "
                "them, or move the file away to drop them"
            )
        git.git(repository, "fetch", "--no-tags", "--no-recurse-submodules", REMOTE, REF)
        commit = git.resolve(repository, "FETCH_HEAD")
        tree = Path(scratch, "tree")
        tree.mkdir()
        _git_in(repository, tree, Path(scratch), "read-tree", "--reset", "-u", commit)
        with open_history(tree / DATABASE):
            pass  # What is no history replaces nothing.
        with files.replacing(folder.database) as draft:
            (tree / DATABASE).replace(draft)
        if (tree / folder.previous.name).is_dir():
            folder.take_as_previous(tree / folder.previous.name)
        git.git(repository, "update-ref", REF, commit)
    return True


def push(repository: Path, folder: NightlyFolder) -> None:
    """Fails if someone else has pushed since the last pull."""
    with open_history(folder.database):
        pass  # This also undoes what a killed writer left half done.
    with folder.claimed(), tempfile.TemporaryDirectory() as scratch:
        kept = [folder.database, *folder.previous.glob("results/*.json")]
        kept += folder.previous.glob(STATE_FILE)
        names = [str(path.relative_to(folder.path)) for path in kept]
        _git_in(repository, folder.path, Path(scratch), "add", "--force", "--", *names)
        tree = _git_in(repository, folder.path, Path(scratch), "write-tree")
        message = ("--no-gpg-sign", "-m", "Benchmark history")
        commit = git.git(repository, "commit-tree", *message, tree, variables=_AUTHOR)
        lease = f"--force-with-lease={REF}:{_last_exchanged(repository)}"
        try:
            git.git(repository, "push", "--no-verify", lease, REMOTE, f"{commit}:{REF}")
        except git.GitError as error:
            if "stale info" not in str(error):
                raise
            raise InputError(
                f"{REMOTE} has a newer history; move {folder.database} away, run "
                "`fftrig history pull`, and make your change again"
            ) from None
        git.git(repository, "update-ref", REF, commit)


def _git_in(repository: Path, tree: Path, scratch: Path, *arguments: str) -> str:
    """With an index and a work tree of its own, so that the user's stay as they are."""
    variables = {
        "GIT_DIR": git.git(repository, "rev-parse", "--absolute-git-dir"),
        "GIT_WORK_TREE": str(tree),
        "GIT_INDEX_FILE": str(scratch / "index"),
    }
    return git.git(tree, *arguments, variables=variables)


def _last_exchanged(repository: Path) -> str:
    return git.resolve_all(repository, [REF]).get(REF, "")


def _is_as_exchanged(repository: Path, database: Path) -> bool:
    if not (commit := _last_exchanged(repository)):
        return False
    ours = git.git(repository, "hash-object", "--no-filters", "--", str(database))
    return ours == git.git(repository, "rev-parse", f"{commit}:{DATABASE}")
