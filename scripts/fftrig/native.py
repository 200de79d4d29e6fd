"""Finds and starts the native programs."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NoReturn

from fftrig.errors import InputError

IN_WHEEL = Path(__file__).with_name("bin")


def folder(needed: str) -> Path:
    found = os.environ.get("FFTRIG_BIN_DIR") or (IN_WHEEL.is_dir() and IN_WHEEL)
    if not found:
        raise InputError(
            f"this verb needs {needed}, which a Python-only install lacks; "
            "set FFTRIG_BIN_DIR to the folder of fftrig-tool, or use build/bin/fftrig"
        )
    return Path(found).absolute()


def program(name: str) -> Path:
    path = folder(name) / name
    if not os.access(path, os.X_OK):
        raise InputError(f"{path}: no such program; build it with `cmake --build build`")
    os.environ["FFTRIG_COMMAND_PYTHON"] = sys.executable  # The first to try for Python adapters.
    return path


def become(name: str, arguments: Sequence[str]) -> NoReturn:
    """Replaces this process, so that signals and the exit status need no relaying."""
    path = program(name)
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):  # The program would inherit that.
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(path, [str(path), *arguments])


def output_of(name: str, arguments: Sequence[str]) -> str:
    """What it prints, or nothing if it fails."""
    command = [str(program(name)), *arguments]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    return "" if done.returncode else done.stdout.decode(errors="replace")


def run(name: str, arguments: Sequence[str]) -> int:
    return run_to_its_end([str(program(name)), *arguments])


def run_to_its_end(command: Sequence[str], variables: Mapping[str, str] | None = None) -> int:
    """Relays a request to stop, and outlives it. Returns the exit status as a shell would."""
    stops = (signal.SIGINT, signal.SIGTERM)
    with subprocess.Popen(command, env=variables, close_fds=False) as child:
        handlers = [signal.signal(stop, lambda sent, _: child.send_signal(sent)) for stop in stops]
        status = child.wait()
    for stop, handler in zip(stops, handlers, strict=True):
        signal.signal(stop, handler)
    return status if status >= 0 else 128 - status
