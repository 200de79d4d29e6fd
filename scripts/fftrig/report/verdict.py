"""Which machine to choose, in sentences."""

from collections.abc import Callable, Sequence

from fftrig.report.hardware import Lineup, Machine
from fftrig.report.labels import in_words
from fftrig.report.summary import TIE
from fftrig.units import counted, duration, factor

MOST_DECIDING = 3
DECIDING_SHARE = 0.6  # Transforms are named until they make up this much of the lead.

Cost = Callable[[Machine], float | None]  # Lower is better.


def verdict(lineup: Lineup) -> list[str]:
    """The first sentence stands alone. The others are for the measures that all machines have."""
    sentences = [_on_speed(lineup)]
    if any(machine.best_library != machine.library for machine in lineup.machines):
        sentences.append(_on_best_libraries(lineup))
    elif any(len(machine.sweep.libraries) > 1 for machine in lineup.machines):
        sentences.append("No other library runs the whole mix faster on any of them.")
    costs: dict[str, Cost] = {"for the money": lambda m: m.mix_cost, "per joule": lambda m: m.mix_j}
    for measure, cost in costs.items():
        if all(map(cost, lineup.machines)):
            sentences.append(_on_work(lineup.machines, measure, cost))
    return sentences


def _best_two(machines: Sequence[Machine], cost: Cost) -> tuple[Machine, Machine, float]:
    first, second, *_ = sorted(machines, key=lambda machine: cost(machine) or 0.0)
    return first, second, (cost(second) or 0.0) / (cost(first) or 1.0)


def _on_speed(lineup: Lineup) -> str:
    first, second, lead = _best_two(lineup.machines, lambda machine: machine.mix_s)
    if lead <= TIE:
        rest = ", and no other is faster" if len(lineup.machines) > 2 else ""
        return (
            f"{first.name} and {second.name} are level for this mix with {lineup.library}{rest}: "
            f"{duration(first.mix_s)} and {duration(second.mix_s)}, within {TIE - 1:.0%}."
        )
    rival = f"the next, {second.name}" if len(lineup.machines) > 2 else second.name
    return (
        f"{first.name} is fastest for this mix with {first.library}, at {factor(lead)} the speed "
        f"of {rival}{_deciding(lineup, first, second)}."
    )


def _deciding(lineup: Lineup, winner: Machine, rival: Machine) -> str:
    rows = zip(winner.cases, lineup.calls, winner.seconds, rival.seconds, strict=True)
    saved = [(calls * (theirs - ours), case) for case, calls, ours, theirs in rows]
    if len(saved) == 1:
        return f", on its one transform, {in_words(saved[0][1])}"
    gains = sorted((pair for pair in saved if pair[0] > 0), key=lambda pair: -pair[0])
    total = sum(seconds for seconds, _ in gains)
    names: list[str] = []
    share = 0.0
    for seconds, case in gains[:MOST_DECIDING]:
        if share < DECIDING_SHARE:
            names.append(in_words(case))
            share += seconds / total
    listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    standing = winner.standing_against(rival)
    losses = standing.losses if standing else 0
    but = f", though it is slower in {losses} of {counted(len(saved), 'transform')}"
    return f"; {share:.0%} of the time it gains is in {listed}{but if losses else ''}"


def _on_best_libraries(lineup: Lineup) -> str:
    first, second, lead = _best_two(lineup.machines, lambda machine: machine.best_library_s)
    one, other = (f"{machine.name} with {machine.best_library}" for machine in (first, second))
    outcome = f"is fastest, at {factor(lead)} the speed of" if lead > TIE else "is level with"
    return f"With the best library on each, {one} {outcome} {other}."


def _on_work(machines: Sequence[Machine], measure: str, cost: Cost) -> str:
    first, second, lead = _best_two(machines, cost)
    if lead <= TIE:
        return f"{first.name} and {second.name} are level in work {measure}."
    return f"{first.name} does the most work {measure}, {factor(lead)} that of {second.name}."
