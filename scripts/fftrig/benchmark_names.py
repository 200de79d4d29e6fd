"""Which names stand for the same benchmark, and which for different ones."""

import re
from collections.abc import Iterable

from fftrig.grouping import grouped

# Google Benchmark writes into a name how long to measure, which leaves what is measured alone.
_FLAG = r"/((min_time|min_warmup_time|iterations|repeats):[0-9.]+|process_time|real_time)"
_KEPT = r"/(manual_time|threads:[0-9]+)"
_SUFFIX = re.compile(rf"({_FLAG}|{_KEPT}){{0,8}}( #[0-9]+)?\Z")


def numbered(name: str, position: int) -> str:
    """Tells apart the benchmarks of one program that share a name: x, x #2, x #3."""
    return f"{name} #{position}" if position > 1 else name


def identity(name: str) -> str:
    """The name without its flags, such as /repeats:9."""
    stem = _stem(name)
    return stem + re.sub(_FLAG, "", name[len(stem) :])


def counterparts(names: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """For each name that has one, the known name of the same benchmark.

    Flags are overlooked only where that leaves one candidate on each side, since x/iterations:1
    and x/iterations:100 can be two benchmarks of one program.
    """
    own, others = dict.fromkeys(names), dict.fromkeys(known)
    found = {name: name for name in own if name in others}
    candidates = grouped((name for name in others if name not in own), identity)
    for key, group in grouped((name for name in own if name not in others), identity).items():
        if len(group) == len(candidates.get(key, ())) == 1:
            found[group[0]] = candidates[key][0]
    return found


def filter_expression(names: Iterable[str]) -> str:
    """For --benchmark_filter: selects at least these benchmarks, whatever flags they have."""
    return f"{_any_stem(names)}(/[a-z_]+(:[0-9.]+)?| #[0-9]+)*$"


def readable_filter(names: Iterable[str]) -> str:
    """For people to paste. It may select a few benchmarks more."""
    return f"{_any_stem(names)}(/|$)"


def _any_stem(names: Iterable[str]) -> str:
    # Google Benchmark uses POSIX extended expressions, in which only these may be escaped.
    stems = (re.sub(r"[\\.\[()*+?{|^$]", r"\\\g<0>", _stem(name)) for name in names)
    return f"^({'|'.join(dict.fromkeys(stems))})"


def _stem(name: str) -> str:
    return _SUFFIX.sub("", name, count=1)
