"""Results in the shape of Google Benchmark's JSON, versions 1.7 to 1.9, whoever wrote them."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from fftrig import benchmark_names, files
from fftrig.errors import InputError
from fftrig.formats import parsing
from fftrig.grouping import grouped

MAX_FILE_BYTES = 256 * files.MIB
MAX_FILES_IN_FOLDER = 1000
FORMAT_VERSION = 1  # Of what fftrig adds to the format.
PROCESS_FIELD = "fftrig_process"  # Tells processes apart in a file that joins several.

_SECONDS_PER_UNIT = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}

Fields = Mapping[str, Any]


@dataclass(frozen=True)
class Document:
    """One file, as it was written."""

    path: Path
    context: Fields
    rows: tuple[Fields, ...]
    cases: tuple[Fields, ...] | None = None  # Only fftrig's own results have them.

    @property
    def is_finished(self) -> bool:
        cases, processes, finished = (
            number(self.context, key) or 0
            for key in ("planned_cases", "planned_processes", "finished_processes")
        )
        return finished >= processes and (self.cases is None or len(self.cases) >= cases)


class Outcome(StrEnum):
    OK = "ok"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Trial:
    """One benchmark in one process."""

    outcome: Outcome
    seconds: tuple[float, ...]  # Wall time of each repetition that has a positive, finite one.
    fields: Fields  # Of its first row, or the first that failed, and what its case says of it.
    later_rows: tuple[Fields, ...] = ()  # The other repetitions, for their counters.

    @property
    def is_usable(self) -> bool:
        """Has times, taken while nothing was known to disturb the machine."""
        return bool(self.seconds) and not self.fields.get("disturbed")

    @property
    def message(self) -> str:
        keys = ("error_message", "skip_message", "reason")
        return next(filter(None, (text(self.fields, key) for key in keys)), "")


@dataclass(frozen=True)
class Results:
    """One or more processes of one program."""

    source: Path
    contexts: tuple[Fields, ...]
    trials: Mapping[str, tuple[Trial, ...]]


def number(fields: Fields, key: str) -> float | None:
    """The field's value if it is a finite number."""
    value = fields.get(key)
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        result = float(value)  # A custom context holds its numbers as strings.
    except (ValueError, OverflowError):
        return None
    return result if math.isfinite(result) else None


def text(fields: Fields, key: str) -> str:
    value = fields.get(key)
    # JSON can spell half of a surrogate pair, which no output could encode.
    return "" if value is None else str(value).encode(errors="replace").decode()


def name_of(row: Fields) -> str:
    return text(row, "run_name") or text(row, "name")


def read_document(path: Path) -> Document:
    content = files.read_text(path, max_bytes=MAX_FILE_BYTES).rstrip("\0\x1a \t\n")
    if not content:
        raise InputError(f"{path}: the file is empty")
    tree = parsing.parse(path, content)
    for index, row in enumerate(tree["benchmarks"]):
        if fault := _fault_in(row):
            raise parsing.unknown_format(path, f"benchmarks[{index}] {fault}")
    return Document(path, tree.get("context", {}), tuple(tree["benchmarks"]), _cases(path, tree))


def format_of(document: Document) -> str:
    """The name of the tool whose format the file has."""
    return text(document.context, parsing.FORMAT_FIELD) or parsing.GOOGLE_BENCHMARK


def _cases(path: Path, tree: Fields) -> tuple[Fields, ...] | None:
    version = number(tree.get("context", {}), "format_version")
    if version is None or "cases" not in tree:
        return None
    if version > FORMAT_VERSION:
        raise InputError(f"{path}: format version {version:g} needs a newer fftrig")
    cases = tree["cases"]
    if not _are_objects(cases) or not all(_are_objects(case.get("results")) for case in cases):
        raise InputError(f"{path}: 'cases' must be a list of objects, each with its 'results'")
    return tuple(cases)


def _are_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _fault_in(row: object) -> str | None:
    if not isinstance(row, dict) or not name_of(row):
        return "has no name"
    if _is_aggregate(row) or row.get("error_occurred") or row.get("skipped"):
        return None
    if not isinstance(row.get("real_time", ""), int | float | None):
        return f"({name_of(row)}) has no number as its real_time"
    if text(row, "time_unit") not in _SECONDS_PER_UNIT:
        return f"({name_of(row)}) has the time_unit {row.get('time_unit')!r}, not ns, us, ms or s"
    return None


def write_document(document: Document) -> None:
    """One line to a row, like the benchmark program."""
    parts = [f'"context": {json.dumps(document.context, indent=1)}']
    for key, entries in (("benchmarks", document.rows), ("cases", document.cases)):
        if entries is not None:
            parts.append(f'"{key}": [\n' + ",\n".join(map(json.dumps, entries)) + "\n]")
    files.write_atomically(document.path, "{" + ",\n".join(parts) + "}\n")


def read_documents(source: Path) -> list[Document]:
    return [read_document(path) for path in paths_in(source)]


def paths_in(source: Path) -> list[Path]:
    """A file, the JSON files of a folder, or failing that those of its subfolders; then XML."""
    if not source.is_dir():
        return [source]
    # JSON comes first, so that a JUnit report can lie beside the results.
    for suffix in ("[jJ][sS][oO][nN]", "[xX][mM][lL]"):
        for pattern in (f"[!.]*.{suffix}", f"*/[!.]*.{suffix}"):
            paths = sorted(source.glob(pattern))
            if len(paths) > MAX_FILES_IN_FOLDER:
                raise InputError(f"{source}: more than the limit of {MAX_FILES_IN_FOLDER} files")
            if paths:
                return paths
    raise parsing.unknown_format(source, "the folder holds no .json file and no .xml file")


def read_finished_results(source: Path) -> Results:
    """For judging, where a run that stopped early must not pass for a clean one."""
    documents = read_documents(source)
    for document in documents:
        require_finished(document)
    return collect(source, documents)


def require_finished(document: Document) -> None:
    planned, finished = (
        number(document.context, f"{key}_processes") for key in ("planned", "finished")
    )
    if planned and planned > (finished or 0):
        raise InputError(
            f"{document.path}: the sweep was cut short after {finished or 0:g} of {planned:g} "
            "processes; run it again"
        )
    if not document.is_finished:
        raise InputError(f"{document.path}: the sweep was cut short; run it again")
    if not document.rows:
        raise InputError(f"{document.path}: the file holds no benchmark")


def collect(source: Path, documents: Sequence[Document]) -> Results:
    trials: dict[str, list[Trial]] = defaultdict(list)
    for document in documents:
        for name, trial in _trials(document):
            trials[name].append(trial)
    contexts = tuple(document.context for document in documents)
    return Results(source, contexts, {name: tuple(each) for name, each in trials.items()})


def samples_of(document: Document) -> dict[str, list[float]]:
    """The seconds of each benchmark's repetitions, in all processes together."""
    trials = collect(document.path, [document]).trials
    return {name: [s for trial in own for s in trial.seconds] for name, own in trials.items()}


def case_facts(document: Document) -> dict[str, Fields]:
    """What the cases of a sweep say of each benchmark, by its name."""
    facts: dict[str, Fields] = {}
    for case in document.cases or ():
        shared = {key: case.get(key) for key in ("error_bound", "disturbed")}
        copies = [case["copy"]] if isinstance(case.get("copy"), dict) else []
        for result in [*copies, *case["results"]]:
            facts[text(result, "benchmark")] = shared | result
    return facts


def _trials(document: Document) -> Iterable[tuple[str, Trial]]:
    facts = case_facts(document)
    measured = (row for row in document.rows if row.get("aggregate_name") not in ("BigO", "RMS"))
    groups = grouped(measured, lambda row: (name_of(row), text(row, PROCESS_FIELD)))
    for (name, _), rows in groups.items():
        # A filter renumbers the families, and interleaving shuffles the rows, but the order of
        # the numbers holds.
        namesakes = sorted(grouped(rows, _registration).items())
        for position, (_, own) in enumerate(namesakes, start=1):
            yield benchmark_names.numbered(name, position), _trial(own, facts.get(name, {}))
    for name, fields in facts.items():
        if fields.get("status") == "unsupported":
            yield name, Trial(Outcome.SKIPPED, (), fields)


def _registration(row: Fields) -> tuple[float, float]:
    return number(row, "family_index") or 0, number(row, "per_family_instance_index") or 0


def _trial(rows: Sequence[Fields], facts: Fields) -> Trial:
    for flag, outcome in (("error_occurred", Outcome.FAILED), ("skipped", Outcome.SKIPPED)):
        for row in rows:
            if row.get(flag):
                return Trial(outcome, (), {**facts, **row})
    # Where only aggregates were kept, the median is all that is known of the process.
    samples = [row for row in rows if not _is_aggregate(row)] or [
        row for row in rows if row.get("aggregate_name") == "median"
    ]
    fields = {**facts, **(samples or rows)[0]}
    return Trial(Outcome.OK, tuple(_seconds(samples)), fields, tuple(samples[1:]))


def _seconds(rows: Sequence[Fields]) -> Iterable[float]:
    for row in rows:
        time = number(row, "real_time") or 0.0
        if (seconds := time * _SECONDS_PER_UNIT.get(text(row, "time_unit"), 0.0)) > 0:
            yield seconds


def _is_aggregate(row: Fields) -> bool:
    return row.get("run_type") == "aggregate"
