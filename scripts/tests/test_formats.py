"""The results of other benchmark tools, as those tools write them."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from xml.etree import ElementTree

import pytest

from fftrig import gbench
from fftrig.errors import InputError
from outside import outside_file
from samples import DATA, write_tree

PYTEST_BENCHMARKS = """
import pytest

@pytest.mark.parametrize("size", [10, 1000])
def test_sum(benchmark, size):
    benchmark.extra_info["size"] = size
    benchmark.pedantic(sum, (range(size),), rounds=7)
"""


def trials_of(path):
    return {name: own[0] for name, own in gbench.read_finished_results(path).trials.items()}


def nvbench_tree(seconds, samples=500, spread=0.001):
    def summary(tag, kind, value):
        return {"tag": tag, "data": [{"name": "value", "type": kind, "value": str(value)}]}

    summaries = [
        summary("nv/cold/sample_size", "int64", samples),
        summary("nv/cold/time/cpu/mean", "float64", 1.0),
        summary("nv/cold/time/gpu/mean", "float64", seconds),
        summary("nv/cold/time/gpu/stdev/relative", "float64", spread),
    ]
    states = [
        {"name": "Device=0 N=1", "is_skipped": False, "summaries": summaries},
        {"name": "Device=0 N=2", "is_skipped": True, "skip_reason": "too large"},
        {"name": "Device=0 N=3", "is_skipped": True, "skip_reason": "Unexpected error: boom"},
    ]
    return {"devices": [{"name": "GPU"}], "benchmarks": [{"name": "copy", "states": states}]}


@pytest.fixture(scope="module")
def pytest_file(tmp_path_factory):
    pytest.importorskip("pytest_benchmark")
    folder = tmp_path_factory.mktemp("pytest")
    (folder / "test_it.py").write_text(PYTEST_BENCHMARKS)
    command = [sys.executable, "-m", "pytest", "--benchmark-json=results.json"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / "results.json"


@pytest.fixture(scope="module")
def hyperfine_file(tmp_path_factory):
    if not shutil.which("hyperfine"):
        pytest.skip("hyperfine is not installed")
    path = tmp_path_factory.mktemp("hyperfine") / "results.json"
    flags = ["--shell=none", "--runs=4", "--ignore-failure", "--export-json", path]
    subprocess.run(["hyperfine", *flags, "true", "false", "true"], check=True, capture_output=True)
    return path


@pytest.fixture(params=["pytest", "hyperfine", "version-2", "version-3", "nvbench"])
def any_file(request):
    if request.param == "nvbench":
        return write_tree(Path("nvbench.json"), nvbench_tree(1e-3))
    if request.param.startswith("version"):
        return DATA / "catch2" / f"{request.param}.xml"
    return request.getfixturevalue(f"{request.param}_file")


def test_pytest_benchmark_gives_its_medians_and_its_extra_info(pytest_file):
    written = json.loads(pytest_file.read_text())["benchmarks"]
    trials = trials_of(pytest_file)
    assert list(trials) == ["test_it.py::test_sum[10]", "test_it.py::test_sum[1000]"]
    assert [t.seconds for t in trials.values()] == [(median(b["stats"]["data"]),) for b in written]
    assert [trial.fields["size"] for trial in trials.values()] == [10, 1000]


def test_hyperfine_gives_every_run_and_a_failing_command_has_no_time(hyperfine_file):
    first, _, last = json.loads(hyperfine_file.read_text())["results"]
    trials = trials_of(hyperfine_file)
    assert list(trials["true"].seconds) == first["times"]
    assert list(trials["true #2"].seconds) == last["times"]
    assert (trials["false"].outcome, trials["false"].seconds) == ("failed", ())


@pytest.mark.parametrize("version", [2, 3])
def test_catch2_gives_its_means_and_its_failures(version):
    path = DATA / f"catch2/version-{version}.xml"
    trials = trials_of(path)
    assert set(trials) == {"sleep/2 ms", "sleep/long <&>/20 ms", "wrong/sum", "throws/at once"}
    mean_ns = float(ElementTree.parse(path).find(".//*[@name='20 ms']/mean").get("value"))
    assert trials["sleep/long <&>/20 ms"].seconds == pytest.approx([mean_ns / 1e9])
    assert trials["wrong/sum"].message == "its test case fails: 2 + 2 == 5"
    assert (trials["throws/at once"].outcome, trials["throws/at once"].message) == (
        "failed",
        "no device",
    )


def test_a_file_that_nvbench_wrote():
    trials = trials_of(outside_file("formats/nvbench.json"))
    assert list(trials) == ["simple/Device=0", "simple/Device=1"]
    # Its kernel sleeps for a millisecond.
    assert [t.seconds[0] for t in trials.values()] == pytest.approx([1e-3] * 2, rel=0.005)


def test_nvbench_is_judged_on_the_gpu_time_and_its_errors_are_failures(fftrig):
    sides = [write_tree(Path(f"{time}.json"), nvbench_tree(time)) for time in (1e-3, 2e-3)]
    assert [t.outcome for t in trials_of(sides[0]).values()] == ["ok", "skipped", "failed"]
    reply = fftrig("compare", *sides, "--json")
    assert (reply.status, reply.verdicts["copy/Device=0 N=1"]) == (1, "slower")


def test_a_summary_of_wild_samples_proves_nothing(fftrig):
    sides = [write_tree(Path(f"{t}.json"), nvbench_tree(t, samples=4, spread=0.9)) for t in (1, 2)]
    assert fftrig("compare", *sides, "--json").verdicts["copy/Device=0 N=1"] == "inconclusive"


def test_every_format_works_in_compare_and_history_alone_or_in_a_folder(fftrig, any_file):
    Path("folder").mkdir()
    for process in range(2):
        shutil.copy(any_file, f"folder/{process}{any_file.suffix}")
    reply = fftrig("compare", any_file, "folder", "--json")
    timed = {b["name"]: b["ratio"] for b in reply.json["benchmarks"] if b["ratio"]}
    assert reply.status == 0
    assert timed == {n: pytest.approx(1) for n, t in trials_of(any_file).items() if t.seconds}

    added = fftrig("history", "add", "folder", "--db", "history.db", "--commit", "abc")
    assert added.status == 0, added.err
    exported = fftrig("history", "export", "--db", "history.db").out
    assert all(name in exported for name in timed)


def test_a_damaged_file_is_read_or_refused_and_a_cut_one_is_refused(fftrig, any_file):
    whole, rng = any_file.read_text().rstrip(), random.Random(1)
    damaged = Path("damaged")
    for length in rng.sample(range(len(whole)), 30):
        damaged.write_text(whole[:length])
        with pytest.raises(InputError, match=r"^damaged"):
            gbench.read_finished_results(damaged)
    pieces = whole.split('"')
    for index in rng.choices(range(1, len(pieces), 2), k=40):
        word = rng.choice(["", "nan", "-1", "1e999", "0"])
        damaged.write_text('"'.join([*pieces[:index], word, *pieces[index + 1 :]]))
        assert "internal error" not in fftrig("compare", any_file, damaged).err


@pytest.mark.parametrize(
    "content",
    [
        "name,time\nsort,1.5\n",
        "BenchmarkSort-8   1000   1234 ns/op\n",
        '[{"benchmark": "sort", "primaryMetric": {"score": 1}}]',
        '{"benchmarks": [{"runs": []}], "version": "1.0"}',
        '<testsuites><testsuite name="a"/></testsuites>',
        '<!DOCTYPE a [<!ENTITY b "c">]><Catch>&b;</Catch>',
        "\x89PNG\0\0\0\1",
    ],
)
def test_any_other_format_is_refused_with_those_that_are_read(fftrig, content):
    Path("other").write_text(content)
    for words in (("compare", "other", "other"), ("history", "add", "other", "--db", "h.db")):
        reply = fftrig(*words)
        assert reply.status == 2
        for name in ("Google Benchmark", "pytest-benchmark", "hyperfine", "Catch2", "nvbench"):
            assert name in reply.err
