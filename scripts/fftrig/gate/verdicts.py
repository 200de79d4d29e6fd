"""What a comparison finds."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from fftrig.errors import Exit

# The pipeline tells these cases by the start of a judgement's reason.
FAILS_ON_BOTH_SIDES = "fails on both sides"
ERROR_GREW = "the error grew"


class Verdict(StrEnum):
    """From worst to best."""

    FAILED = "failed"
    SLOWER = "slower"
    INCONCLUSIVE = "inconclusive"
    REMOVED = "removed"
    FASTER = "faster"
    ADDED = "added"
    SAME = "same"

    def fails_gate(self, strict: bool) -> bool:
        doubtful = (Verdict.INCONCLUSIVE, Verdict.REMOVED) if strict else ()
        return self in (Verdict.FAILED, Verdict.SLOWER, *doubtful)


@dataclass(frozen=True)
class Change:
    """A quantity that was timed on both sides."""

    verdict: Verdict
    base_s: float
    new_s: float
    ratio: float
    low: float
    high: float
    p_value: float


@dataclass(frozen=True)
class CounterChange:
    """A gated counter. `slower` stands for worse, in whichever direction that is."""

    name: str
    verdict: Verdict
    base: float
    new: float
    p_value: float


@dataclass(frozen=True)
class Judgement:
    name: str
    verdict: Verdict
    reason: str = ""
    time: Change | None = None
    plan_time: Change | None = None
    counters: tuple[CounterChange, ...] = ()
    suspect: bool = False  # Looks worse, but the evidence cannot carry the verdict.


@dataclass(frozen=True)
class Comparison:
    judgements: tuple[Judgement, ...]  # The worst first.
    warnings: tuple[str, ...]
    settle_command: str = ""  # Would decide the suspects.
    baseline: str = ""  # The library that was judged, if not all were.

    @property
    def suspects(self) -> list[Judgement]:
        return [judgement for judgement in self.judgements if judgement.suspect]

    def counts(self) -> Mapping[Verdict, int]:
        return Counter(judgement.verdict for judgement in self.judgements)

    def exit_status(self, strict: bool) -> Exit:
        fails = any(verdict.fails_gate(strict) for verdict in self.counts())
        return Exit.FOUND_FAULT if fails else Exit.FINE


def severity(judgement: Judgement) -> tuple[int, bool, float]:
    """Sorts the worst first. Suspects lead all that does not fail the gate."""
    size = abs(math.log(judgement.time.ratio or 1.0)) if judgement.time else 0.0
    return list(Verdict).index(judgement.verdict), not judgement.suspect, -size
