"""results.csv: one row per library and transform."""

from collections.abc import Mapping
from pathlib import Path

from fftrig import files
from fftrig.sweep import Case, Result, Sweep

COLUMNS = (
    "library",
    "descriptor",
    "family",
    "status",
    "median_s",
    "gflops",
    "copy_fraction",
    "rel_l2_error",
    "plan_cold_s",
    "plan_cached_s",
    "gb_per_s",
    "spread",
    "samples",
    "error_bound",
    "energy_j",
    "calls",
    "numpy",
    "disturbed",
    "reason",
)


def write_sweep(sweep: Sweep, path: Path) -> None:
    rows = (_row(case, result) for case in sweep.cases for result in case.results.values())
    files.write_csv(path, COLUMNS, rows)


def write_machines(sweeps: Mapping[str, Sweep], path: Path) -> None:
    rows = (
        [machine, *_row(case, result)]
        for machine, sweep in sweeps.items()
        for case in sweep.cases
        for result in case.results.values()
    )
    files.write_csv(path, ("machine", *COLUMNS), rows)


def _row(case: Case, result: Result) -> list[object]:
    cells = vars(case) | vars(result)
    for derived in (Case.gflops, Case.copy_fraction, Case.gb_per_s):
        cells[derived.__name__] = derived(case, result.library)
    values = (cells[column] for column in COLUMNS)
    return [float(f"{value:.6g}") if isinstance(value, float) else value for value in values]
