"""Measures into an output folder, whose earlier results give way only to whole ones."""

import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from fftrig import authorship, files, gbench
from fftrig.authorship import PAGE, RESULTS, TABLE
from fftrig.errors import Exit
from fftrig.gbench import Document, text
from fftrig.sweep import Status


def measure_safely(measure: Callable[[Path], int], out: Path) -> tuple[int, Path | None]:
    """`measure` writes a results file and returns a status. Also gives the new results' folder."""
    obstacle = authorship.obstacle(out, (RESULTS, TABLE, PAGE))
    if not obstacle and not (out / RESULTS).exists():
        status = measure(out / RESULTS)
        return status, out if (out / RESULTS).exists() else None

    aside = Path(tempfile.mkdtemp(prefix="results-" if obstacle else "unfinished-", dir=out))
    path = aside / RESULTS
    if obstacle:
        print(f"warning: {obstacle}, so this run goes to {aside}", file=sys.stderr, flush=True)
    try:
        shutil.copymode(out, aside)
        status = measure(path)
        if not path.exists():
            return status, None
        if obstacle:  # A script must not go on to read the user's file as this run.
            return max(status, Exit.BAD_INPUT), aside
        if status > Exit.FOUND_FAULT or not _is_worth_keeping(gbench.read_document(path)):
            return status, aside
        with files.replacing(out / RESULTS) as draft:
            shutil.move(path, draft)
        return status, out
    finally:
        if any(aside.iterdir()):
            cause = obstacle or "it was cut short or timed nothing, so the earlier ones stay"
            print(f"The results of this run are in {aside}: {cause}.", file=sys.stderr)
        else:
            aside.rmdir()


def _is_worth_keeping(document: Document) -> bool:
    statuses = (text(each, "status") for case in document.cases or () for each in case["results"])
    return document.is_finished and not {Status.OK, Status.WRONG}.isdisjoint(statuses)
