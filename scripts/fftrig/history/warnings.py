"""What a reader must know before trusting a history's silence."""

from collections.abc import Iterator, Sequence

from fftrig.grouping import grouped
from fftrig.history.records import Run
from fftrig.history.segments import SHORTEST_SERIES
from fftrig.units import counted

BY_DATE = "older commits that were measured later will be out of place"


def warnings_about(runs: Sequence[Run]) -> Iterator[str]:
    if len({run.commit for run in runs}) > 1 and (unplaced := sum(not run.hash for run in runs)):
        yield (
            f"Only dates order {counted(unplaced, 'run')}, so {BY_DATE}. "
            "`fftrig history add --repository DIR` orders all runs by git ancestry."
        )
    by_machine = grouped(runs, lambda run: run.machine).values()
    lonely = sum(len(own) == 1 for own in by_machine)
    if lonely >= SHORTEST_SERIES:
        yield (
            f"{lonely} machines have one run each, in which no change can be found. "
            "If runners change their names, give all of them one with --machine."
        )
