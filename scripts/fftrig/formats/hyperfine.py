"""What hyperfine writes with --export-json."""

from statistics import median
from typing import Any

from fftrig.formats import rows
from fftrig.formats.rows import Converted, Row


def recognises(tree: dict[str, Any]) -> bool:
    results = tree.get("results")
    return isinstance(results, list) and all(
        isinstance(result, dict) and "command" in result for result in results
    )


def convert(tree: dict[str, Any]) -> Converted:
    return {}, [_rows(result) for result in tree["results"]]


def _rows(result: dict[str, Any]) -> list[Row]:
    name = result["command"]
    # With --ignore-failure, a command that breaks early would look faster.
    for status in result.get("exit_codes") or ():
        if status is None or float(status):
            ending = "was killed by a signal" if status is None else f"ended with status {status}"
            return rows.failed(name, f"the command {ending}")
    counters = {key: result.get(key) for key in ("user", "system")}
    if memory := result.get("memory_usage_byte"):
        counters["memory_usage_byte"] = median(memory)
    return rows.timed(name, result["times"], counters)
