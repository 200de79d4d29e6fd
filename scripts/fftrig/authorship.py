"""Tells the files that fftrig wrote in an output folder from the user's files of the same name."""

import re
from collections.abc import Iterable
from pathlib import Path

from fftrig import files
from fftrig.errors import InputError

RESULTS, TABLE, PAGE = "results.json", "results.csv", "report.html"
PLOT_FORMATS = ("svg", "png", "pdf")
PLOT_CREATOR = "Drawn by fftrig"  # Goes into the metadata of every plot.

_END_BYTES = files.MIB  # Every sign is near the start or the end of its file.
_SIGNS = {
    ".json": [rb'"format_version"', rb'"planned_cases"'],
    ".csv": [rb"\A(machine,)?library,descriptor,(family|mode),status,"],
    ".html": [rb"<footer>Made by fftrig "],
    # Plots of version 0.1.0 name no creator. They are Matplotlib's, 12 inches wide and undated.
    ".svg": [rb'width="864pt"', rb"</dc:format>", rb"Matplotlib v", rb"(?s)\A(?!.*<dc:date>)"],
    ".pdf": [rb"/MediaBox \[ 0 0 864 ", rb"Matplotlib v", rb"(?s)\A(?!.*/CreationDate)"],
    ".png": [rb"IHDR\0\0\x06\x18", rb"pHYs\0\0\x13\xfe", rb"Matplotlib v"],  # At 130 dots an inch.
}


def is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        ends = file.read(_END_BYTES)
        file.seek(max(file.tell(), path.stat().st_size - _END_BYTES))
        ends += file.read()
    return PLOT_CREATOR.encode() in ends or all(re.search(s, ends) for s in _SIGNS[path.suffix])


def is_users(path: Path) -> bool:
    """Whether writing there would lose something that fftrig did not write."""
    return path.exists() and path.stat().st_size > 0 and not is_ours(path)


def obstacle(folder: Path, names: Iterable[str]) -> str:
    """Why these files cannot be written there, or nothing."""
    taken = (folder / name for name in names if is_users(folder / name))
    return next((f"{path} was not written by fftrig, and is not replaced" for path in taken), "")


def require_replaceable(folder: Path, names: Iterable[str]) -> None:
    if cause := obstacle(folder, names):
        raise InputError(f"{cause}; move it, or choose another --out")
