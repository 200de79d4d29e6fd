"""`fftrig run` with the real benchmark program, on the default device."""

import csv
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from fftrig import gbench, native
from fftrig.report import publish
from fftrig.sweep import read_sweep
from samples import SAMPLE_SWEEP, row, sweep, write, write_tree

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


def start(*words):
    command = [sys.executable, "-m", "fftrig", "run", *map(str, words), *BRIEFLY, "--out", "out"]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True)


@pytest.fixture
def earlier():
    Path("out").mkdir()
    return Path(shutil.copy(SAMPLE_SWEEP, "out/results.json"))


def test_a_run_that_is_stopped_in_its_second_process_is_not_whole(fftrig):
    with start("scfo8*64", "--processes", 1000) as child:
        next(line for line in child.stderr if line.startswith("Process 2 "))
        child.terminate()
        child.communicate()
    reply = fftrig("compare", "out", "out")
    assert reply.status == 2
    assert "of 1000 processes" in reply.err


def test_earlier_results_survive_an_interrupted_run_and_a_second_run_is_refused(fftrig, earlier):
    with start("--sizes", "8", "--batches", "1..2000") as child:
        next(line for line in child.stderr if line.startswith("[1/2000]"))
        second = fftrig("run", "scfo8", "--out", "out")
        child.terminate()
        _, messages = child.communicate()
    assert second.status == 2
    assert "another fftrig is writing" in second.err
    assert earlier.read_bytes() == SAMPLE_SWEEP.read_bytes()
    [aside] = Path("out").glob("unfinished-*")
    assert aside.name in messages
    assert read_sweep(aside).cases


def test_earlier_results_give_way_only_to_a_run_that_timed_something(fftrig, earlier):
    earlier.chmod(0o600)
    reply = fftrig("run", "scfo8", *BRIEFLY, "--benchmark_filter=nothing", "--out", "out")
    assert earlier.read_bytes() == SAMPLE_SWEEP.read_bytes(), reply.err
    fftrig("run", "scfo10007", "--library", "clfft", "--plot-formats", "svg", "--out", "out")
    assert earlier.read_bytes() == SAMPLE_SWEEP.read_bytes()

    asides = list(Path("out").glob("unfinished-*"))
    assert fftrig("run", "scfo8*3", *BRIEFLY, "--out", "out").status == 0
    assert [case.descriptor for case in read_sweep(Path("out")).cases] == ["scfo8*3"]
    assert earlier.stat().st_mode & 0o777 == 0o600
    assert list(Path("out").glob("unfinished-*")) == asides


def test_results_of_another_program_are_never_replaced(fftrig):
    mine = write(Path("out/results.json"), [row("sort", 1)])
    before = mine.read_bytes()
    reply = fftrig("run", "scfo8", *BRIEFLY, "--out", "out")
    assert (reply.status, mine.read_bytes()) == (2, before)
    [aside] = Path("out").glob("results-*")
    assert aside.name in reply.err
    assert [case.descriptor for case in read_sweep(aside).cases] == ["scfo8"]
    assert "not written by fftrig" in fftrig("merge", aside, "--out", "out").err


def test_the_baseline_of_a_run_is_checked_first_and_kept_in_its_results(fftrig):
    reply = fftrig("run", "scfo8", *BRIEFLY, "--baseline", "mkl", "--out", "out")
    assert (reply.status, Path("out").exists()) == (2, False)
    assert "mkl is not in the race, which has fftrig, fftw" in reply.err
    reply = fftrig("run", "scfo8", *BRIEFLY, "--no-ceilings", "--baseline", "fftw", "--out", "out")
    assert (reply.status, "Speed of fftw" in reply.out) == (0, True), reply.err
    assert read_sweep(Path("out")).baseline == "fftw"


@pytest.mark.parametrize(
    ("libraries", "flags", "programs_status", "status"),
    [
        (["fftrig", "fftw"], [], 1, 1),
        (["fftrig", "fftw"], ["--baseline", "fftw"], 1, 0),
        (["fftrig", "fftw"], ["--baseline", "fftw"], 130, 130),
        (["vkfft", "fftw"], [], 0, 0),
        (["fftw", "vkfft"], ["--baseline", "fftw"], 0, 1),
    ],
)
def test_the_status_follows_the_baseline(
    fftrig, monkeypatch, libraries, flags, programs_status, status
):
    """The first library is wrong."""

    def measure(_, arguments):
        tree = sweep([("", "scfo8", 1)], lambda *_: 1, libraries, shard="1/1")
        tree["cases"][0]["results"][0]["status"] = "wrong"
        write_tree(Path(arguments[-1]), tree)
        return programs_status

    monkeypatch.setattr(native, "run", measure)
    monkeypatch.setattr(publish, "draw_plots", lambda drawers, *_: dict.fromkeys(drawers))
    assert fftrig("run", "scfo8", *BRIEFLY, *flags, "--out", "out").status == status
    assert fftrig("merge", "out", "--out", "whole").status == (status == 1)
