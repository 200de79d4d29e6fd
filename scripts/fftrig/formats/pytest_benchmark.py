"""What pytest writes with --benchmark-json, --benchmark-save or --benchmark-autosave."""

from typing import Any

from fftrig.formats import rows
from fftrig.formats.rows import Converted, Row


def recognises(tree: dict[str, Any]) -> bool:
    return "machine_info" in tree and "benchmarks" in tree


def convert(tree: dict[str, Any]) -> Converted:
    machine, commit = tree["machine_info"], tree.get("commit_info") or {}
    processor = machine.get("cpu") or {}
    python = (machine.get("python_implementation"), machine.get("python_version"))
    context = {
        "date": tree.get("datetime"),
        "host_name": machine.get("node"),
        "device": processor.get("brand_raw") or processor.get("brand"),
        "driver": " ".join(filter(None, python)),
        "commit": rows.commit(commit.get("id"), commit.get("dirty")),
    }
    return context, [_rows(benchmark) for benchmark in tree["benchmarks"]]


def _rows(benchmark: dict[str, Any]) -> list[Row]:
    name, stats = benchmark["fullname"], benchmark["stats"]
    counters = benchmark.get("extra_info") or {}
    # There can be a million rounds, and saved runs leave them out, so the summary serves for all.
    # The quartiles of a normal distribution are 1.349 standard deviations apart.
    spread = stats["iqr"] / 1.349 / stats["median"] if stats["median"] else 0.0
    return rows.summed_up(name, stats["median"], stats["rounds"], spread, counters)
