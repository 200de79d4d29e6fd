"""How to get, build and measure a project: the settings that `ab`, `bisect` and `nightly` share."""

import re
from dataclasses import dataclass
from pathlib import Path

from fftrig.toml_table import Table

DEFAULT_FILE = Path("fftrig.toml")
ROUNDS = range(4, 1001)


@dataclass(frozen=True)
class Project:
    """Commands are for `sh`, and run at the top of a checkout."""

    benchmark: str
    repository: Path | str = Path()  # A folder, or a URL.
    build: str = ""
    verify: str = ""
    results_flag: str = "--benchmark_out"
    timeout_s: int = 6 * 3600  # For each command.
    max_rounds: int = 16  # Of an A/B run.


@dataclass(frozen=True)
class Slurm:
    shards: int
    options: tuple[str, ...]  # For both sbatch and srun.


@dataclass(frozen=True)
class Schedule:
    ref: str
    folder: Path
    machine: str
    processes: int
    slurm: Slurm | None


def read_project(settings: Table) -> Project:
    table = settings.table("project")
    table.allow_only(
        "repository", "build", "verify", "benchmark", "results_flag", "timeout_s", "max_rounds"
    )
    repository = table.get("repository", ".")
    is_url = re.match(r"\w[\w+.-]*://|[\w.-]+@[\w.-]+:", repository)
    return Project(
        benchmark=table.required_text("benchmark"),
        repository=repository if is_url else _beside(settings, repository),
        build=table.get("build", "").strip(),
        verify=table.get("verify", "").strip(),
        results_flag=table.get("results_flag", Project.results_flag),
        timeout_s=table.count("timeout_s", Project.timeout_s, range(1, 7 * 86400 + 1)),
        max_rounds=table.count("max_rounds", Project.max_rounds, ROUNDS),
    )


def read_schedule(settings: Table) -> Schedule:
    nightly, slurm = settings.table("nightly"), settings.table("slurm")
    nightly.allow_only("ref", "folder", "machine", "processes")
    slurm.allow_only("shards", "options")
    cluster = Slurm(slurm.count("shards", 1, range(1, 1001)), slurm.texts("options"))
    return Schedule(
        ref=nightly.get("ref", "HEAD"),
        folder=_beside(settings, nightly.get("folder", "results/nightly")),
        machine=nightly.get("machine", ""),
        processes=nightly.count("processes", 4, range(1, 101)),
        slurm=cluster if "slurm" in settings.values else None,
    )


def _beside(settings: Table, path: str) -> Path:
    """Paths are relative to the settings file, since cron starts a job anywhere."""
    return (settings.path.parent / Path(path).expanduser()).resolve()
