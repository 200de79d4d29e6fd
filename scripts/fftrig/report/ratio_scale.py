"""A scale for speed-ups, on which a loss looks as large as a win of the same factor."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from fftrig import charts
from fftrig.report.outliers import largest_ordinary
from fftrig.report.summary import TIE

_LEAST_REACH = 1.25  # Closer in, noise would fill the plot.


@dataclass(frozen=True)
class RatioScale:
    reach: float  # log2 of the largest factor, either way, that is drawn to scale.

    @classmethod
    def fitting(cls, speedups: Iterable[float]) -> "RatioScale":
        factors = (max(speedup, 1 / speedup) for speedup in speedups)
        return cls(math.log2(max(_LEAST_REACH, largest_ordinary(factors))))

    def cuts(self, speedup: float) -> bool:
        return abs(math.log2(speedup)) > 1.1 * self.reach

    def length(self, speedup: float) -> float:
        return max(-1.1 * self.reach, min(math.log2(speedup), 1.1 * self.reach))

    def limits(self, room: float) -> tuple[float, float]:
        """With `room`, as a share of the reach, for the label of the longest bar."""
        return -(1.1 + room) * self.reach, (1.1 + room) * self.reach

    def spell(self, speedup: float, arrows: str) -> str:
        """`arrows` mark a win and a loss that run off the scale."""
        return (f"{arrows[speedup < 1]} " if self.cuts(speedup) else "") + spell_ratio(speedup)

    def ticks(self) -> tuple[list[float], list[str]]:
        step = math.ceil(self.reach / 3)
        wins = [2.0**power for power in range(step, int(self.reach) + 1, step)]
        wins = wins or [1.5 if 2**self.reach >= 1.5 else _LEAST_REACH]
        speedups = sorted([1.0, *wins, *(1 / win for win in wins)])
        names = [f"{speedup:.{2 if speedup < 1 else 6}g}×" for speedup in speedups]
        return list(map(math.log2, speedups)), names


def spell_ratio(speedup: float) -> str:
    return f"{speedup:.2f}" if 0.1 <= speedup < 10 else f"{float(f'{speedup:.3g}'):g}"


def colour_of(speedup: float) -> str:
    return charts.BLUE if speedup > TIE else charts.VERMILION if speedup < 1 / TIE else charts.GREY
