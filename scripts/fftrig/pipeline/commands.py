"""Runs a project's commands, with their output in a log."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Container, Sequence
from pathlib import Path

from fftrig.console import printable
from fftrig.errors import InputError

LOG_TAIL_LINES = 15
_LOG_TAIL_BYTES = 4096


class CommandError(InputError):
    """A command of the project failed or hung."""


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
) -> None:
    log.parent.mkdir(parents=True, exist_ok=True)
    # A fresh checkout of fftrig itself has no .venv, and can use this Python.
    environment = {"FFTRIG_PYTHON": sys.executable, **os.environ}
    with (
        log.open("wb") as output,
        subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as child,
    ):
        try:
            status = child.wait(timeout_s)
        except subprocess.TimeoutExpired:
            raise failure(f"{what} took more than {timeout_s} s", log) from None
        finally:
            if child.returncode is None:  # Whatever it started goes too, and frees the device.
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGKILL)
    if status not in fine:
        raise failure(f"{what} ended with status {status}", log)


def failure(cause: str, log: Path) -> CommandError:
    with log.open("rb") as file:
        file.seek(max(log.stat().st_size - _LOG_TAIL_BYTES, 0))
        lines = file.read().decode(errors="replace").splitlines()[-LOG_TAIL_LINES:]
    return CommandError("\n  ".join([f"{cause}; see {log}", *map(printable, lines)]))
