"""The nightly job's folder. It changes only what it can tell is its own."""

import fcntl
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from fftrig import authorship, files
from fftrig.errors import InputError
from fftrig.pipeline import git

STATE_VERSION = 1
STATE_FILE = "night.json"
DATABASE = "history.db"
_IN_A_NIGHT = (
    *(STATE_FILE, f".{STATE_FILE}.*.tmp", "verified", "verify.log", "srun.log", "build-*.log"),
    *("results", "against-*", "tree"),
)


@dataclass(frozen=True)
class NightlyFolder:
    path: Path

    @property
    def database(self) -> Path:
        return self.path / DATABASE

    @property
    def site(self) -> Path:
        return self.path / "site"

    @property
    def tonight(self) -> Path:
        return self.path / "tonight"

    @property
    def previous(self) -> Path:
        return self.path / "previous"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Refuses a folder that holds the user's things under our names, or that is in use."""
        if not self.path.exists():
            files.write_atomically(self.path / ".gitignore", "*\n")
        if strange := next(self._strangers(), None):
            raise InputError(
                f"{strange}: the nightly job did not make this, and would overwrite it; move it "
                "away, or set nightly.folder to a folder that only fftrig uses"
            )
        with (self.path / "lock").open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(f"{self.path}: another nightly job is still running") from None
            yield

    def begin(self, state: dict[str, str]) -> None:
        _remove(self.tonight)
        content = json.dumps({"version": STATE_VERSION, **state})
        files.write_atomically(self.tonight / STATE_FILE, content)

    def take_as_previous(self, night: Path) -> None:
        _remove(self.previous)
        night.rename(self.previous)

    def _strangers(self) -> Iterator[Path]:
        for night in (self.tonight, self.previous):
            yield from _strangers_in(night)
        # Every job, of the first release too, makes the lock first and then the history.
        was_used = (self.path / "lock").is_file()
        for tree in (self.path / "checkout", self.path / "base"):
            if _has_content(tree) and not (
                was_used and self.database.exists() and _is_detached(tree)
            ):
                yield tree
        if _has_content(mirror := self.path / git.MIRROR) and not was_used:
            yield mirror
        if authorship.is_users(index := self.site / "index.html"):
            yield index


def read_state(night: Path) -> dict[str, str]:
    """Empty if there is none that this version can use."""
    try:
        state = json.loads((night / STATE_FILE).read_text())
    except (OSError, ValueError):
        return {}
    is_ours = isinstance(state, dict) and state.keys() >= {"commit", "date", "settings"}
    return state if is_ours and state.get("version") == STATE_VERSION else {}


def _has_content(path: Path) -> bool:
    return any(path.iterdir()) if path.is_dir() else path.is_symlink() or path.exists()


def _strangers_in(night: Path) -> Iterator[Path]:
    if night.is_symlink() or night.is_file():
        yield night
    elif night.exists():
        names = _IN_A_NIGHT if read_state(night) else (f".{STATE_FILE}.*.tmp",)
        yield from (p for p in night.iterdir() if not any(fnmatchcase(p.name, n) for n in names))


def _is_detached(tree: Path) -> bool:
    """A linked worktree on no branch, as the job makes them."""
    if not (tree / ".git").is_file():
        return False
    try:
        return not git.git(tree, "branch", "--show-current")
    except git.GitError:  # Its repository has been cloned anew.
        return True


def _remove(night: Path) -> None:
    """The state goes last, so that what a kill leaves is still known as ours."""
    if night.exists():
        for path in sorted(night.iterdir(), key=lambda path: path.name == STATE_FILE):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
        night.rmdir()
