"""How large and how certain a change must be to count: the [gate] table of a settings file."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from fnmatch import fnmatchcase

from fftrig.race import library_of
from fftrig.toml_table import Table

DIRECTIONS = ("lower", "higher")  # In which a counter is better.


def matches(pattern: str, name: str) -> bool:
    """A shell pattern, or the very name, whatever it holds."""
    return name == pattern or fnmatchcase(name, pattern)


@dataclass(frozen=True)
class Thresholds:
    """The smallest relative changes that matter."""

    min_effect: float = 0.03
    min_plan_effect: float = 0.25
    min_error_growth: float = 0.5


@dataclass(frozen=True)
class Pattern:
    match: str
    thresholds: Thresholds | None  # None leaves the benchmarks out.


@dataclass(frozen=True)
class GatedCounter:
    name: str
    higher_is_better: bool
    min_effect: float


@dataclass(frozen=True)
class Policy:
    thresholds: Thresholds = Thresholds()
    patterns: tuple[Pattern, ...] = ()
    false_alarm_rate: float = 0.01  # Per comparison, however many benchmarks it has.
    process_noise: float = 0.01  # Assumed where there are too few processes to measure it.
    # Google Benchmark's own measure of memory, which needs no setting to be understood.
    counters: tuple[GatedCounter, ...] = (GatedCounter("max_bytes_used", False, 0.25),)
    baseline: str = ""  # The one library whose benchmarks are judged. Without it, all are.

    def thresholds_for(self, name: str) -> Thresholds | None:
        """None if the benchmark is not judged."""
        return None if self.is_peers(name) else self.listed_thresholds(name)

    def thresholds_or_defaults(self, name: str) -> Thresholds:
        return self.thresholds_for(name) or Thresholds()

    def is_peers(self, name: str) -> bool:
        return bool(self.baseline) and library_of(name) != self.baseline

    def listed_thresholds(self, name: str) -> Thresholds | None:
        """Whichever library it is of. None if a pattern ignores it."""
        found = (each.thresholds for each in self.patterns if matches(each.match, name))
        return next(found, self.thresholds)


_THRESHOLD_KEYS = tuple(field.name for field in fields(Thresholds))


def read_policy(settings: Table, min_effect: float | None = None) -> Policy:
    """A `min_effect` for times goes before that of [gate], but not before a pattern's own."""
    gate = settings.table("gate")
    gate.allow_only(
        *_THRESHOLD_KEYS, "false_alarm_rate", "process_noise", "pattern", "counter", "baseline"
    )
    written = _read_thresholds(gate, Thresholds())
    thresholds = replace(written, min_effect=min_effect or written.min_effect)
    return Policy(
        thresholds,
        tuple(_read_pattern(table, thresholds) for table in gate.tables("pattern")),
        gate.fraction("false_alarm_rate", Policy.false_alarm_rate),
        gate.fraction("process_noise", Policy.process_noise),
        _read_counters(gate.tables("counter"), written),
        gate.get("baseline", "").strip(),
    )


def _read_counters(tables: Sequence[Table], defaults: Thresholds) -> tuple[GatedCounter, ...]:
    counters = {counter.name: counter for counter in Policy.counters}
    for table in tables:
        table.allow_only("name", "better", "min_effect", "ignore")
        name = table.required_text("name")
        if table.get("ignore", False):
            counters.pop(name, None)
            continue
        if (better := table.get("better", "").strip().lower()) not in DIRECTIONS:
            raise table.error("better", 'must be "lower" or "higher"')
        min_effect = table.fraction("min_effect", defaults.min_effect)
        counters[name] = GatedCounter(name, better == "higher", min_effect)
    return tuple(counters.values())


def _read_pattern(table: Table, defaults: Thresholds) -> Pattern:
    table.allow_only("match", "ignore", *_THRESHOLD_KEYS)
    thresholds = None if table.get("ignore", False) else _read_thresholds(table, defaults)
    return Pattern(table.required_text("match"), thresholds)


def _read_thresholds(table: Table, defaults: Thresholds) -> Thresholds:
    return Thresholds(*(table.fraction(key, getattr(defaults, key)) for key in _THRESHOLD_KEYS))
