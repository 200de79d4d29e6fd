"""Measures on a Slurm cluster: shards as a job array, and an A/B run in one allocation."""

import getpass
import math
import shlex
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from fftrig import benchmark_names, console, files, gbench, pages
from fftrig.errors import InputError
from fftrig.gbench import Document
from fftrig.pipeline import commands
from fftrig.pipeline.builds import Build, filter_flag
from fftrig.pipeline.project import Slurm
from fftrig.units import counted

POLL_S = 0.2  # At first; the pause grows with the wait, to spare a busy controller.


class ClusterError(InputError):
    """Slurm refused or ended a job, which says nothing about the project."""


@contextmanager
def allocation(
    slurm: Slurm, folder: Path, timeout_s: int, deadline: float = math.inf
) -> Iterator[tuple[str, ...]]:
    """Holds one node, and gives the words that run a command there."""
    job, log = f"{_job_name(folder)}-steps", folder / "srun.log"
    folder.mkdir(parents=True, exist_ok=True)
    # Its task waits on our pipe, so the node is freed even if this whole machine goes down.
    hold = ["srun", "--ntasks=1", *slurm.options, f"--job-name={job}", "sh", "-c", "read -r _"]
    with (
        log.open("wb") as output,
        subprocess.Popen(hold, stdin=subprocess.PIPE, stdout=output, stderr=output) as holder,
        _cancelled_afterwards(job),
    ):
        start = time.monotonic()
        while not (number := _running(job)):
            waited_s = time.monotonic() - start
            if holder.poll() is not None or waited_s > timeout_s:
                holder.terminate()
                raise ClusterError(str(commands.failure("Slurm gave no allocation", log)))
            if time.monotonic() > deadline:
                holder.terminate()
                raise commands.OutOfTimeError
            time.sleep(min(POLL_S + waited_s / 10, 30))
        shared = (option for option in slurm.options if not option.startswith("--exclusive"))
        try:
            yield ("srun", "--ntasks=1", "--quiet", *shared, f"--jobid={number}", "--overlap")
        except commands.CommandError:
            if not _running(job):
                raise ClusterError(str(commands.failure("Slurm ended the job", log))) from None
            raise


def _job_name(folder: Path) -> str:
    return f"fftrig-{files.file_stem(str(folder))[-8:]}"


def _selection(job: str) -> list[str]:
    return [f"--name={job}", f"--user={getpass.getuser()}"]


def _running(job: str) -> str:
    """The job's number, if it runs."""
    query = ["squeue", *_selection(job), "--states=RUNNING", "--noheader", "--format=%i"]
    numbers = subprocess.run(query, capture_output=True, text=True).stdout.split()
    return max(numbers, key=int, default="")


@contextmanager
def _cancelled_afterwards(job: str) -> Iterator[None]:
    """Its pipe closes when the block ends, and also when this process is killed."""
    guard = ["sh", "-c", 'read -r _; exec scancel "$@"', "sh", *_selection(job)]
    with subprocess.Popen(guard, stdin=subprocess.PIPE, start_new_session=True):
        yield


def measure(build: Build, slurm: Slurm, processes: int, folder: Path) -> list[Document]:
    """Submits only what an earlier attempt did not finish, and waits for it."""
    job = _job_name(folder)
    # An attempt on a machine that went down may have left its array in the queue.
    _call(["scancel", *_selection(job)], build, folder)

    shards: Mapping[int, Sequence[str]] = {1: ()}
    if build.project.can_filter:
        with allocation(slurm, folder, build.project.timeout_s) as launcher:
            names = replace(build, launcher=launcher).benchmark_names(folder / "list.log")
        shards = _split(names, slurm.shards)
    results = {
        shard: [folder / f"shard-{shard}-{process}.json" for process in range(1, processes + 1)]
        for shard in shards
    }
    if pending := _unfinished(results):
        script = folder / "array.sbatch"
        files.write_atomically(script, _job_script(build, shards, pending))
        console.progress(f"Submitting {counted(len(pending), 'shard')} as the job {job}")
        array = ",".join(map(str, pending))
        own = ["--wait", f"--job-name={job}", f"--array={array}", "--output=shard-%a.log"]
        with _cancelled_afterwards(job):
            _call(["sbatch", *slurm.options, *own, str(script)], build, folder)
    if missing := ", ".join(map(str, _unfinished(results))):
        raise InputError(f"no results from shard {missing}; see {folder}/shard-*.log")
    return [gbench.read_document(path) for paths in results.values() for path in paths]


def _split(names: Sequence[str], count: int) -> Mapping[int, Sequence[str]]:
    """In runs of neighbours, which often share their set-up."""
    # A filter cannot tell namesakes apart, nor names that differ only in a flag.
    names = list({benchmark_names.identity(name): name for name in names}.values())
    count = min(count, len(names))
    edges = [len(names) * shard // count for shard in range(count + 1)]
    shards = {shard: names[edges[shard - 1] : edges[shard]] for shard in range(1, count + 1)}
    if not all(map(filter_flag, shards.values())):
        raise InputError(f"{len(names)} benchmarks are too many for {count} shards; use more")
    return shards


def _unfinished(results: Mapping[int, Sequence[Path]]) -> dict[int, list[Path]]:
    def is_finished(path: Path) -> bool:
        try:
            gbench.require_finished(gbench.read_document(path))
        except (InputError, FileNotFoundError):
            return False
        return True

    left = {shard: [p for p in paths if not is_finished(p)] for shard, paths in results.items()}
    return {shard: paths for shard, paths in left.items() if paths}


def _job_script(
    build: Build, shards: Mapping[int, Sequence[str]], pending: Mapping[int, Sequence[Path]]
) -> str:
    tasks = {
        shard: [shlex.join(build.benchmark_command(path, shards[shard])) for path in paths]
        for shard, paths in pending.items()
    }
    return pages.render("array.sbatch.j2", folder=shlex.quote(str(build.folder)), tasks=tasks)


def _call(command: list[str], build: Build, folder: Path) -> None:
    log = folder / f"{command[0]}.log"
    commands.run(command[0], command, folder=folder, log=log, timeout_s=build.project.timeout_s)
