"""Runs somebody's program with lib/preload loaded into it, and reads the calls that it counted."""

import argparse
import os
import re
import shutil
import struct
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from fftrig import native
from fftrig.errors import InputError

_SLOT = struct.Struct("=Q1016s")  # As in lib/preload/tally.cpp. The first of a file holds no calls.


class Calls(NamedTuple):
    library: str  # The one that ran them.
    descriptor: str  # Empty if fftrig cannot name the transform.
    remark: str


@dataclass(frozen=True)
class Run:
    status: int
    counts: Mapping[Calls, int]  # The most frequent first.
    was_reached: bool  # Whether any process loaded the library.


def parse(
    parser: argparse.ArgumentParser, arguments: Sequence[str]
) -> tuple[argparse.Namespace, list[str]]:
    """The flags, and the command."""
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="-- COMMAND...")
    flags = parser.parse_args(arguments)
    command = flags.command[1:] if flags.command[:1] == ["--"] else flags.command
    if not command:
        parser.error("the command is missing; give it after --")
    if not shutil.which(command[0]):
        raise InputError(f"{command[0]}: no such program")
    return flags, command


def knows_cufft() -> bool:
    return b"cufftXtExec" in _library().read_bytes()


def run(command: Sequence[str], *, accelerates: bool, beside: Path | None = None) -> Run:
    """The counts pass through a folder in `beside`, which other machines of a job can share."""
    with tempfile.TemporaryDirectory(
        prefix=".fftrig-", dir=beside, ignore_cleanup_errors=True
    ) as name:
        folder = Path(name).absolute()
        status = native.run_to_its_end(command, _environment(folder, accelerates))
        counts = _read_slots(folder) + _read_suites(folder)
        ordered = sorted(counts.items(), key=lambda each: (-each[1], each[0]))
        return Run(status, dict(ordered), (folder / "reached").exists())


def why_nothing(done: Run, libraries: str) -> str:
    if not done.was_reached:
        return "the program took no preloaded library; it may be static, 32-bit or setuid"
    return (
        f"the program executed no plan of a shared {libraries}. It may have stopped early, "
        "linked its FFT statically, looked it up with dlsym, or cleared LD_PRELOAD"
    )


def _library() -> Path:
    return (
        native.folder("libfftrig-preload.so") / "../libexec/fftrig/libfftrig-preload.so"
    ).resolve(strict=True)


def _environment(folder: Path, accelerates: bool) -> dict[str, str]:
    variables = dict(os.environ, FFTRIG_TALLY=str(folder))

    def put_first(name: str, entry: object) -> None:
        variables[name] = ":".join(filter(None, (str(entry), variables.get(name))))

    library = _library()
    if " " in str(library):  # LD_PRELOAD would split the path.
        put_first("LD_LIBRARY_PATH", library.parent)
    put_first("LD_PRELOAD", library.name if " " in str(library) else library)
    if accelerates:
        variables["FFTRIG_ACCELERATE"] = "1"
    else:
        variables["FFTRIG_RECORD"] = str(folder / "suites")
    return variables


def _read_slots(folder: Path) -> Counter[Calls]:
    counts: Counter[Calls] = Counter()
    for path in folder.glob("calls-*"):
        for calls, name in _SLOT.iter_unpack(path.read_bytes()[_SLOT.size :]):
            if calls:
                parts = name.rstrip(b"\0").decode(errors="replace").split("\t", 2)
                counts[Calls(*parts)] += calls
    return counts


def _read_suites(folder: Path) -> Counter[Calls]:
    """A program with fftrig's first release in it writes these instead."""
    counts: Counter[Calls] = Counter()
    for path in folder.glob("suites/*.txt"):
        for descriptor, calls in re.findall(r"^(\S+) calls=(\d+)", path.read_text(), re.MULTILINE):
            counts[Calls("fftrig", descriptor, "")] += int(calls)
    return counts
