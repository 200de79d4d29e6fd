"""The baseline's plan times against each peer's, over the transforms that both planned."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

from fftrig.plan_study.study import MODES, Study

Statistic = Callable[[Sequence[float]], float]

# What a user who sets nothing meets: a usual run, the first run, and the worst of the first run.
_HEADLINES: dict[str, tuple[str, Statistic]] = {
    "default, median": ("default", median),
    "jit, median": ("jit", median),
    "jit, slowest": ("jit", max),
}
# The nearest that a peer has to each of the baseline's modes, the best first.
_COUNTERPARTS = {
    "memory": ("memory", "jit"),
    "disk": ("disk", "default", "jit"),
    "aot": ("disk", "default", "jit"),
}


@dataclass(frozen=True)
class Comparison:
    mode: str
    peer: str
    peer_mode: str
    transforms: int
    ours_s: float
    peer_s: float

    @property
    def speedup(self) -> float:
        return self.peer_s / self.ours_s

    @property
    def share(self) -> float:
        return self.ours_s / self.peer_s


@dataclass(frozen=True)
class Shares:
    titles: Sequence[str]
    by_peer: dict[str, list[Comparison | None]]  # One for each title.


def shares(study: Study) -> Shares | None:
    columns = {
        title: {peer: _compare(study, mode, peer, mode, statistic) for peer in _peers(study)}
        for title, (mode, statistic) in _HEADLINES.items()
    }
    known = {title: column for title, column in columns.items() if any(column.values())}
    rows = {peer: [column[peer] for column in known.values()] for peer in _peers(study)}
    return Shares(list(known), rows) if known else None


def comparisons(study: Study) -> list[Comparison]:
    """The medians of each mode, against the peer's same mode or else its nearest."""

    def nearest(mode: str, peer: str) -> Comparison | None:
        found = (_compare(study, mode, peer, m, median) for m in _COUNTERPARTS.get(mode, [mode]))
        return next(filter(None, found), None)

    return [found for mode in MODES for peer in _peers(study) if (found := nearest(mode, peer))]


def _peers(study: Study) -> list[str]:
    return [library for library in study.libraries if library != study.baseline]


def _compare(
    study: Study, mode: str, peer: str, peer_mode: str, statistic: Statistic
) -> Comparison | None:
    ours, theirs = study.times(study.baseline, mode), study.times(peer, peer_mode)
    if not (shared := ours.keys() & theirs.keys()):
        return None
    ours_s, peer_s = (statistic([side[each] for each in shared]) for side in (ours, theirs))
    return Comparison(mode, peer, peer_mode, len(shared), ours_s, peer_s)
