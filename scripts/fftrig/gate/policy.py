"""How large and how certain a change must be to count: the [gate] table of a settings file."""

from dataclasses import dataclass, fields
from fnmatch import fnmatchcase

from fftrig.toml_table import Table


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
class Policy:
    thresholds: Thresholds = Thresholds()
    patterns: tuple[Pattern, ...] = ()
    false_alarm_rate: float = 0.01  # Per comparison, however many benchmarks it has.
    process_noise: float = 0.01  # Assumed where there are too few processes to measure it.

    def thresholds_for(self, name: str) -> Thresholds | None:
        found = (each.thresholds for each in self.patterns if matches(each.match, name))
        return next(found, self.thresholds)


_THRESHOLD_KEYS = tuple(field.name for field in fields(Thresholds))


def read_policy(settings: Table) -> Policy:
    gate = settings.table("gate")
    gate.allow_only(*_THRESHOLD_KEYS, "false_alarm_rate", "process_noise", "pattern")
    thresholds = _read_thresholds(gate, Thresholds())
    return Policy(
        thresholds,
        tuple(_read_pattern(table, thresholds) for table in gate.tables("pattern")),
        gate.fraction("false_alarm_rate", Policy.false_alarm_rate),
        gate.fraction("process_noise", Policy.process_noise),
    )


def _read_pattern(table: Table, defaults: Thresholds) -> Pattern:
    table.allow_only("match", "ignore", *_THRESHOLD_KEYS)
    thresholds = None if table.get("ignore", False) else _read_thresholds(table, defaults)
    return Pattern(table.required_text("match"), thresholds)


def _read_thresholds(table: Table, defaults: Thresholds) -> Thresholds:
    return Thresholds(*(table.fraction(key, getattr(defaults, key)) for key in _THRESHOLD_KEYS))
