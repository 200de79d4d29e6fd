"""A sweep of transforms, read from the results file that docs/results-format.md describes."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from statistics import median

from fftrig import gbench, race
from fftrig.authorship import RESULTS
from fftrig.errors import InputError
from fftrig.gbench import Document, Fields, number, text
from fftrig.race import OURS

ONE_BATCH_AXIS = "cufft"  # This adapter loops on the host over the other axis.
REFERENCE_FIELD = "reference"  # In the context of a run that installs with the package.


class Status(StrEnum):
    """From best to worst."""

    OK = "ok"
    UNSUPPORTED = "unsupported"
    FAILED = "failed"
    WRONG = "wrong"


@dataclass(frozen=True)
class Result:
    """One library on one transform. Only an `ok` result has a time."""

    library: str
    adapter: str
    status: Status
    reason: str
    median_s: float | None
    spread: float | None  # Range of the middle half of the samples, over their median.
    samples: int
    rel_l2_error: float | None
    plan_cold_s: float | None
    plan_cached_s: float | None
    energy_j: float | None  # For one execution of the whole batch.

    @property
    def is_fault(self) -> bool:
        return self.status in (Status.WRONG, Status.FAILED)


@dataclass(frozen=True)
class Case:
    descriptor: str
    numpy: str
    family: str
    calls: int
    type: str
    precision: str
    lengths: tuple[int, ...]
    m: int
    k: int
    bytes: float
    flops: float
    error_bound: float
    copy_bandwidth: float | None  # Bytes per second.
    disturbed: str  # Why the timing is in doubt, or nothing.
    results: Mapping[str, Result]
    baseline: str = OURS  # The library whose speed-ups are given.

    @property
    def points(self) -> int:
        return math.prod(self.lengths)

    @property
    def batch(self) -> int:
        return math.prod(self._batches)

    @property
    def _batches(self) -> list[int]:
        between = re.findall(r"[a-z.](\d+):(?:batch|channels)(?!\.)", self.descriptor)
        return [self.m, *map(int, between), self.k]

    @property
    def is_plain(self) -> bool:
        """Whether its type and lengths say what it computes."""
        return not re.search(r"[:+]", self.descriptor) and len(self.lengths) <= 3

    @property
    def transform(self) -> str:
        """The descriptor without K and strides."""
        return re.sub(r"\*\d+|[io](-?\d+,)+-?\d+", "", self.descriptor)

    def seconds(self, library: str) -> float | None:
        result = self.results.get(library)
        return result.median_s if result else None

    def gb_per_s(self, library: str) -> float | None:
        return quotient(self.bytes / 1e9, self.seconds(library))

    def gflops(self, library: str) -> float | None:
        return quotient(self.flops / 1e9, self.seconds(library))

    def copy_fraction(self, library: str) -> float | None:
        return quotient(quotient(self.bytes, self.seconds(library)), self.copy_bandwidth)

    def excess_error(self, library: str) -> float | None:
        """The error over the bound, of a peer that is beyond it but near enough to be timed."""
        result = self.results.get(library)
        if not result or result.status is not Status.OK:
            return None
        excess = quotient(result.rel_l2_error, self.error_bound)
        return excess if excess and excess > 1 else None

    def is_looped(self, library: str) -> bool:
        """Whether its time is that of a host loop of calls, which is no fair measure of it."""
        if not self.seconds(library):
            return False
        # With more axes or another halved one, a second plan sees the other axes as a batch.
        needs_two_plans = len(self.lengths) > 3 or ":halved" in self.descriptor
        batches = sum(count > 1 for count in self._batches) + needs_two_plans
        is_packed = ":channels" in self.descriptor and self.m == 1
        return self.results[library].adapter == ONE_BATCH_AXIS and batches > 1 and not is_packed

    def speedup_over(self, peer: str) -> float | None:
        return self._speedup_over_fastest([peer])

    def speedup_over_fastest_peer(self) -> float | None:
        return self._speedup_over_fastest(peer for peer in self.results if peer != self.baseline)

    def _speedup_over_fastest(self, peers: Iterable[str]) -> float | None:
        """A host loop counts only beside another peer, where it can only lower the figure."""
        times = {peer: seconds for peer in peers if (seconds := self.seconds(peer))}
        if self.is_looped(self.baseline) or all(map(self.is_looped, times)):
            return None
        return quotient(min(times.values()), self.seconds(self.baseline))


@dataclass(frozen=True)
class Sweep:
    source: Path
    context: Fields
    libraries: Mapping[str, str]  # Their versions.
    cases: tuple[Case, ...]
    baseline: str = OURS  # The library that a summary judges; the others are its peers.
    label: str = ""  # The user's name for the machine.
    price: float | None = None

    def judging(self, library: str) -> "Sweep":
        if library not in self.libraries:
            known = ", ".join(self.libraries)
            raise InputError(f"{self.source}: has no library '{library}'; there are {known}")
        cases = tuple(replace(case, baseline=library) for case in self.cases)
        return replace(self, cases=cases, baseline=library)

    @property
    def device(self) -> str:
        return text(self.context, "device")

    @property
    def name(self) -> str:
        return f"{self.label} ({self.device})" if self.label else self.device

    @property
    def is_reference(self) -> bool:
        return REFERENCE_FIELD in self.context

    @property
    def planned_cases(self) -> int:
        return max(int(number(self.context, "planned_cases") or 0), len(self.cases))

    @property
    def peers(self) -> list[str]:
        return [library for library in self.libraries if library != self.baseline]

    @property
    def has_own_faults(self) -> bool:
        judged = race.gated_library(self.context) or OURS
        own = (case.results.get(judged) for case in self.cases)
        return any(result and result.is_fault for result in own)


def quotient(numerator: float | None, denominator: float | None) -> float | None:
    return numerator / denominator if numerator is not None and denominator else None


def read_sweep(source: Path) -> Sweep:
    """Reads a results file, or the one in the folder that `fftrig run` wrote."""
    return sweep_of(gbench.read_document(results_file(source)))


def results_file(source: Path) -> Path:
    return source / RESULTS if source.is_dir() else source


def sweep_of(document: Document) -> Sweep:
    if document.cases is None:
        raise InputError(
            f"{document.path}: not written by `fftrig run`; other Google Benchmark results "
            "work with `fftrig compare` and `fftrig history`"
        )
    samples = gbench.samples_of(document)
    cases = []
    for index, fields in enumerate(document.cases):
        try:
            cases.append(_case(fields, samples, document.context))
        except KeyError as error:
            raise InputError(f"{document.path}: cases[{index}] lacks {error}") from None
        except (TypeError, ValueError, AttributeError, OverflowError) as error:
            raise InputError(f"{document.path}: cases[{index}] is damaged: {error}") from None

    versions = race.libraries_of(document.context)
    names = [*versions, *(library for case in cases for library in case.results)]
    libraries = {name: text(versions, name) for name in names}
    sweep = Sweep(document.path, document.context, libraries, tuple(cases))
    return sweep.judging(race.baseline_among(libraries, document.context)) if libraries else sweep


def _case(fields: Fields, samples: Mapping[str, list[float]], context: Fields) -> Case:
    copy = fields.get("copy") or {}
    copy_samples = samples.get(text(copy, "benchmark"))
    results = [
        _result(each, samples.get(each["benchmark"], []), context) for each in fields["results"]
    ]
    return Case(
        descriptor=fields["descriptor"].strip(),
        numpy=text(fields.get("numpy") or {}, "text"),
        family=text(fields, "family"),
        calls=int(_amount(fields["calls"])),
        type=text(fields, "type"),
        precision=text(fields, "precision"),
        lengths=tuple(int(_amount(length)) for length in fields["lengths"]),
        m=int(_amount(fields["m"])),
        k=int(_amount(fields["k"])),
        bytes=_amount(fields["bytes"]),
        flops=_amount(fields["flops"]),
        error_bound=_amount(fields["error_bound"]),
        copy_bandwidth=_amount(copy["bytes"]) / median(copy_samples) if copy_samples else None,
        disturbed=text(fields, "disturbed"),
        results={result.library: result for result in results},
    )


def _amount(value: float) -> float:
    if not 0 <= value < math.inf:
        raise ValueError(f"{value} is negative or not finite")
    return float(value)


def _result(fields: Fields, samples: list[float], context: Fields) -> Result:
    status = Status(fields["status"])
    ordered = sorted(samples) if status is Status.OK else []
    quarter = len(ordered) // 4
    middle = median(ordered) if ordered else None
    return Result(
        library=fields["library"].strip(),
        adapter=race.adapter_of(context, fields["library"].strip()),
        status=status,
        reason=text(fields, "reason"),
        median_s=middle,
        spread=quotient(ordered[-1 - quarter] - ordered[quarter], middle) if quarter else None,
        samples=len(ordered),
        rel_l2_error=number(fields, "rel_l2_error"),
        plan_cold_s=number(fields, "plan_cold_s"),
        plan_cached_s=number(fields, "plan_cached_s"),
        energy_j=number(fields, "energy_j"),
    )
