"""Starts fftrig-bench as a user would, and reads what it wrote."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

BENCH = os.environ["FFTRIG_BENCH"]
FAULTY_ADAPTER = os.environ["FFTRIG_FAULTY_ADAPTER"]
CHECKOUT = Path(__file__).parents[2]
RESULTS = Path("results.json")
QUICKLY = "--no-plan-time --no-ceilings --retries 0 --benchmark_repetitions=1"


def run(program: str, arguments: str) -> subprocess.CompletedProcess[str]:
    command = [program, *arguments.split()]
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def sweep(program: str, arguments: str, status: int = 0) -> Any:
    result = run(program, f"--results {RESULTS} {arguments}")
    assert (result.returncode, result.stdout) == (status, ""), result.stderr
    results = json.loads(RESULTS.read_text())
    count = len(results["cases"])
    assert f"[{count}/{count}]" in result.stderr
    return results


def statuses(case: Any) -> dict[str, str]:
    return {result["library"]: result["status"] for result in case["results"]}


def rows_of(results: Any, entry: Any) -> list[Any]:
    return [row for row in results["benchmarks"] if row["name"] == entry["benchmark"]]


def reasons(case: Any) -> dict[str, str]:
    return {result["library"]: result["reason"] for result in case["results"]}


def faulty(*names: str) -> str:
    """For --library: the plug-in that goes wrong in the way that it is named for."""
    return ",".join(f"{name}={FAULTY_ADAPTER}" for name in names)
