"""Arguments that several verbs share."""

import argparse
import importlib.util
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from fftrig.authorship import PLOT_FORMATS
from fftrig.errors import InputError


def parser_for(verb: str, description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        prog=f"fftrig {verb}", description=description, allow_abbrev=False
    )


def whole_number(allowed: range) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or len(text) > 18 or int(text) not in allowed:
            raise argparse.ArgumentTypeError(
                f"must be a whole number from {allowed[0]} to {allowed[-1]}, not '{text}'"
            )
        return int(text)

    return parse


def name(text: str) -> str:
    if not text.strip() or not text.isprintable():
        raise argparse.ArgumentTypeError(f"must be printable text, not {text!r}")
    return text.strip()


def parse_with_benchmark_flags(
    parser: argparse.ArgumentParser, arguments: Sequence[str]
) -> tuple[argparse.Namespace, tuple[str, ...]]:
    parser.epilog = "Arguments after -- go to the benchmark, as in: -- --benchmark_filter=sort"
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return parser.parse_args(arguments[:end]), tuple(arguments[end + 1 :])


def add_work_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="keep results and logs in this new folder"
    )


@contextmanager
def work_folder(chosen: Path | None) -> Iterator[Path]:
    """A temporary one is kept after an error, whose message may point to a log in it."""
    folder = chosen or Path(tempfile.mkdtemp(prefix="fftrig-"))
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise InputError(f"{folder}: not empty; results in it could be taken for new ones")
    yield folder.resolve()
    if not chosen:
        shutil.rmtree(folder)


def add_plot_formats(parser: argparse.ArgumentParser) -> None:
    def parse(text: str) -> list[str]:
        formats = [name.strip() for name in text.lower().split(",")]
        if not set(formats) <= set(PLOT_FORMATS):
            raise argparse.ArgumentTypeError(f"takes {', '.join(PLOT_FORMATS)}, not '{text}'")
        return formats

    parser.add_argument(
        "--plot-formats",
        type=parse,
        default=PLOT_FORMATS,
        metavar="LIST",
        help="of the stand-alone plots: svg, png, pdf (default: all)",
    )


def require_report_libraries() -> None:
    """Fails now, and not after a long sweep."""
    for name in ("matplotlib", "jinja2", "rich", "bs4"):
        if importlib.util.find_spec(name) is None:
            raise ModuleNotFoundError(name=name)
