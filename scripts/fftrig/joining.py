"""Which results documents belong together, and how they join: as processes, or as shards."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import chain, zip_longest
from pathlib import Path
from statistics import median

from fftrig import gbench
from fftrig.environment import environment_of, require_one_method
from fftrig.errors import InputError
from fftrig.gbench import Document, Fields, number, text
from fftrig.grouping import grouped
from fftrig.race import BASELINE_FIELD
from fftrig.sweep import Status

# The gate judges these process by process, so they go onto the rows before the cases are joined.
_PER_PROCESS = ("plan_cold_s", "rel_l2_error", "disturbed")


def split_by_commit(documents: Sequence[Document]) -> list[list[Document]]:
    """The documents of each commit that they record, those with the oldest date first."""
    groups = grouped(documents, recorded_commit)
    if len(groups) > 1 and "" in groups:
        named = next(group[0] for commit, group in groups.items() if commit)
        raise InputError(
            f"{named.path} is of the commit {recorded_commit(named)}, but {groups[''][0].path} "
            "records none; put the results of each commit in a folder of their own"
        )
    return sorted(groups.values(), key=lambda group: min(map(_moment, group)))


def require_one_commit(source: Path, documents: Sequence[Document]) -> None:
    """Processes of different code are no measure of each other's noise."""
    if len(groups := split_by_commit(documents)) > 1:
        examples = (f"{recorded_commit(first)[:18]} in {first.path}" for first, *_ in groups[:3])
        raise InputError(
            f"{source}: holds results of {len(groups)} commits ({', '.join(examples)}); "
            "put those of each commit in a folder of their own"
        )


def recorded_commit(document: Document) -> str:
    commit = text(document.context, "commit").strip()
    return "" if commit == "unknown" else commit


def _moment(document: Document) -> datetime:
    try:
        moment = datetime.fromisoformat(text(document.context, "date").strip())
    except ValueError:
        moment = datetime.max
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def join_processes(documents: Sequence[Document], path: Path, planned: int = 0) -> Document:
    """Keeps every repetition, marked with its process. A case gets its worst status and error."""
    rows: list[Fields] = []
    for process, document in enumerate(documents):
        facts = gbench.case_facts(document)
        for row in document.rows:
            known = facts.get(gbench.name_of(row), {})
            own = {key: known[key] for key in _PER_PROCESS if key in known}
            rows.append({**row, **own, gbench.PROCESS_FIELD: process})

    context = {
        **documents[0].context,
        "processes": len(documents),
        "planned_processes": planned or len(documents),
        "finished_processes": sum(document.is_finished for document in documents),
    }
    if documents[0].cases is None:
        return Document(path, context, tuple(rows))
    cases = chain.from_iterable(document.cases or () for document in documents)
    joined = map(_joined_case, _grouped(list(cases), "descriptor"))
    return Document(path, context, tuple(rows), tuple(joined))


def _grouped(entries: Sequence[Fields], key: str) -> list[list[Fields]]:
    return list(grouped(entries, lambda entry: text(entry, key)).values())


def _joined_case(cases: Sequence[Fields]) -> Fields:
    results = _grouped([result for case in cases for result in case["results"]], "library")
    most_doubtful = max(cases, key=lambda case: bool(case.get("disturbed")))
    return {**most_doubtful, "results": [_joined_result(group) for group in results]}


def _joined_result(results: Sequence[Fields]) -> Fields:
    joined = dict(max(results, key=lambda result: list(Status).index(Status(result["status"]))))
    for key in ("rel_l2_error", "plan_cold_s", "plan_cached_s", "energy_j"):
        if values := [value for each in results if (value := number(each, key)) is not None]:
            joined[key] = max(values) if key == "rel_l2_error" else median(values)
    return joined


def join_shards(documents: Sequence[Document], path: Path) -> Document:
    """Refuses shards that are missing, repeated, unfinished or not of one sweep on one device."""
    ordered = _in_shard_order(documents)
    for document in ordered:
        _require_same_sweep(ordered[0], document)
    # Cases are dealt out in turn, so taking them in turn restores the suite's order.
    dealt = zip_longest(*(document.cases or () for document in ordered))
    cases = tuple(filter(None, chain.from_iterable(dealt)))
    for first, *repeats in _grouped(cases, "descriptor"):
        if repeats:
            raise InputError(
                f"{first['descriptor']} is in two shards; they are of different sweeps"
            )
    context = {key: value for key, value in ordered[0].context.items() if key != "shard"}
    rows = tuple(row for document in ordered for row in document.rows)
    return Document(path, context | {"planned_cases": len(cases)}, rows, cases)


def _in_shard_order(documents: Sequence[Document]) -> list[Document]:
    by_index: dict[int, Document] = {}
    _, count = _shard_of(documents[0])
    for document in documents:
        index, its_count = _shard_of(document)
        if its_count != count:
            raise InputError(
                f"{document.path} is one of {its_count} shards, {documents[0].path} one of {count}"
            )
        if index in by_index:
            raise InputError(f"{by_index[index].path} and {document.path} are both shard {index}")
        by_index[index] = document
    if missing := [f"{index}/{count}" for index in range(1, count + 1) if index not in by_index]:
        raise InputError(f"missing: shard {', '.join(missing[:20])}")
    return [by_index[index] for index in sorted(by_index)]


def _shard_of(document: Document) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text(document.context, "shard"))
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise InputError(f"{document.path}: not a shard; make one with `fftrig run --shard i/n`")
    return int(match[1]), int(match[2])


def require_same_device(first: Document, other: Document) -> None:
    """Shards may run on different hosts, but on like devices with like drivers."""
    require_one_method([first.context, other.context], f"{first.path} and {other.path}")
    differences = environment_of(first.context).differences_from(environment_of(other.context))
    for aspect, (one, another) in differences.items():
        if aspect != "host":
            raise InputError(f"mixed {aspect}s: {one} in {first.path}, {another} in {other.path}")


def require_same_context(first: Document, other: Document, keys: Sequence[str]) -> None:
    for key in keys:
        if first.context.get(key) != other.context.get(key):
            raise InputError(f"{first.path} and {other.path} differ in their {key}")


def _require_same_sweep(first: Document, other: Document) -> None:
    if not other.is_finished:
        raise InputError(f"{other.path}: the shard was cut short; run it again")
    require_same_device(first, other)
    keys = ("commit", "libraries", "adapters", "selection", BASELINE_FIELD)
    require_same_context(first, other, keys)
