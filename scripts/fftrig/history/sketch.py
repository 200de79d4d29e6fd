"""The geometry of a trend's picture, which a template turns into SVG.

A site has a picture for each of thousands of benchmarks, too many to draw with matplotlib.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fftrig.history.changes import Analysis, Change
from fftrig.history.segments import Floats
from fftrig.history.store import Run

WIDTH, HEIGHT = 1040, 300  # Of the plotting area, in pixels.
SPARK_WIDTH, SPARK_HEIGHT, SPARK_POINTS = 140, 24, 70
MOST_DOTS = 120  # The latest runs get a dot, which names its commit.
LEAST_RANGE = 1.12  # Keeps the noise of a calm benchmark from filling the picture.


@dataclass(frozen=True)
class Sketch:
    line: str  # As the `points` of a polyline.
    fit: list[str]
    dots: list[tuple[float, float, Run, float]]  # x, y, run, value.
    marks: list[tuple[float, Change]]
    dates: list[tuple[float, str]]
    ticks: list[tuple[float, float]]  # y, value.


def sketch(analysis: Analysis) -> Sketch:
    runs, logs = analysis.trend.runs, np.log(analysis.trend.values)
    low, high = _limits(logs)
    xs = (np.arange(len(runs)) + 0.5) * (WIDTH / len(runs))

    def ys(values: ArrayLike) -> Floats:
        return np.asarray(HEIGHT * (high - np.asarray(values)) / (high - low))

    x_of = {run.id: x for run, x in zip(runs, xs.tolist(), strict=True)}
    dots = zip(xs.tolist(), ys(logs).tolist(), runs, analysis.trend.values.tolist(), strict=True)
    labelled = runs[:: math.ceil(len(runs) / 8)]
    return Sketch(
        line=_polyline(xs, ys(logs)),
        fit=[_polyline(xs[[s.start, s.stop - 1]], ys([s.first, s.last])) for s in analysis.fit],
        dots=list(dots)[-MOST_DOTS:],
        marks=[(x_of[change.first_run.id], change) for change in analysis.changes],
        dates=[(x_of[run.id], run.date[:10]) for run in labelled],
        ticks=[(float(ys(value)), math.exp(value)) for value in np.linspace(low, high, 5)],
    )


def sparkline(seconds: Floats) -> str:
    if not len(seconds):
        return ""
    chosen = np.linspace(0, len(seconds) - 1, min(len(seconds), SPARK_POINTS)).astype(int)
    logs = np.log(seconds[chosen])
    low, high = _limits(logs)
    xs = np.linspace(0, SPARK_WIDTH, len(logs), dtype=np.float64)
    return _polyline(xs, SPARK_HEIGHT * (high - logs) / (high - low))


def _limits(logs: Floats) -> tuple[float, float]:
    low, high = float(logs.min()), float(logs.max())
    reach = 0.55 * max(high - low, math.log(LEAST_RANGE))
    return (low + high) / 2 - reach, (low + high) / 2 + reach


def _polyline(xs: Floats, ys: Floats) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs.tolist(), ys.tolist(), strict=True))
