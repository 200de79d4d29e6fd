"""The libraries of a race, and which of them is judged: the baseline."""

import re
from collections.abc import Collection, Iterable

from fftrig.errors import InputError
from fftrig.gbench import Fields, text

OURS = "fftrig"
COPY = "copy"  # The device copy of each case has its rows under this name.
BASELINE_FIELD = "baseline"  # In the context, if the run named one.

# Scripts written for release 0.1 rely on its exit statuses, so a race that it could have run has a
# baseline for those only if one is named.
_FIRST_RELEASE = frozenset((OURS, "fftw", "cufft", "vkfft", "clfft", "override"))

_STUDY_NAME = re.compile(r"plan/([^/]+)/[^/]+/[a-z]+|execution/([^/]+)/(?!manual_time)[^/]+")
_OWN_EXPERIMENT = re.compile(r"ranks/\d+/(cold|warm)|programs/(trivial|fft)/\d+/\d+")


def libraries_of(context: Fields) -> dict[str, str]:
    """Their versions, in the order of the race. Other programs' results have none."""
    return _texts(context, "libraries")


def adapter_of(context: Fields, library: str) -> str:
    """What ran under that name, such as `cufft` for each of two versions of it."""
    return _texts(context, "adapters").get(library) or library


def _texts(context: Fields, key: str) -> dict[str, str]:
    listed = context.get(key)
    return {name: text(listed, name) for name in listed} if isinstance(listed, dict) else {}


def library_of(benchmark: str) -> str:
    """The first part of the name, except in a study of plan times."""
    if match := _STUDY_NAME.fullmatch(benchmark):
        return match[1] or match[2]
    return OURS if _OWN_EXPERIMENT.fullmatch(benchmark) else benchmark.partition("/")[0]


def baseline_among(libraries: Collection[str], context: Fields) -> str:
    """The one that a summary judges: the named one, or else fftrig, or else the first."""
    preferred = (text(context, BASELINE_FIELD), OURS, *libraries)
    return next((name for name in preferred if name in libraries), OURS)


def gated_library(*contexts: Fields) -> str:
    """The one that exit statuses follow, if any. The first context that names one counts."""
    if named := next(filter(None, (text(each, BASELINE_FIELD) for each in contexts)), ""):
        return named
    libraries = libraries_of(contexts[0])
    return "" if libraries.keys() <= _FIRST_RELEASE else baseline_among(libraries, {})


def require_benchmarks_of(baseline: str, benchmarks: Iterable[str], where: object) -> None:
    """A misspelt baseline would otherwise gate nothing, and pass."""
    present = dict.fromkeys(map(library_of, benchmarks))
    if baseline and present and baseline not in present:
        others = ", ".join([name for name in present if name != COPY][:12]) or COPY
        raise InputError(
            f"{where}: no benchmark is of the baseline '{baseline}'; "
            f"--baseline can name one of {others}"
        )
