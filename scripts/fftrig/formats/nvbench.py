"""What an nvbench program writes with --json."""

from typing import Any

from fftrig.formats import rows
from fftrig.formats.rows import Converted, Row

# The time of each kind of measurement, the best first: isolated executions on the GPU,
# executions back to back, and the time of a benchmark that uses no GPU.
_TIMES = (("nv/cold", "gpu"), ("nv/batch", "gpu"), ("nv/cpu_only", "cpu"))


def recognises(tree: dict[str, Any]) -> bool:
    return "devices" in tree and "benchmarks" in tree and "context" not in tree


def convert(tree: dict[str, Any]) -> Converted:
    # The commit in `meta` is nvbench's own, and says nothing of what was measured.
    devices = dict.fromkeys(device["name"] for device in tree["devices"] or ())
    return {"device": ", ".join(devices)}, [
        _rows(f"{benchmark['name']}/{state['name']}", state)
        for benchmark in tree["benchmarks"]
        for state in benchmark["states"] or ()
    ]


def _rows(name: str, state: dict[str, Any]) -> list[Row]:
    if state.get("is_skipped"):
        reason = state.get("skip_reason") or ""
        # nvbench reports an exception as a skip.
        is_error = reason.startswith("Unexpected error")
        return rows.failed(name, reason) if is_error else rows.skipped(name, reason)
    values = {
        summary["tag"]: float(entry["value"])
        for summary in state["summaries"] or ()
        for entry in summary.get("data") or ()
        if entry["name"] == "value" and entry["type"] in ("int64", "float64")
    }
    for kind, clock in _TIMES:
        if (seconds := values.get(f"{kind}/time/{clock}/mean")) is not None:
            samples = int(values.get(f"{kind}/sample_size", 1))
            spread = values.get(f"{kind}/time/{clock}/stdev/relative", 0.0)
            return rows.summed_up(name, seconds, samples, spread, values)
    return rows.skipped(name, "nothing was measured")
