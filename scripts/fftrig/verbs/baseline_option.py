"""--baseline, for the verbs that start a race."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fftrig import gbench, native
from fftrig.errors import InputError
from fftrig.race import BASELINE_FIELD, COPY, OURS
from fftrig.verbs import options


def add_to(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--baseline",
        type=lambda text: options.name(text).lower(),  # As --library reads its names.
        metavar="NAME",
        help=f"the library that is judged (default: {OURS} if it runs, else the first)",
    )


def require_in_the_race(baseline: str | None, selection: Sequence[str]) -> None:
    """Fails now, and not after a long sweep. With nothing listed, the run itself will say why."""
    if not baseline:
        return
    names = native.output_of("fftrig-bench", [*selection, "--benchmark_list_tests"]).splitlines()
    listed = dict.fromkeys(name.split("/")[0] for name in names)
    libraries = [library for library in listed if library != COPY]
    if libraries and baseline not in libraries:
        raise InputError(
            f"--baseline {baseline} is not in the race, which has {', '.join(libraries)}"
        )


def recorded(baseline: str | None, path: Path) -> gbench.Document:
    """The results, with the baseline written into their file."""
    document = gbench.read_document(path)
    if baseline:
        document = replace(document, context={**document.context, BASELINE_FIELD: baseline})
        gbench.write_document(document)
    return document
