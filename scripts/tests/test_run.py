"""`fftrig run` with the real benchmark program, on the default device."""

import csv
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from fftrig import gbench
from fftrig.sweep import read_sweep

BRIEFLY = ("--library", "fftrig,fftw", "--no-plan-time", "--retries", "0", "--plot-formats", "svg")
GOOGLE_COMPARE = Path("/usr/share/benchmark/compare.py")


@pytest.fixture(autouse=True)
def _native_programs(bin_dir, monkeypatch):
    monkeypatch.setenv("FFTRIG_BIN_DIR", str(bin_dir))


def test_the_launcher_works_from_any_folder_and_through_a_link(bin_dir, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    monkeypatch.setenv("FFTRIG_BIN_DIR", "elsewhere")
    Path("json.py").write_text("raise SystemExit('a file of the user was imported')")
    Path("link").symlink_to(bin_dir / "fftrig")
    done = subprocess.run(["./link", "run", "--help"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "--processes" in done.stdout
    assert "--suite" in done.stdout


def test_repeated_processes_give_one_file_for_our_gate_and_for_googles(fftrig):
    reply = fftrig("run", "scfo8*64", *BRIEFLY, "--processes", 2, "--out", "out")
    assert reply.status == 0, reply.err
    written = {path.name for path in Path("out").iterdir()}
    assert written == {"results.json", "results.csv", "report.html", "plots"}
    with Path("out/results.csv").open() as file:
        rows = [(row["library"], row["status"], row["samples"]) for row in csv.DictReader(file)]
    assert rows == [("fftrig", "ok", "18"), ("fftw", "ok", "18")]

    trials = gbench.read_finished_results(Path("out")).trials
    assert [len(trial.seconds) for trial in trials["fftrig/scfo8*64/manual_time"]] == [9, 9]
    assert fftrig("compare", "out", "out").status == 0

    if not GOOGLE_COMPARE.exists():
        pytest.skip("Google's compare.py is not installed")
    command = [sys.executable, GOOGLE_COMPARE, "-d", "diff.json", "benchmarks"]
    subprocess.run([*command, *["out/results.json"] * 2], check=True, capture_output=True)
    assert set(trials) <= {entry["name"] for entry in json.loads(Path("diff.json").read_text())}


def test_bad_usage_leaves_an_earlier_run_alone(fftrig):
    earlier = Path("out/results.json")
    earlier.parent.mkdir()
    earlier.write_text("earlier")
    reply = fftrig("run", "scfo64*", "--out", "out")
    assert (reply.status, reply.out) == (2, "")
    assert "scfo64*" in reply.err
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["earlier"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_sweep_is_still_reported(stop):
    grid = ["--sizes", "8", "--batches", "1..2000"]
    command = [sys.executable, "-m", "fftrig", "run", *grid, *BRIEFLY, "--out", "out"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        next(line for line in child.stderr if line.startswith("[1/2000]"))
        child.send_signal(stop)
        child.communicate()
    assert child.returncode == 128 + stop
    assert 1 <= len(read_sweep(Path("out")).cases) < 2000
    assert "The sweep stopped after" in Path("out/report.html").read_text()


def test_real_shards_merge_into_the_whole_sweep(fftrig):
    grid = ("--sizes", "8", "--batches", "1..2", *BRIEFLY)
    for index in (1, 2, 3):  # One more than there are cases.
        assert fftrig("run", *grid, "--shard", f"{index}/3", "--out", index).status == 0
    assert fftrig("merge", 3, 1, 2, "--out", "all", "--plot-formats", "svg").status == 0
    assert [case.descriptor for case in read_sweep(Path("all")).cases] == ["scfo8", "scfo8*2"]

    fftrig("run", "scfo8*7", *BRIEFLY, "--shard", "3/3", "--out", "other")
    assert "differ in their selection" in fftrig("merge", 1, 2, "other", "--out", "all").err
