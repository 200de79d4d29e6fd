"""Each benchmark's earlier times, from which the gate learns its noise."""

from collections.abc import Sequence
from pathlib import Path

from fftrig.environment import environment_of, require_one_method
from fftrig.errors import InputError
from fftrig.gate.metrics import Metric
from fftrig.gbench import Fields
from fftrig.history import machines
from fftrig.history.store import History, open_history
from fftrig.history.trends import trends


def past_times(db: Path, context: Fields, machine: str | None) -> dict[str, Sequence[float]]:
    """Each benchmark's times, oldest first, on the machine of results that have this context."""
    with open_history(db) as history:
        machine = machine or _machine_of(history, context)
        stored = [run.environment for run in history.runs(machine)]
        require_one_method([context], f"the results and the history of '{machine}'", stored)
        return _times_on(history, machine, context)


def _times_on(history: History, machine: str, context: Fields) -> dict[str, Sequence[float]]:
    """Of the lane that has the context's hardware, or else of the usual one."""
    device = environment_of(context).device
    times: dict[str, Sequence[float]] = {}
    for trend in trends(history, machine):
        is_like = any(run.environment.device == device for run in trend.runs)
        if trend.metric is Metric.TIME and trend.runs and (is_like or not trend.hardware):
            times[trend.name] = trend.values.tolist()
    return times


def _machine_of(history: History, context: Fields) -> str:
    runs, place, own = history.runs(), environment_of(context), machines.default_machine(context)
    known = sorted({run.machine for run in runs})
    for name in (own, machines.pool_name(own, place.host, place.device)):
        if name in known:
            return name
    if len(known) != 1:
        listed = ", ".join(f"'{name}'" for name in known) or "none"
        raise InputError(f"the history has no machine '{own}'; give --machine. It has {listed}")
    return known[0]
