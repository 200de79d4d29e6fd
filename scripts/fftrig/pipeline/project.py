"""How to get, build and measure a project: the settings that `ab`, `bisect` and `nightly` share."""

import re
from dataclasses import dataclass, fields
from pathlib import Path

from fftrig.toml_table import Table

DEFAULT_FILE = Path("fftrig.toml")
ROUNDS = range(4, 1001)
SECONDS = range(7 * 86400 + 1)
_OTHER_TOOLS_FLAGS = ("--benchmark-json", "--export-json")  # pytest-benchmark's and hyperfine's.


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
    commit_url: str = ""  # With {commit} for the hash.

    @property
    def can_filter(self) -> bool:
        """Only Google Benchmark programs take --benchmark_filter."""
        return self.results_flag not in _OTHER_TOOLS_FLAGS and not self.results_flag.endswith(" ")

    def results_arguments(self, path: Path) -> list[str]:
        """A flag that ends in a space takes the path as a word of its own."""
        flag = self.results_flag
        return [flag.strip(), str(path)] if flag.endswith(" ") else [f"{flag}={path}"]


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
    bisect_budget_s: int = 3600


def read_project(settings: Table) -> Project:
    table = settings.table("project")
    table.allow_only(*(field.name for field in fields(Project)))
    return Project(
        benchmark=table.required_text("benchmark"),
        repository=read_repository(settings),
        build=table.get("build", "").strip(),
        verify=table.get("verify", "").strip(),
        results_flag=table.get("results_flag", Project.results_flag),
        timeout_s=table.count("timeout_s", Project.timeout_s, SECONDS[1:]),
        max_rounds=table.count("max_rounds", Project.max_rounds, ROUNDS),
        commit_url=read_commit_url(settings),
    )


def read_repository(settings: Table) -> Path | str:
    repository = settings.table("project").get("repository", ".")
    is_url = re.match(r"\w[\w+.-]*://|[\w.-]+@[\w.-]+:", repository)
    return repository if is_url else _beside(settings, repository)


def read_commit_url(settings: Table) -> str:
    table = settings.table("project")
    if (url := table.get("commit_url", "")) and not re.match(r"https?://.*\{commit\}", url):
        raise table.error("commit_url", 'must be like "https://example.org/me/app/commit/{commit}"')
    return url


def read_schedule(settings: Table) -> Schedule:
    nightly, slurm = settings.table("nightly"), settings.table("slurm")
    nightly.allow_only("ref", "folder", "machine", "processes", "bisect_budget_s")
    slurm.allow_only("shards", "options")
    cluster = Slurm(slurm.count("shards", 1, range(1, 1001)), slurm.texts("options"))
    return Schedule(
        ref=nightly.get("ref", "HEAD"),
        folder=_beside(settings, nightly.get("folder", "results/nightly")),
        machine=nightly.get("machine", ""),
        processes=nightly.count("processes", 4, range(1, 101)),
        slurm=cluster if "slurm" in settings.values else None,
        bisect_budget_s=nightly.count("bisect_budget_s", Schedule.bisect_budget_s, SECONDS),
    )


def _beside(settings: Table, path: str) -> Path:
    """Paths are relative to the settings file, since cron starts a job anywhere."""
    return (settings.path.parent / Path(path).expanduser()).resolve()
