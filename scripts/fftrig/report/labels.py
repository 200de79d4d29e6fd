"""How pages and plots name a transform, and the key to those names."""

from collections.abc import Sequence

from fftrig import charts
from fftrig.grouping import grouped
from fftrig.sweep import Case

COUNT_KEY = "Ki is 1024, and Mi is 1024 × 1024."

_MARKS_KEY = "A word after : describes an axis, and one after + the whole transform."
_TYPES = {"c2c": "complex", "r2c": "real to complex", "c2r": "complex to real", "r2r": "real"}


def in_words(case: Case) -> str:
    batch = f", batch of {case.batch}" if case.batch > 1 else ""
    return f"{case.descriptor} ({_TYPES.get(case.type, case.type)}, {_size(case)}{batch})"


def with_family(case: Case) -> str:
    family = f"{charts.label(case.family, 12)}: " if case.family else ""
    return family + charts.label(case.descriptor, 24)


def short_labels(cases: Sequence[Case]) -> list[str]:
    """Only the size, the type and any marks, wherever those tell the cases apart."""

    def short(case: Case) -> str:
        kind = "" if case.type == "c2c" else f"{case.type} "
        marked = case.transform[4:].removeprefix(f"{case.m}.").replace("x", "×")
        size = _size(case) if case.is_plain else marked
        return kind + size + (f" M={case.m}" if case.m > 1 else "")

    alike = grouped(cases, short)
    return [short(case) if len(alike[short(case)]) == 1 else case.descriptor for case in cases]


def short_key(cases: Sequence[Case]) -> str:
    parts = ["A short label is the size of a complex transform"]
    types = {case.type for case in cases} - {"c2c"}
    parts += [f"{name} is {words}" for name, words in _TYPES.items() if name in types]
    if m := next((case.m for case in cases if case.m > 1), None):
        parts.append(f"M={m} means {m} interleaved transforms")
    return "; ".join(parts) + "."


def descriptor_key(cases: Sequence[Case]) -> str:
    """Spells out the case that has the most parts."""
    case = max(
        cases,
        key=lambda each: (each.is_plain, each.batch == each.m * each.k, each.m > 1, each.k > 1),
    )
    name = charts.label(case.descriptor, 40)
    count = f"{case.m} interleaved transforms" if case.m > 1 else "a transform"
    times = f", in a batch of {case.k}" if case.k > 1 else ""
    return (
        f"{name} is {count} of size {_size(case)}{times}. The four letters: single or double "
        "precision, complex or real, forward or backward, in or out of place."
    ) + ("" if all(each.is_plain for each in cases) else f" {_MARKS_KEY}")


def _size(case: Case) -> str:
    return "×".join(map(str, case.lengths))
