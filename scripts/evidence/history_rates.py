"""How often the change detector is right, on real series and on seeded simulations.

cd scripts && python3 -m evidence.history_rates [--timings CSV...] [--nights CSV...]

A file of timings has the columns `benchmark`, `process` and then the samples, all of the same code.
Each process stands for a night. A file of nights has one series, in its column `value`.
"""

import argparse
import csv
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from evidence.timings import read_timings
from fftrig.gate.policy import Thresholds
from fftrig.gate.rule import Floats
from fftrig.history.records import Kind
from fftrig.history.shifts import Shift, course_of

NIGHTS = 100
SPIKE_SHARE = 0.02
SHUFFLES = 20
LEAST = math.log1p(Thresholds.min_effect)


def detect(logs: Floats) -> Sequence[Shift]:
    return course_of(logs, LEAST).shifts


def places_step(logs: Floats, night: int, ratio: float) -> bool:
    found = detect(logs + math.log(ratio) * (np.arange(len(logs)) >= night))
    return any(each.kind is Kind.STEP and abs(each.start - night) <= 1 for each in found)


def simulated_rates(series: int, seed: int, spike_share: float) -> dict[str, float]:
    random = np.random.default_rng(seed)

    def noisy(signal: ArrayLike = 0.0) -> Floats:
        spikes = np.where(random.random(NIGHTS) < spike_share, random.uniform(1.1, 2, NIGHTS), 1)
        return np.asarray(random.normal(0, 0.02, NIGHTS) + np.asarray(signal) + np.log(spikes))

    def finds_step() -> bool:
        night = int(random.integers(5, NIGHTS - 5))
        return places_step(noisy(), night, 1.1)

    def reports_drift(start: int) -> bool:
        found = detect(noisy(math.log(1.003) * np.maximum(np.arange(NIGHTS) - start, 0)))
        return any(each.after > each.before for each in found)

    trials: dict[str, Callable[[], bool]] = {
        "A 10% step is placed within one night": finds_step,
        "A drift of 0.3% a night is reported": lambda: reports_drift(0),
        "The same drift, only 25 nights old, is reported": lambda: reports_drift(NIGHTS - 25),
        "A flat series gets a change": lambda: bool(detect(noisy())),
    }
    return {name: sum(trial() for _ in range(series)) / series for name, trial in trials.items()}


def read_series(path: Path) -> list[Floats]:
    return list(np.log(np.median(read_timings(path), axis=2)))


def _real_row(path: Path, seed: int) -> str:
    random, series = np.random.default_rng(seed), read_series(path)
    shuffled = [random.permutation(logs) for logs in series for _ in range(SHUFFLES)]
    shares = [
        np.mean([bool(detect(logs)) for logs in shuffled]),
        *(np.mean([places_step(s, len(s) // 2, ratio) for s in shuffled]) for ratio in (1.1, 1.5)),
    ]
    changed = f"{sum(bool(detect(logs)) for logs in series)} of {len(series)}"
    cells = [path.stem, str(len(series[0])), changed, *(f"{share:.1%}" for share in shares)]
    return f"| {' | '.join(cells)} |"


def _nights_line(path: Path) -> str:
    logs = np.log([float(row["value"]) for row in csv.DictReader(path.read_text().splitlines())])
    mornings = sum(bool(detect(logs[:count])) for count in range(1, len(logs) + 1))
    course = course_of(logs, LEAST)
    return (
        f"{path.stem}: {len(course.shifts)} changes and {2 if course.modes else 1} modes in "
        f"{len(logs)} nights; read night by night, {mornings} mornings show a change"
    )


def _lines(timings: list[Path], nights: list[Path], series: int, seed: int) -> Iterator[str]:
    if timings:
        yield "| Data | Nights | Changed, in order | Shuffled | 10% step found | 50% step found |"
        yield "| --- | ---: | ---: | ---: | ---: | ---: |"
        yield from (_real_row(path, seed) for path in timings)
    yield from map(_nights_line, nights)
    yield f"\n| Event | No spikes | Spikes on {SPIKE_SHARE:.0%} of nights |"
    yield "| --- | ---: | ---: |"
    calm, spiky = (simulated_rates(series, seed, share) for share in (0.0, SPIKE_SHARE))
    for event in calm:
        yield f"| {event} | {calm[event]:.1%} | {spiky[event]:.1%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--timings", type=Path, nargs="+", default=[])
    parser.add_argument("--nights", type=Path, nargs="+", default=[])
    parser.add_argument("--series", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    for line in _lines(**vars(parser.parse_args())):
        print(line, flush=True)


if __name__ == "__main__":
    main()
