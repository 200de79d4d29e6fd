"""Terminal output, in which users' text is never taken for markup or control codes."""

import re
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

Cell = str | tuple[str, str]  # Text, with or without a Rich style.

_UNWRAPPED = 10_000  # A log is easier to search when each row stays on its line.


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", text)


def abridged(text: str, most: int = 300) -> str:
    """A plug-in may give a whole build log as its version, or a traceback as its reason."""
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def say(text: str = "", style: str = "") -> None:
    _console().print(Text(printable(text), style), soft_wrap=True)


def progress(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[Cell]], *, align: str) -> None:
    """`align` has an `l` or an `r` for each column."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for title, side in zip(header, align, strict=True):
        table.add_column(_text(title), justify="left" if side == "l" else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(_text, row))
    _console().print(table)


def _text(cell: Cell) -> Text:
    text, style = (cell, "") if isinstance(cell, str) else cell
    return Text(printable(text), style)


def _console() -> Console:
    return Console(highlight=False, width=None if sys.stdout.isatty() else _UNWRAPPED)
