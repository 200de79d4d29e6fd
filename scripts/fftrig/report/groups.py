"""The groups of cases that get a row, a band or a panel of their own."""

from collections.abc import Iterable

from fftrig.grouping import grouped
from fftrig.sweep import Case

NO_FAMILY = "other"


def by_family(cases: Iterable[Case]) -> dict[str, list[Case]]:
    return grouped(cases, lambda case: case.family or NO_FAMILY)


def by_precision(cases: Iterable[Case]) -> dict[str, list[Case]]:
    ordered = sorted(cases, key=lambda case: case.precision != "single")
    return grouped(ordered, lambda case: f"{case.precision} precision")


def by_transform(cases: Iterable[Case]) -> list[list[Case]]:
    """Groups of cases that differ in K alone."""
    return list(grouped(cases, lambda case: case.transform).values())
