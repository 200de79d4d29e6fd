"""Measures the shards of a night as a Slurm job array."""

import getpass
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from fftrig import console, files, gbench, pages
from fftrig.errors import InputError
from fftrig.gbench import Document
from fftrig.pipeline import commands
from fftrig.pipeline.builds import Build, filter_flag
from fftrig.pipeline.project import Slurm
from fftrig.units import counted


def launcher(slurm: Slurm) -> tuple[str, ...]:
    """Runs one command on a node, since the one that submits may have no device."""
    return ("srun", "--ntasks=1", "--quiet", *slurm.options)


def measure(build: Build, slurm: Slurm, processes: int, folder: Path) -> list[Document]:
    """Submits only what an earlier attempt did not finish, and waits for it."""
    job = f"fftrig-{files.file_stem(str(folder))[-8:]}"
    # An attempt that was killed may have left its array in the queue.
    _call(["scancel", f"--name={job}", f"--user={getpass.getuser()}"], build, folder)

    shards = _split(build.benchmark_names(folder / "list.log"), slurm.shards)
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
        _call(["sbatch", *slurm.options, *own, str(script)], build, folder)
    if missing := ", ".join(map(str, _unfinished(results))):
        raise InputError(f"no results from shard {missing}; see {folder}/shard-*.log")
    return [gbench.read_document(path) for paths in results.values() for path in paths]


def _split(names: Sequence[str], count: int) -> dict[int, Sequence[str]]:
    """In runs of neighbours, which often share their set-up."""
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
