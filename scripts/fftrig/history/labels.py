"""Places the labels of a picture's changes so that none covers another."""

from collections.abc import Sequence
from dataclasses import dataclass

from fftrig.history.changes import Change, worst_first
from fftrig.units import percent_change

ROWS = 3
GAP = 2.0  # Characters between two labels of one row.


@dataclass(frozen=True)
class Label:
    change: Change
    x: float  # Of the change.
    text: str  # Empty if there was no room.
    start: float  # Of the text.
    row: int


def place(marks: Sequence[tuple[float, Change]], width: float, character: float) -> list[Label]:
    """Alerts choose first. `character` is the width of a letter of fixed pitch."""
    where = {id(change): x for x, change in marks}
    taken: list[list[tuple[float, float]]] = [[] for _ in range(ROWS)]
    labels = []
    for change in worst_first(change for _, change in marks):
        x, text = where[id(change)], _text(change)
        length = character * len(text)
        start = max(min(x - length / 2, width - length), 0.0)
        low, high = start - GAP * character, start + length + GAP * character
        free = (n for n, row in enumerate(taken) if all(b < low or high < a for a, b in row))
        if (row := next(free, None)) is None:
            labels.append(Label(change, x, "", start, 0))
        else:
            taken[row].append((start, start + length))
            labels.append(Label(change, x, text, start, row))
    return labels


def _text(change: Change) -> str:
    size = percent_change(change.ratio) if change.ratio else change.metric.label
    if change.cause != "code":
        return f"{size} {change.cause}"
    return f"{size} {change.kind}, {(change.culprit or change.first_run.commit)[:8]}"
