"""Each verb that takes a device, on the Level Zero test driver."""

import json
import os
import subprocess
from pathlib import Path

import pytest

CASE = ("scfo2*9", "--device", "level-zero:0")


@pytest.fixture(autouse=True)
def _own_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def run(program: str, *arguments: str, **environment: str) -> str:
    command = [os.environ[program], *arguments]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_verbs_for_kernels() -> None:
    assert "level-zero:0  Test driver" in run("FFTRIG_TOOL", "devices")
    assert "passes on level-zero:0" in run("FFTRIG_TOOL", "describe", *CASE)
    assert "kernel " in run("FFTRIG_TOOL", "generate", *CASE)
    assert "for Test driver" in run("FFTRIG_TOOL", "aot", *CASE, "--out", "bundle")
    run("FFTRIG_TOOL", "cache", "warm", *CASE, "--dir", "cache")
    only_cached = {"FFTRIG_CACHE_READ_ONLY": "cache", "FFTRIG_JIT": "forbid"}
    assert "1 ok" in run("FFTRIG_TOOL", "verify", *CASE, **only_cached)


def test_the_verbs_that_measure() -> None:
    assert "1 tuned" in run("FFTRIG_TOOL", "tune", *CASE, "--candidates", "1", "--out", "tuning")
    measure = (*CASE, "--library", "fftrig", "--tuning", "tuning", "--results", "results")
    briefly = ("--no-plan-time", "--no-ceilings", "--benchmark_repetitions=1")
    for verb, count in [(briefly, 1), (("plan-time",), 6)]:
        run("FFTRIG_BENCH", *verb, *measure)
        (case,) = json.loads(Path("results").read_text())["cases"]
        assert [result["status"] for result in case["results"]] == ["ok"] * count
