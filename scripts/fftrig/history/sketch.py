"""The geometry of a trend's picture, which a template turns into SVG.

A site has a picture for each of thousands of benchmarks, too many to draw with matplotlib.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from fftrig.history.labels import Label, place
from fftrig.history.records import Run, Trend
from fftrig.history.shape import Shape

CHARACTER = 7.3  # Pixels, in the labels' font.
MOST_DOTS = 120  # The latest runs get a dot that names its commit.


@dataclass(frozen=True)
class Frame:
    """The plotting area, in pixels."""

    name: str
    width: int
    height: int
    most_runs: int | None = None  # The latest.
    dates: int = 0


WIDE = Frame("wide", 1040, 260, dates=8)
NARROW = Frame("narrow", 280, 170, most_runs=60, dates=3)
SPARK = Frame("spark", 140, 28, most_runs=70)


@dataclass(frozen=True)
class Sketch:
    frame: Frame
    points: str  # As the `d` of a path with round ends.
    lines: str
    dots: Sequence[tuple[float, float, Run, float]] = ()  # x, y, run, value.
    labels: Sequence[Label] = ()
    dates: Sequence[tuple[float, str]] = ()
    ticks: Sequence[tuple[float, float]] = ()  # y, value.


def sketch(trend: Trend, shape: Shape, frame: Frame) -> Sketch:
    count = len(trend.runs)
    first = max(count - (frame.most_runs or count), 0)

    def x(run: float) -> float:
        return (run - first + 0.5) * frame.width / (count - first)

    def y(log: float) -> float:
        return frame.height * (shape.high - log) / (shape.high - shape.low)

    logs, shown = shape.logs.tolist(), range(first, count)
    lines = []
    for start, stop, before, after in shape.lines:
        if stop > first:
            edge = max(start, first - 0.5)
            there = before + (after - before) * (edge - start) / (stop - start)
            lines.append(f"M{x(edge):.1f} {y(there):.1f}L{x(stop):.1f} {y(after):.1f}")
    named = shown[-MOST_DOTS:] if frame is WIDE else shown[:0]
    points = "".join(f"M{x(n):.1f} {y(logs[n]):.1f}h0" for n in shown[: len(shown) - len(named)])
    if not frame.dates:
        return Sketch(frame, points, "".join(lines))

    marks = [(x(run), change) for run, change in shape.marks if run >= first - 0.5]
    return Sketch(
        frame,
        points,
        "".join(lines),
        dots=[(x(n), y(logs[n]), trend.runs[n], math.exp(logs[n])) for n in named],
        labels=place(marks, frame.width, CHARACTER),
        dates=[(x(n), trend.runs[n].date[:10]) for n in dated(shown, frame.dates)],
        ticks=[(y(math.log(value)), value) for value in shape.ticks],
    )


def dated(runs: range, most: int) -> range:
    """The runs whose dates are written, far enough from each other and from the edges."""
    step = math.ceil(len(runs) / most)
    return runs[(step - 1) // 2 : len(runs) - int(0.35 * len(runs) / most + 0.49) : step]
