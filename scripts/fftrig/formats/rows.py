"""The rows of Google Benchmark's JSON, for the readers of other formats to fill."""

from collections.abc import Iterable, Mapping
from typing import Any

Row = dict[str, Any]
Converted = tuple[Row, list[list[Row]]]  # The context, and the rows of each benchmark.

SAMPLES_FIELD = "fftrig_samples"  # How many samples a row sums up, where they were not kept.
SPREAD_FIELD = "fftrig_spread"  # Their standard deviation, over the row's time.


def timed(name: str, seconds: Iterable[float], counters: Mapping[str, Any]) -> list[Row]:
    return [{**counters, **_row(name, each)} for each in seconds]


def summed_up(
    name: str, seconds: float, samples: int, spread: float, counters: Mapping[str, Any]
) -> list[Row]:
    return [{**counters, **_row(name, seconds), SAMPLES_FIELD: samples, SPREAD_FIELD: spread}]


def failed(name: str, message: str) -> list[Row]:
    return [{**_row(name, 0.0), "error_occurred": True, "error_message": message}]


def skipped(name: str, message: str) -> list[Row]:
    return [{**_row(name, 0.0), "skipped": True, "skip_message": message}]


def commit(identifier: object, is_dirty: object) -> str:
    """As fftrig's own results spell it."""
    if identifier in (None, "", "unversioned", "unknown"):
        return "unknown"
    return f"{identifier}-dirty" if is_dirty else str(identifier)


def _row(name: str, seconds: float) -> Row:
    return {"name": name, "run_type": "iteration", "real_time": seconds, "time_unit": "s"}
