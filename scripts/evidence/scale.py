"""The time and memory that a long history costs. Prints Markdown.

cd scripts && python3 -m evidence.scale [RUNSxBENCHMARKS...]
"""

import os
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from fftrig.gbench import Outcome, Results, Trial
from fftrig.history.store import open_history

SIZES = ("365x1000", "3650x1000", "365x10000")
ACCURACY = {"rel_l2_error": 1e-7, "error_bound": 3e-7}


def fill(path: Path, runs: int, benchmarks: int) -> None:
    """2% noise, and in each benchmark about one step of 10% a year. All three metrics are there."""
    random = np.random.default_rng(1)
    levels = np.full(benchmarks, 1e-3)
    with open_history(path, writing=True, create=True) as history:
        for run in range(runs):
            levels *= random.choice([1, 1.1, 1 / 1.1], benchmarks, p=[364 / 365, 1 / 730, 1 / 730])
            times = (levels * random.lognormal(0, 0.02, benchmarks)).tolist()
            plan_times = random.lognormal(-2, 0.1, benchmarks).tolist()
            trials = {
                f"b{i}": (Trial(Outcome.OK, (time_s,), ACCURACY | {"plan_cold_s": plan_s}),)
                for i, (time_s, plan_s) in enumerate(zip(times, plan_times, strict=True))
            }
            date = (datetime(2020, 1, 1, tzinfo=UTC) + timedelta(days=run)).isoformat()
            history.add(Results(path, ({},), trials), machine="m", commit=f"c{run}", date=date)


def cost(*arguments: str | Path) -> str:
    start = time.monotonic()
    command = [sys.executable, "-m", "fftrig", "history", *arguments]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{command} failed")
    elapsed, busy = time.monotonic() - start, usage.ru_utime + usage.ru_stime
    return f"{elapsed:.1f} s ({busy:.1f} s CPU), {usage.ru_maxrss / 1024:.0f} MiB"


def main() -> None:
    print("| Runs | Benchmarks | File | `history changes` | `history site` |")
    print("| ---: | ---: | ---: | --- | --- |")
    for size in sys.argv[1:] or SIZES:
        runs, benchmarks = map(int, size.split("x"))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "history.db")
            fill(path, runs, benchmarks)
            changes = cost("changes", "--json", "--db", path)
            site = cost("site", "--out", folder, "--db", path) if size == SIZES[0] else ""
            megabytes = path.stat().st_size / 2**20
            print(f"| {runs} | {benchmarks} | {megabytes:.0f} MiB | {changes} | {site} |")


if __name__ == "__main__":
    main()
