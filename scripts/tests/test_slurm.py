"""The nightly job beside a real one-node Slurm."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from samples import ROOT
from toy import BENCHMARK

SETTINGS = (
    "[nightly]\nprocesses = 1\n[slurm]\nshards = 2\noptions = ['--partition=test', '--exclusive']"
)
NIGHTLY = '"$0" -m fftrig nightly; echo "status $?"'


@pytest.fixture
def on_cluster():
    isolates = subprocess.run(["unshare", "--net", "--pid", "--fork", "true"]).returncode == 0
    if not isolates or not all(map(shutil.which, ("slurmd", "slurmctld", "munged", "ip"))):
        pytest.skip("needs root, slurm-wlm, munge and iproute2")

    def run(*lines):
        command = [ROOT / "scripts/with-slurm", "sh", "-c", "\n".join(lines), sys.executable]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        statuses = [line[7:] for line in done.stdout.splitlines() if line.startswith("status ")]
        return list(map(int, statuses)), done.stderr

    return run


def test_shards_are_an_array_and_an_ab_run_is_one_allocation(toy, on_cluster, tmp_path):
    tasks = tmp_path / "tasks"
    note = f"echo ${{SLURM_ARRAY_TASK_ID:-srun}} $SLURM_JOB_ID >> {tasks}"
    # The second shard fails on its first try.
    flaky = f'[ "$SLURM_ARRAY_TASK_ID" != 2 ] || [ $(grep -c ^2 {tasks}) -gt 1 ]'
    toy.configure(SETTINGS, benchmark=f"{note}; {flaky}; {BENCHMARK}")
    toy.commit()
    toy.commit(1.5)
    before = NIGHTLY.replace("nightly", "nightly --ref HEAD~")
    statuses, log = on_cluster(before, before, NIGHTLY)
    assert statuses == [2, 0, 1], log
    assert "no results from shard 2" in log
    kinds, jobs = zip(*map(str.split, tasks.read_text().splitlines()), strict=True)
    assert sorted(kinds[:5]) == ["1", "2", "2", "srun", "srun"]
    assert (kinds[8:], len(set(jobs[8:]))) == (8 * ("srun",), 1)


def test_a_refusal_is_status_2_and_a_kill_ends_the_job(toy, on_cluster, tmp_path):
    started = tmp_path / "started"
    hangs = f"{{ touch {started}; sleep 600; }}"
    toy.commit()
    for name, more, project in (
        ("refused", SETTINGS.replace("=test", "=none"), {"verify": "true"}),
        ("wrong", SETTINGS, {"verify": "false"}),
        ("step", SETTINGS, {"verify": hangs}),
        (
            "array",
            SETTINGS,
            {"benchmark": f'[ -z "$SLURM_ARRAY_TASK_ID" ] || {hangs}; {BENCHMARK}'},
        ),
    ):
        toy.configure(more, **project)
        Path("fftrig.toml").rename(name)
    kill = f"""for name in step array; do
        "$0" -m fftrig nightly --config $name &
        until [ -e {started} ]; do sleep 0.1; done
        kill -9 $!
        timeout 100 sh -c 'while [ "$(squeue --noheader)" ]; do sleep 0.2; done'
        echo "status $?"
        rm {started}
    done"""
    nights = (
        NIGHTLY.replace("nightly", f"nightly --config {name}") for name in ("refused", "wrong")
    )
    statuses, log = on_cluster(*nights, kill)
    assert statuses == [2, 1, 0, 0], log
    assert "Slurm gave no allocation" in log
