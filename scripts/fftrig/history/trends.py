"""Reads a history as trends: one for each benchmark, machine and metric."""

from collections.abc import Iterator, Sequence

import numpy as np

from fftrig import benchmark_names
from fftrig.gate.metrics import Metric
from fftrig.grouping import grouped
from fftrig.history import machines
from fftrig.history.records import Measurement, Quantity, Regression, Run, Trend
from fftrig.history.store import History


def trends(history: History, machine: str | None = None) -> Iterator[Trend]:
    """One at a time, so that memory does not grow with the number of benchmarks.

    A benchmark's time comes first, even if it never had one, and then its other metrics.
    """
    runs = history.runs(machine)
    lanes = [
        (lane, own[-1], lane[-1].environment.device or "unknown hardware" if index else "")
        for own in grouped(runs, lambda run: run.machine).values()
        for index, lane in enumerate(machines.lanes(own))
    ]
    acceptances = grouped(history.acceptances(runs), lambda entry: entry[0])
    regressions = grouped(history.regressions(), lambda regression: regression.name)
    for names, found in _benchmarks(history, runs):
        accepted = [entry[1:] for name in names for entry in acceptances.get(name, ())]
        confirmed = [each for name in names for each in regressions.get(name, ())]
        for lane, latest, hardware in lanes:
            present, ids = [run for run in lane if run.id in found], {run.id for run in lane}
            stored = [each for each in confirmed if each.first.id in ids]
            for metric in Metric if present or stored else ():
                points = [(r, v) for r in present if (v := found[r.id].value_of(metric))]
                own = [each for each in stored if _home(each) is metric]
                if points or own or metric is Metric.TIME:
                    yield Trend(
                        latest.machine,
                        names[-1],
                        metric,
                        [run for run, _ in points],
                        np.array([value for _, value in points], dtype=np.float64),
                        found[latest.id].status if latest.id in found else "absent",
                        [each for of, each in accepted if of == metric and each.first.id in ids],
                        own,
                        hardware,
                        present[-1].baseline if present else latest.baseline,
                    )


def _home(regression: Regression) -> Metric:
    """What has no trend of its own is shown with the time."""
    return Metric.TIME if isinstance(regression.metric, Quantity) else regression.metric


def _benchmarks(
    history: History, runs: Sequence[Run]
) -> Iterator[tuple[list[str], dict[int, Measurement]]]:
    """Each with the names that it has had, the newest last.

    Names that differ only in a flag, such as the number of repeats, are one benchmark unless some
    run has both.
    """
    position = {run.id: run.position for run in runs}
    for names in grouped(history.names(), benchmark_names.identity).values():
        parts = {name: history.measurements(name) for name in names}
        whole = {run: each for part in parts.values() for run, each in part.items()}
        if len(names) == 1 or len(whole) < sum(map(len, parts.values())):
            yield from (([name], part) for name, part in parts.items())
        else:
            newest = {n: max((position.get(r, -1) for r in parts[n]), default=-1) for n in names}
            yield sorted(names, key=newest.__getitem__), whole
