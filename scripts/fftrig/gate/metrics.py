"""What is judged of a benchmark that works, and which changes are too small to count."""

from collections.abc import Sequence
from enum import StrEnum

from fftrig.gate.policy import Thresholds
from fftrig.gbench import Trial, number
from fftrig.units import MISSING, duration

LEAST_PLAN_CHANGE_S = 1e-3
HARMLESS_ERROR = 0.1  # Of the bound. Errors near zero change by large factors.


class Metric(StrEnum):
    TIME = "time"
    PLAN_TIME = "plan_time"
    ERROR = "error"

    @property
    def label(self) -> str:
        return self.replace("_", " ")

    def spell(self, value: float | None) -> str:
        if self is Metric.ERROR:
            return MISSING if value is None else f"{value:.2e}"
        return duration(value)

    def min_effect(self, limits: Thresholds, level: float) -> float:
        """The smallest relative change that matters, from a value of about `level`."""
        if self is Metric.PLAN_TIME:
            return max(limits.min_plan_effect, LEAST_PLAN_CHANGE_S / level)
        return limits.min_error_growth if self is Metric.ERROR else limits.min_effect


def plan_times(trials: Sequence[Trial]) -> list[float]:
    """What disturbs a process's timings slows its compiler too."""
    calm = [trial for trial in trials if trial.is_usable]
    return [seconds for seconds in _values(calm, "plan_cold_s") if seconds > 0]


def errors(trials: Sequence[Trial]) -> list[float]:
    return _values(trials, "rel_l2_error")


def error_bound(trials: Sequence[Trial]) -> float | None:
    return max(_values(trials, "error_bound"), default=None)


def harmless_error(bound: float | None) -> float:
    return HARMLESS_ERROR * (bound or 0.0)


def _values(trials: Sequence[Trial], key: str) -> list[float]:
    return [value for trial in trials if (value := number(trial.fields, key)) is not None]
