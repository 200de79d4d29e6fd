"""What a history holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fftrig.environment import Environment
from fftrig.gate import metrics
from fftrig.gate.metrics import Metric
from fftrig.units import MISSING


class Kind(StrEnum):
    STEP = "step"
    DRIFT = "drift"


class Measurement(NamedTuple):
    """One benchmark in one run."""

    status: str  # ok, failed or inconclusive.
    median_s: float | None = None
    plan_cold_s: float | None = None
    rel_l2_error: float | None = None
    error_bound: float | None = None

    def value_of(self, metric: Metric) -> float | None:
        """Positive, if there is one. All harmless errors count as the largest of them."""
        if metric is not Metric.ERROR:
            return self.median_s if metric is Metric.TIME else self.plan_cold_s
        if self.rel_l2_error is None:
            return None
        return max(self.rel_l2_error, metrics.harmless_error(self.error_bound), 0.0) or None


@dataclass(frozen=True)
class Run:
    id: int
    machine: str
    commit: str  # As it was given, which may be abbreviated or no commit of git's at all.
    date: str  # ISO 8601 in UTC, which sorts as text.
    environment: Environment
    hash: str = ""  # Empty if no repository has placed the commit.
    position: int = 0  # Among all runs, oldest code first.
    baseline: str = ""  # The library that is judged, if not all are.

    @property
    def revision(self) -> str:
        return self.hash or self.commit


@dataclass(frozen=True)
class Acceptance:
    """A change that is known: its kind, and the runs at which it began and was last seen."""

    kind: Kind
    first: Run
    last: Run
    note: str


class Quantity(str):
    """What can regress besides the metrics that have trends: a gated counter, or the status."""

    @property
    def label(self) -> str:
        return str(self)

    def spell(self, value: float | None) -> str:
        return MISSING if value is None else f"{value:.6g}"


STATUS = Quantity("status")  # The benchmark ran, and no longer does.


def metric_named(name: str) -> Metric | Quantity:
    return Metric(name) if name in tuple(Metric) else Quantity(name)


def ratio_of(before: float | None, after: float | None) -> float | None:
    """A counter can be zero or less, and a status has no size."""
    return after / before if before and after and min(before, after) > 0 else None


class Standing(StrEnum):
    SUSPECTED = "suspected"  # An A/B run could not decide, so the next night tries again.
    OPEN = "open"
    FIXED = "fixed"
    ACCEPTED = "accepted"
    CLEARED = "cleared"  # An A/B run showed that it is not the code.


@dataclass(frozen=True)
class Regression:
    """What the nightly job's A/B runs have found out about one worsening of one benchmark."""

    name: str
    metric: Metric | Quantity
    kind: Kind
    standing: Standing
    good: Run  # From before it.
    first: Run  # The first that showed it.
    last: Run  # The one at which it got its standing.
    before: float | None = None
    after: float | None = None
    note: str = ""
    candidates: tuple[str, ...] = ()  # The commits that may have caused it, the newest first.
    skipped: tuple[str, ...] = ()  # Those that bisection could not judge.

    @property
    def key(self) -> tuple[str, str, int]:
        return self.name, self.metric, self.first.id

    @property
    def ratio(self) -> float | None:
        return ratio_of(self.before, self.after)

    @property
    def bad_commit(self) -> str:
        """The oldest that is known to have it."""
        return (*self.candidates, self.first.revision)[0]

    @property
    def untested(self) -> list[str]:
        """The newest candidate is known to be bad."""
        return [commit for commit in self.candidates[1:] if commit not in self.skipped]


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNVERIFIED = "unverified"  # The project's own verification failed.
    BROKEN = "broken"  # The job could not do its work.


@dataclass(frozen=True)
class Night:
    """The verdict of one nightly job."""

    date: str
    commit: str
    outcome: Outcome
    headline: str
    settings: str  # The path of the job's settings file, for commands to paste.
    is_hosted: bool  # The history came from the repository's remote, and goes back there.
    can_filter: bool  # The benchmark program takes --benchmark_filter.

    @property
    def passed(self) -> bool:
        return self.outcome is Outcome.PASSED


@dataclass(frozen=True)
class Trend:
    """One metric of one benchmark on one machine, over the runs that measured it, oldest first."""

    machine: str
    name: str
    metric: Metric
    runs: Sequence[Run]
    values: NDArray[np.float64]
    latest_status: str  # In the machine's last run: ok, failed, inconclusive or absent.
    acceptances: Sequence[Acceptance] = ()
    regressions: Sequence[Regression] = ()
    hardware: str = ""  # Named if other hardware took turns with the machine's usual one.
    baseline: str = ""  # Of the last run that has the benchmark.
