"""Reads text as people save it, and writes files that are never seen half-written."""

import codecs
import csv
import hashlib
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from fftrig.errors import InputError

MIB = 2**20

# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_ENCODING_BY_MARK = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def read_text(path: Path, *, max_bytes: int) -> str:
    """Reads UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends."""
    with path.open("rb") as file:
        too_large = path.stat().st_size > max_bytes
        data = b"" if too_large else file.read(max_bytes + 1)  # A pipe has no size.
    if too_large or len(data) > max_bytes:
        raise InputError(f"{path}: larger than the limit of {max_bytes // MIB} MiB")
    try:
        text = data.decode(_encoding_of(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _ENCODING_BY_MARK.items():
        if data.startswith(mark):
            return encoding
    # Our formats start with ASCII, which in UTF-16 has one zero byte.
    return {0: "utf-16-be", 1: "utf-16-le"}.get(data[:2].find(0), "utf-8-sig")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write, which takes the place of `path` if the block succeeds."""
    if path.is_symlink() or (path.exists() and not path.is_file()):
        yield path  # Such as /dev/stdout, which must not be replaced.
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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


def identity(path: Path) -> tuple[int, int] | None:
    """Tells a new file from the one that an earlier run left."""
    return (path.stat().st_ino, path.stat().st_mtime_ns) if path.exists() else None
