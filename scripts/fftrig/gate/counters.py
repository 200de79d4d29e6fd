"""Gates any counter of a benchmark, such as its memory or its throughput, like a time."""

from collections.abc import Sequence
from statistics import median

from fftrig.gate import rule
from fftrig.gate.findings import Finding
from fftrig.gate.policy import GatedCounter
from fftrig.gate.rule import Observation, Side
from fftrig.gate.verdicts import CounterChange
from fftrig.gbench import Trial, number

Pair = tuple[Sequence[Trial], Sequence[Trial]]


def observe(counter: GatedCounter, pair: Pair) -> Observation | None:
    """As costs, which rise when the counter gets worse. None unless both sides have it."""
    sides = [_values(counter, trials) for trials in pair]
    if not all(sides):
        return None
    values = [value for side in sides for process in side for value in process]
    lowest, highest = min(values), max(values)

    def cost(value: float) -> float:
        if lowest <= 0:  # No logarithm exists, so changes count against the largest magnitude.
            value = 2 + value / (max(highest, -lowest) or 1.0)
        return 1 / max(value, 1e-300) if counter.higher_is_better else value

    base, new = ([list(map(cost, process)) for process in side] for side in sides)
    return rule.observe(base, new)


def change(counter: GatedCounter, pair: Pair, finding: Finding) -> CounterChange:
    base, new = (median(map(median, _values(counter, trials))) for trials in pair)
    return CounterChange(counter.name, finding.change.verdict, base, new, finding.change.p_value)


def describe(counter: CounterChange) -> str:
    way = "rose" if counter.new > counter.base else "fell"
    return f"{counter.name} {way} from {counter.base:.6g} to {counter.new:.6g}"


def _values(counter: GatedCounter, trials: Sequence[Trial]) -> Side:
    def of(trial: Trial) -> list[float]:
        found = (number(row, counter.name) for row in (trial.fields, *trial.later_rows))
        return [value for value in found if value is not None]

    return list(filter(None, (of(trial) for trial in trials if trial.is_usable)))
