"""Finds the verb and turns errors into exit statuses.

A verb's module is imported only when it is asked for, so native verbs load no library.
"""

import importlib
import io
import os
import signal
import sys
import traceback
from collections.abc import Sequence

from fftrig import __version__, native
from fftrig.errors import Exit, InputError, message_of

NATIVE_VERBS = {
    "devices": "list the devices",
    "verify": "check transforms against FFTW, without timing",
    "describe": "turn a row-major shape into a descriptor and back, and show the passes",
    "generate": "print kernel source, with no device",
    "aot": "compile transforms ahead of time",
    "cache": "show, list, clear or warm the disk cache",
    "tune": "search for faster schedules, and keep them in a tuning file",
}
PYTHON_VERBS = {
    "run": "verify, time and report",
    "plan-time": "time plan creation: JIT, memory cache, disk cache, AOT",
    "report": "render stored results; several machines side by side",
    "record": "write the transforms of an unchanged cuFFT, FFTW or fftrig program as a suite",
    "accelerate": "run an unchanged cuFFT program on fftrig",
    "merge": "join the shards of a sweep",
    "compare": "the regression gate: judge new results against a base",
    "ab": "measure two builds or commits in alternation, and judge them",
    "history": "store runs, find change points, write the site",
    "bisect": "find the commit behind a slowdown",
    "nightly": "the unattended pipeline, for cron",
    "init": "write fftrig.toml and a GitHub or GitLab workflow for your project",
    "comment": "post or update the gate's comment on a pull request",
}


def usage() -> str:
    verbs = (f"  {verb:<12}{job}" for verb, job in (NATIVE_VERBS | PYTHON_VERBS).items())
    return "\n".join(
        [
            "usage: fftrig VERB [ARGUMENT...]",
            "",
            *verbs,
            "",
            "`fftrig VERB --help` explains a verb, and `fftrig --version` prints the version.",
            "Exit status: 0 fine, 1 a wrong result or a regression, 2 bad usage or input.",
        ]
    )


def dispatch(arguments: Sequence[str]) -> int:
    match arguments:
        case ["-h" | "--help" | "help"]:
            print(usage())
        case ["--version"]:
            print(f"fftrig {__version__}")
        case [verb, *_] if verb in NATIVE_VERBS:
            native.become("fftrig-tool", arguments)
        case [verb, *rest] if verb in PYTHON_VERBS:
            module = importlib.import_module(f"fftrig.verbs.{verb.replace('-', '_')}")
            return int(module.main(rest))
        case [word, *_]:
            raise InputError(f"'{word}' is not a verb\n\n{usage()}")
        case _:
            raise InputError(f"a verb is missing\n\n{usage()}")
    return Exit.FINE


def main(arguments: Sequence[str] | None = None) -> int:
    # Unwinds as for Ctrl-C, which stops children and removes drafts and worktrees.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):  # Not every locale can spell "µs".
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return dispatch(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, as `head` does. Keep the final flush from complaining.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (InputError, OSError) as error:
        message = message_of(error)
    except ModuleNotFoundError as error:
        message = (
            f"{sys.executable} lacks the library '{error.name}'; run scripts/setup, or set "
            "FFTRIG_PYTHON to a Python with numpy, scipy, matplotlib, jinja2, rich "
            "and beautifulsoup4"
        )
    except Exception:  # Python's own status would be 1, which here means a regression.
        traceback.print_exc()
        message = "an internal error; please report it with the lines above"
    print(f"fftrig: {message}", file=sys.stderr)
    return Exit.BAD_INPUT
