"""Timings of unchanged code as arrays by benchmark, process and repetition, and as CSV.

cd scripts && python3 -m evidence.timings RESULTS OUT.csv    keeps only the times of a run
"""

import argparse
import csv
from pathlib import Path

import numpy as np

from fftrig import files, gbench
from fftrig.gate.rule import Floats
from fftrig.gbench import Outcome, Results, Trial
from fftrig.grouping import grouped


def read_timings(path: Path) -> Floats:
    """The columns are the benchmark, the process, and the seconds of each repetition."""
    _, *rows = csv.reader(files.read_text(path, max_bytes=gbench.MAX_FILE_BYTES).splitlines())
    benchmarks = grouped(rows, lambda row: row[0]).values()
    return np.array([[row[2:] for row in processes] for processes in benchmarks], dtype=np.float64)


def write_timings(path: Path, results: Results) -> None:
    rows = [
        [name, process, *(f"{seconds:.5g}" for seconds in trial.seconds)]
        for name, trials in results.trials.items()
        for process, trial in enumerate(trials)
    ]
    samples = (f"s{index}" for index in range(1, len(rows[0]) - 1))
    files.write_csv(path, ["benchmark", "process", *samples], rows)


def as_results(times: Floats) -> Results:
    """The benchmarks are named by their index."""
    trials = {
        str(index): tuple(Trial(Outcome.OK, tuple(process), {}) for process in benchmark)
        for index, benchmark in enumerate(times.tolist())
    }
    return Results(Path(), ({},), trials)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("out", type=Path)
    flags = parser.parse_args()
    write_timings(flags.out, gbench.read_finished_results(flags.results))


if __name__ == "__main__":
    main()
