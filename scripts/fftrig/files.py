"""Reads text as people save it, and writes files that are never seen half-written."""

import codecs
import csv
import fcntl
import hashlib
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from fftrig.errors import InputError

MIB = 2**20

_MOST_LINKS = 40  # As many as Linux follows.


def read_text(path: Path, *, max_bytes: int) -> str:
    """Reads UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends."""
    from bs4.dammit import UnicodeDammit  # Verbs that read no text work without it.

    with path.open("rb") as file:
        too_large = path.stat().st_size > max_bytes
        data = b"" if too_large else file.read(max_bytes + 1)  # A pipe has no size.
    if too_large or len(data) > max_bytes:
        raise InputError(f"{path}: larger than the limit of {max_bytes // MIB} MiB")
    if not data:
        return ""
    # The first encoding that fits wins. Detectors that guess from the letters misread short files.
    decoded = UnicodeDammit(
        data.removeprefix(codecs.BOM_UTF32_LE),  # Version 4.11 takes this mark for UTF-16's.
        user_encodings=[json.detect_encoding(data), "cp1252", "latin-1"],
    )
    return (decoded.unicode_markup or "").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write, which takes the place of `path` if the block succeeds.

    A link stays a link, and a file keeps its mode. A stream, such as /dev/stdout, is added to.
    """
    if is_stream(path):
        with tempfile.TemporaryDirectory(prefix="fftrig-") as folder:
            yield (draft := Path(folder, "draft"))
            _append(draft, path)
        return
    target = Path(os.path.realpath(path)) if path.is_symlink() else path
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name[:50]}.{os.getpid()}.tmp")
    try:
        earlier = target.stat()
    except FileNotFoundError:
        earlier = None
    try:
        if earlier:
            draft.touch(0o600)  # What was private stays so while it is written.
        yield draft
        if earlier:
            with suppress(PermissionError):
                os.chown(draft, earlier.st_uid, earlier.st_gid)
            draft.chmod(earlier.st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def is_stream(path: Path) -> bool:
    return _descriptor(path) is not None or (path.exists() and not path.is_file())


def _descriptor(path: Path) -> int | None:
    """The open file of this process that a path such as /dev/stdout stands for."""
    own = os.path.realpath("/dev/fd")
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == own:
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _append(draft: Path, stream: Path) -> None:
    sys.stdout.flush()
    # Opened anew, a redirected file would get a position of its own, and outputs would overlap.
    descriptor = _descriptor(stream)
    with (
        draft.open("rb") as source,
        stream.open("ab") if descriptor is None else os.fdopen(os.dup(descriptor), "wb") as sink,
    ):
        shutil.copyfileobj(source, sink)


def require_distinct(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuses an output that is an input or another output, under whatever name."""

    def place(path: Path) -> object:
        return (path.stat().st_dev, path.stat().st_ino) if path.exists() else os.path.realpath(path)

    taken = {place(path): f"the input {path}" for path in inputs if path}
    for path in outputs:
        if path and path.is_dir():
            raise InputError(f"{path}: a folder, where the name of a file is needed")
        if path and not is_stream(path):
            if place(path) in taken:
                raise InputError(f"{path}: would replace {taken[place(path)]}; choose another name")
            taken[place(path)] = f"the output {path}"


@contextmanager
def sole_writer_of(folder: Path) -> Iterator[None]:
    """Makes the folder and locks it, which leaves no file in it."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # Some network file systems cannot lock a folder.
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(
                    f"{folder}: another fftrig is writing to it; wait, or choose another --out"
                ) from None
        yield
    finally:
        os.close(descriptor)


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)


def file_stem(name: str) -> str:
    """A harmless file name for any text. The digest keeps different texts apart."""
    readable = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:60] or "x"
    return f"{readable}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"


def write_csv(path: Path | None, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Without a path it prints. No text can become a spreadsheet formula, and None is empty."""

    def as_text(cell: object) -> object:
        is_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
        return f"'{cell}" if is_formula else cell

    with ExitStack() as stack:
        file = sys.stdout
        if path:
            draft = stack.enter_context(replacing(path))
            file = stack.enter_context(draft.open("w", encoding="utf-8", errors="replace"))
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(map(as_text, row) for row in rows)
