"""Runs a project's commands, with their output in a log."""

import math
import os
import subprocess
import sys
import time
from collections.abc import Container, Sequence
from pathlib import Path

from fftrig.console import printable
from fftrig.errors import InputError

LOG_TAIL_LINES = 15
_LOG_TAIL_BYTES = 4096

# Kills the command's own process group when our pipe to it closes. So nothing that it started
# holds on to the device after a time-out, or even after this process has been killed.
_TETHER = 'exec 3<&0; (read -r _ <&3; kill -9 0) & exec "$@" </dev/null 3<&-'


class CommandError(InputError):
    """A command of the project failed or hung."""


class OutOfTimeError(Exception):
    """The time that was set aside for some work has run out."""


def shell(command: str, arguments: Sequence[str] = ()) -> list[str]:
    """The arguments go after the command's own, and the shell never reads them as code."""
    return ["sh", "-ec", f'{command} "$@"' if arguments else command, "sh", *arguments]


def run(
    what: str,
    command: Sequence[str],
    *,
    folder: Path,
    log: Path,
    timeout_s: int,
    fine: Container[int] = (0,),
    deadline: float = math.inf,
) -> None:
    """`deadline` is on the monotonic clock."""
    if (left_s := deadline - time.monotonic()) <= 0:
        raise OutOfTimeError
    log.parent.mkdir(parents=True, exist_ok=True)
    # A fresh checkout of fftrig itself has no .venv, and can use this Python.
    environment = {"FFTRIG_PYTHON": sys.executable, **os.environ}
    with (
        log.open("wb") as output,
        subprocess.Popen(
            ["sh", "-c", _TETHER, "sh", *command],
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as child,
    ):
        try:
            status = child.wait(min(timeout_s, left_s))
        except subprocess.TimeoutExpired:
            if left_s < timeout_s:
                raise OutOfTimeError from None
            raise failure(f"{what} took more than {timeout_s} s", log) from None
    if status not in fine:
        raise failure(f"{what} ended with status {status}", log)


def failure(cause: str, log: Path) -> CommandError:
    with log.open("rb") as file:
        file.seek(max(log.stat().st_size - _LOG_TAIL_BYTES, 0))
        lines = file.read().decode(errors="replace").splitlines()[-LOG_TAIL_LINES:]
    return CommandError("\n  ".join([f"{cause}; see {log}", *map(printable, lines)]))
