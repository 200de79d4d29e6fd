"""Which runs can be compared with each other."""

from collections.abc import Sequence
from dataclasses import replace

from fftrig.environment import environment_of
from fftrig.gbench import Fields, text
from fftrig.grouping import grouped
from fftrig.history.records import Run
from fftrig.history.segments import SHORTEST_SERIES

LEAST_POOLED_HOSTS = 3
POOL = "any host with "


def default_machine(context: Fields) -> str:
    method = environment_of(context).method.values()
    parts = (text(context, "host_name") or "unknown", text(context, "device_id"), *method)
    return " ".join(filter(None, parts))


def is_named(run: Run) -> bool:
    """The user chose the machine's name."""
    host = run.environment.host or "unknown"
    return not f"{run.machine} ".startswith((f"{host} ", POOL))


def are_apart(one: Run, other: Run) -> bool:
    """They belong to different jobs. A job that names no machine goes wherever it is run."""
    are_named = is_named(one) and is_named(other)
    is_other_method = one.environment.method != other.environment.method
    return is_other_method or (are_named and one.machine != other.machine)


def pool_name(machine: str, host: str, device: str) -> str:
    return f"{POOL}{device or 'unknown hardware'}{machine.removeprefix(host or 'unknown')}"


def pooled(runs: Sequence[Run]) -> list[Run]:
    """Hosted runners have a new name for nearly each run. Like hardware is then one machine."""
    passing = [
        run
        for own in grouped(runs, lambda run: run.machine).values()
        for run in own
        if len(own) < SHORTEST_SERIES and not is_named(run)
    ]
    pools = grouped(
        passing, lambda r: pool_name(r.machine, r.environment.host, r.environment.device)
    )
    names: dict[int, str] = {}
    for name, members in pools.items():
        # Machines that stay measure side by side, on the same nights.
        nights = {(run.commit, run.date[:10]) for run in members}
        hosts = min(len({run.machine for run in members}), len(nights))
        if hosts >= LEAST_POOLED_HOSTS and 2 * hosts > len(members):
            names |= {run.id: name for run in members}
    return [replace(run, machine=names[run.id]) if run.id in names else run for run in runs]


def lanes(runs: Sequence[Run]) -> list[list[Run]]:
    """Splits one machine's runs so that no lane goes back to hardware that it has left.

    A lasting change of hardware is a step in one lane. Hardware that only takes turns gets another,
    where its speed cannot pass for a change in the code.
    """

    def overlap(one: list[Run], other: list[Run]) -> bool:
        return one[0].position < other[-1].position and other[0].position < one[-1].position

    found: list[list[list[Run]]] = []
    by_device = grouped(runs, lambda run: run.environment.device).values()
    for own in sorted(by_device, key=len, reverse=True):
        free = (lane for lane in found if not any(overlap(own, other) for other in lane))
        # One run does not yet show whether new hardware has come to stay.
        if own != [runs[-1]] and (lane := next(free, None)):
            lane.append(own)
        else:
            found.append([own])
    return [sorted((r for own in lane for r in own), key=lambda r: r.position) for lane in found]
