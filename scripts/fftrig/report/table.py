"""results.csv: one row per library and transform."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from fftrig import files
from fftrig.environment import METHOD, Environment, environment_of
from fftrig.sweep import Case, Result, Sweep
from fftrig.units import rounded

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
    *METHOD,
    "excess_error",
)


def write_sweep(sweep: Sweep, path: Path) -> None:
    files.write_csv(path, COLUMNS, _rows(sweep))


def write_machines(sweeps: Mapping[str, Sweep], path: Path) -> None:
    rows = ([machine, *row] for machine, sweep in sweeps.items() for row in _rows(sweep))
    files.write_csv(path, ("machine", *COLUMNS), rows)


def _rows(sweep: Sweep) -> Iterator[list[object]]:
    environment = environment_of(sweep.context)
    for case in sweep.cases:
        yield from (_row(environment, case, result) for result in case.results.values())


def _row(environment: Environment, case: Case, result: Result) -> list[object]:
    cells = vars(environment) | vars(case) | vars(result)
    for derived in (Case.gflops, Case.copy_fraction, Case.gb_per_s, Case.excess_error):
        cells[derived.__name__] = derived(case, result.library)
    return [rounded(cells[column]) for column in COLUMNS]
