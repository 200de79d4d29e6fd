"""The reference runs that install with the package, and their compact form."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median

from fftrig import gbench
from fftrig.errors import InputError
from fftrig.gbench import Document, Fields, text
from fftrig.joining import require_same_context, require_same_device
from fftrig.sweep import REFERENCE_FIELD, results_file, sweep_of
from fftrig.units import rounded

PREFIX = "reference:"
FOLDER = Path(__file__).with_name("reference_runs")

# What a report reads. Host names and paths stay behind.
_CONTEXT = (
    *("format_version", "date", "commit", "library_build_type", "device", "device_type", "driver"),
    *("device_memory_bytes", "device_cache_bytes", "libraries", "adapters"),
    *("residency", "launch", "peak_flops_single", "peak_flops_double"),
)
_CASE = (
    *("descriptor", "family", "calls", "type", "precision", "lengths", "m", "k", "bytes", "flops"),
    *("error_bound", "copy", "disturbed"),
)
_RESULT = (
    *("library", "status", "reason", "benchmark", "rel_l2_error"),
    *("plan_cold_s", "plan_cached_s", "energy_j"),
)


def locate(source: Path) -> Path:
    """The file of `reference:NAME`, of a results folder, or the file itself."""
    if source.exists() or not str(source).startswith(PREFIX):
        return results_file(source)
    installed = {PREFIX + path.stem: path for path in sorted(FOLDER.glob("*.json"))}
    if path := installed.get(str(source).lower()):
        return path
    raise InputError(
        f"{source}: no such reference run; this installation has {', '.join(installed) or 'none'}"
    )


def compact(documents: Sequence[Document], path: Path) -> Document:
    """Sweeps of one device as one results file, with a median in place of the repetitions.

    A transform that several sweeps have is taken from the first.
    """
    context: dict[str, object] = {}
    cases: dict[str, Fields] = {}
    rows: list[Fields] = []
    for document in documents:
        _require_alike(documents[0], document)
        context = _only(_CONTEXT, document.context) | context
        samples = gbench.samples_of(document)
        for case in document.cases or ():
            if case["descriptor"] in cases:
                continue
            cases[case["descriptor"]] = _compact_case(case)
            for entry in (case.get("copy") or {}, *case["results"]):
                name = text(entry, "benchmark")
                if seconds := samples.get(name):
                    time = rounded(median(seconds) * 1e6)
                    rows.append({"name": name, "real_time": time, "time_unit": "us"})
    context |= {"planned_cases": len(cases), REFERENCE_FIELD: path.stem}
    return Document(path, context, tuple(rows), tuple(cases.values()))


def _require_alike(first: Document, other: Document) -> None:
    sweep_of(other)
    gbench.require_finished(other)
    require_same_device(first, other)
    require_same_context(first, other, ("commit", "libraries"))


def _compact_case(case: Fields) -> Fields:
    return _only(_CASE, case) | {
        "numpy": _only(["text"], case.get("numpy") or {}),
        "results": [_only(_RESULT, result) for result in case["results"]],
    }


def _only(keys: Sequence[str], fields: Fields) -> dict[str, object]:
    return {key: rounded(fields[key]) for key in keys if fields.get(key) not in (None, "")}
