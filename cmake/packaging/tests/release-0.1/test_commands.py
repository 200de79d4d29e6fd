"""The released verbs, flags, variables and exit statuses."""

import csv
import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

FLAGS = (Path(__file__).resolve().parent / "data/flags.txt").read_text().splitlines()[1:]
GPU = "{1024, {16, 32}, 131072, gpu}"
STEADY = {f"steady/{n}": 10 * n for n in range(1, 6)}


@pytest.mark.parametrize("line", FLAGS, ids=lambda line: line.partition(":")[0])
def test_help_still_offers(installed, line):
    command, _, words = line.partition(":")
    offered = re.findall(r"[\w-]+", installed(*command.split(), "--help").stdout)
    assert offered
    assert set(words.split()) - set(offered) == set()


def test_version(fftrig):
    assert re.match(r"fftrig \d+\.\d+", fftrig("--version").stdout)


@pytest.mark.parametrize(
    "command",
    [
        "fftrig no-such-verb",
        "fftrig verify scfo64*",
        "fftrig verify scfo2 --device opencl:99",
        "fftrig generate --suite missing.txt",
        "fftrig compare results.json missing.json",
        "fftrig-bench --no-such-flag",
        "bbfft-offline-generate -d pvc",
    ],
)
def test_bad_usage_gives_status_2(installed, command):
    assert installed(*command.split(), status=2).stderr


def test_describe_turns_a_shape_into_a_descriptor(fftrig):
    shape = ("--shape", "100,256,512", "--dtype", "complex64", "--axes", "1,2")
    flags = ("--inverse", "--in-place", "--device-info", GPU)
    assert "scbi512x256*100" in fftrig("describe", *shape, *flags).stdout


def test_source_is_generated_without_a_device(fftrig, installed):
    fftrig("generate", "scfo4", "--device-info", GPU, "--language", "cuda", "--out", "k.cu")
    assert "__global__" in Path("k.cu").read_text()
    for target in (("-d", "pvc"), ("--device_info", GPU)):
        assert "kernel" in installed("bbfft-offline-generate", *target, "scfo4").stdout


def test_devices_are_listed_as_json(fftrig, device):
    assert device[1] in json.dumps(json.loads(fftrig("devices", "--json").stdout))


def test_bbfft_device_info(installed, device):
    assert re.fullmatch(r"\{\d+, \{.*\}\n", installed("bbfft-device-info", *device).stdout)


def test_the_built_in_suites_and_grids_select_cases(installed, device):
    def listed(*flags):
        flags += ("--library", "fftrig", "--benchmark_list_tests", *device)
        found = installed("fftrig-bench", *flags).stdout
        return set(re.findall(r"^fftrig/(\S+)/manual_time$", found, re.MULTILINE))

    for suite in ("quick", "panel", "cpu-panel", "nightly", "planning", "hard-cases"):
        assert listed("--suite", suite)
    grid = "--sizes 2..4:x2,3.5x6 --batches 7 --types c2c,r2c --precisions f64"
    assert listed(*grid.split(), "--directions", "backward", "--placements", "in") == {
        f"{kind}{size}*7" for kind in ("dcbi", "drfi") for size in ("2", "4", "3.5x6")
    }
    assert listed("--random", "3", "--seed", "5", "--max-points", "64")


def test_verify_tells_a_right_override_from_a_wrong_one(fftrig, device):
    fftrig("verify", "--overrides", "overrides.txt", "--jobs", 1, "--timeout", 300, *device)
    Path("wrong.txt").write_text(Path("overrides.txt").read_text().replace("u32=100", "u32=99"))
    assert "wrong" in fftrig("verify", "--overrides", "wrong.txt", *device, status=1).stdout


def test_run_writes_the_released_fields(fftrig, device):
    flags = "--library fftrig --no-plan-time --no-ceilings --retries 0 --residency warm --jobs 1"
    flags += " --benchmark_repetitions=3 --plot-formats svg --tuning tuning.txt --out new"
    fftrig("run", "scfi2", *flags.split(), *device)

    old, new = (json.loads(Path(p).read_text()) for p in ("results.json", "new/results.json"))
    for part in (
        lambda results: results["context"],
        lambda results: results["benchmarks"][0],
        lambda results: results["cases"][0],
        lambda results: results["cases"][0]["results"][0],
    ):
        assert part(old).keys() - part(new).keys() == set()
    assert "fftrig/scfi2/manual_time" in {row["name"] for row in new["benchmarks"]}
    (row,) = csv.DictReader(Path("new/results.csv").read_text().splitlines())
    assert row["status"] == "ok"


def test_the_cache_variables(run, fftrig, built, device):
    """The bundle is for another device, so only a disk cache can spare the compilation."""
    plan = (built / "stored", "transform", "foreign.aot")
    run(*plan, status=3, FFTRIG_JIT="forbid")
    assert "scfi2" in run(*plan, FFTRIG_JIT="warn").stderr
    fftrig("cache", "warm", "scfi2", *device, FFTRIG_CACHE_DIR="warmed")
    for variable in ("FFTRIG_CACHE_DIR", "FFTRIG_CACHE_READ_ONLY"):
        assert run(*plan, FFTRIG_JIT="forbid", **{variable: "warmed"}).stdout == "4 2\n"
    Path("warmed/mine.txt").touch()
    fftrig("cache", "clear", "--dir", "warmed")
    assert "scfi2" not in fftrig("cache", "list", "--dir", "warmed").stdout
    assert Path("warmed/mine.txt").exists()


def test_an_unreadable_tuning_file_only_warns(run, built):
    Path("broken.txt").write_text("not a tuning file\n")
    done = run(built / "stored", "transform", "foreign.aot", FFTRIG_TUNING="broken.txt")
    assert done.stdout == "4 2\n"
    assert "broken.txt" in done.stderr


def test_compare_gives_the_released_verdicts_and_fields(fftrig, write_processes):
    both = {"slower": 10, "faster": 10, "failed": 10, "same": 10, "fftw/ignored": 10}
    write_processes("base", STEADY | both | {"removed": 10})
    changed = {"slower": 20, "faster": 5, "failed": None, "fftw/ignored": 20, "added": 10}
    write_processes("new", STEADY | both | changed)
    outputs = ("--json", "--markdown", "gate.md", "--junit", "gate.xml")
    done = fftrig("compare", "base", "new", "--config", "settings.toml", *outputs, status=1)

    answer = json.loads(done.stdout)
    assert answer.keys() >= {"format_version", "passed", "warnings", "benchmarks"}
    assert answer["passed"] is False
    found = {each["name"]: each for each in answer["benchmarks"]}
    for verdict in ("slower", "faster", "failed", "same", "added", "removed"):
        assert found[verdict]["verdict"] == verdict
    assert found.get("fftw/ignored", {}).get("verdict") != "slower"
    slower = found["slower"]
    assert slower.keys() >= {"reason", "plan_time", "low", "high", "p_value"}
    assert [slower[key] for key in ("ratio", "base_s", "new_s")] == pytest.approx(
        [2, 10e-6, 20e-6], rel=0.02
    )
    assert "slower" in Path("gate.md").read_text()
    assert ElementTree.parse("gate.xml").findall(".//failure")


def test_a_removed_benchmark_fails_only_a_strict_comparison(fftrig, write_processes):
    write_processes("base", STEADY | {"removed": 10})
    write_processes("new", STEADY)
    assert json.loads(fftrig("compare", "base", "new", "--json").stdout)["passed"] is True
    fftrig("compare", "base", "new", "--strict", "--min-effect", "5%", status=1)


# Stands for a benchmark program: each call gives the next of the folder's 16 processes.
BENCHMARK = """#!/bin/sh
while [ $# -gt 0 ]; do
    case $1 in --results=*) out=${1#*=} ;; --results) out=$2 ;; esac
    shift
done
calls=$(cat calls 2>/dev/null || echo 0)
echo $((calls + 1)) >calls
cp "processes/$((calls % 16)).json" "$out"
"""


@pytest.fixture
def write_project(write_processes):
    def write(folder, time):
        write_processes(f"{folder}/processes", STEADY | {"sort": time})
        program = Path(folder, "build/bin/fftrig-bench")
        program.parent.mkdir(parents=True)
        program.write_text(BENCHMARK)
        program.chmod(0o755)

    return write


def test_ab_follows_the_releases_own_settings(fftrig, write_project):
    write_project("old", 10)
    write_project("new", 20)
    answer = json.loads(fftrig("ab", "old", "new", "--json", status=1).stdout)
    assert [b["name"] for b in answer["benchmarks"] if b["verdict"] == "slower"] == ["sort"]


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_nightly_follows_the_settings(run, fftrig, write_project):
    write_project("project", 10)
    git = ("git", "-C", "project", "-c", "user.name=Test", "-c", "user.email=test@example.org")
    for words in (("init",), ("add", "--force", "."), ("commit", "--no-gpg-sign", "-m", "Begin")):
        run(*git, *words)
    fftrig("nightly", "--config", "settings.toml")
    exported = fftrig("history", "export", "--db", "nights/history.db", "--machine", "rig")
    assert run(*git, "rev-parse", "HEAD").stdout[:7] in exported.stdout
    assert Path("nights/site/index.html").exists()
