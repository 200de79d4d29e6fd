"""The verbs generate, aot and cache, and --overrides, as a user runs them."""

import os
import re
import subprocess
from pathlib import Path

import pytest

OVERRIDES = (Path(__file__).parents[2] / "lib/tests/caches/data/overrides-v1.txt").read_text()
HAS_CUDA = os.environ["FFTRIG_HAS_CUDA"] == "1"


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("FFTRIG_CACHE_DIR", "FFTRIG_CACHE_READ_ONLY", "FFTRIG_JIT"):
        monkeypatch.delenv(name, raising=False)


def run(*arguments, program="FFTRIG_TOOL", status=0, **environment):
    done = subprocess.run(
        [os.environ[program], *arguments],
        capture_output=True,
        text=True,
        env=os.environ | environment,
        check=False,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def test_generate_needs_no_device():
    none = {"OCL_ICD_VENDORS": str(Path.cwd()), "CUDA_VISIBLE_DEVICES": ""}
    done = run("generate", "scfo8*3", "scfo8*9", "drfi6x10", **none)
    names = [line.split()[0] for line in done.stderr.splitlines()]
    assert len(names) == len(set(names))
    for shape in ("c2c_s8", "r2c_d6x10"):  # One kernel at most for each class of batch.
        assert 2 <= sum(shape in name for name in names) <= 5
    assert all(f"void {name}(" in done.stdout for name in names)
    assert "__global__" in run("generate", "scfo8", "--language", "cuda", **none).stdout


def test_output_that_cannot_be_written_is_an_error():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [os.environ["FFTRIG_TOOL"], "devices", "--json"], stdout=full, stderr=subprocess.PIPE
        )
    assert done.returncode == 2
    assert b"No space left" in done.stderr


@pytest.mark.skipif(not HAS_CUDA, reason="the CUDA back end is not built")
def test_aot_for_cuda_needs_no_gpu():
    run("aot", "scfo8", "srfo6", "--device", "sm_80,sm_90", "--out", "k", CUDA_VISIBLE_DEVICES="")
    bundle = Path("k").read_bytes()
    assert bundle.count(b"\x7fELF") == 2
    for name in run("generate", "scfo8", "srfo6", "--device", "sm_90").stderr.splitlines():
        assert f".text.{name.split()[0]}".encode() in bundle


@pytest.mark.skipif(not HAS_CUDA, reason="the CUDA back end is not built")
@pytest.mark.parametrize("name", ["sm_70", "sm_75", "sm_88", "sm_90", "sm_110"])
def test_an_architecture_is_described_and_compiled_for_unless_the_toolkit_lacks_it(name):
    assert f"passes on {name}" in run("describe", "scfo8", "--device", name).stdout
    command = [os.environ["FFTRIG_TOOL"], "aot", "scfo2", "--device", name, "--out", "k"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode == 2 and re.search(f"(too new for |refuses -arch=){name}", done.stderr):
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stderr
    assert b"\x7fELF" in Path("k").read_bytes()


def test_with_nothing_set_the_users_folder_is_the_cache(monkeypatch, tmp_path):
    monkeypatch.delenv("FFTRIG_CACHE")
    monkeypatch.setenv("POCL_CACHE_DIR", str(tmp_path / "pocl"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    run("verify", "scfo2*100")
    run("verify", "scfo2*200", FFTRIG_JIT="forbid")
    run("verify", "--sizes", "2", "--batches", "100..116", FFTRIG_JIT="forbid", status=2)
    assert "1 there already" in run("cache", "warm", "scfo2*100").stdout
    assert "1 removed" in run("cache", "clear").stdout
    assert "no home" in run("cache", "list", status=2, HOME="", XDG_CACHE_HOME="").stderr
    assert not [path for path in Path("fftrig").rglob("*") if path.is_file()]


@pytest.mark.parametrize(("own_cache", "entries"), [("0", 0), ("1", 1)])
def test_the_default_folder_is_spared_where_pocl_cannot_share_binaries(
    monkeypatch, tmp_path, own_cache, entries
):
    monkeypatch.delenv("FFTRIG_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    if "PoCL" not in run("devices").stdout.split("(default)")[1].splitlines()[1]:
        pytest.skip("the default device is not PoCL's")
    run("verify", "scfo2*100", POCL_KERNEL_CACHE=own_cache)
    assert f"entries  {entries}" in run("cache").stdout


def test_a_recording_warms_a_cache_that_then_serves_the_run():
    verify = ("verify", "scfo2*100", "--exact-buffers")
    refused = run(*verify, status=2, FFTRIG_JIT="forbid")
    assert "scfo2*100: FFTRIG_JIT forbids" in refused.stdout
    warned = run(*verify, FFTRIG_JIT="warn", FFTRIG_RECORD="record")
    assert "scfo2*100: compiling" in warned.stderr

    [suite] = Path("record").iterdir()
    assert "1 stored" in run("cache", "warm", "--suite", suite, FFTRIG_CACHE_DIR="c").stdout
    run(*verify, FFTRIG_JIT="forbid", FFTRIG_CACHE_READ_ONLY="c")
    assert "entries  1" in run("cache", "--dir", "c").stdout
    assert "scfo2*100" in run("cache", "list", "--dir", "c").stdout
    assert "1 removed" in run("cache", "clear", "--dir", "c").stdout
    assert not list(Path("c").iterdir())


@pytest.mark.parametrize(
    "case", ["srfo6:dct2x4:in3*9+in:f16", "scfo4x2:channels*9+out:split+correlate"]
)
def test_another_kind_is_recorded_cached_bundled_and_tuned(case):
    verify = ("verify", case, "--exact-buffers")
    run(*verify, FFTRIG_RECORD="record")
    [suite] = Path("record").iterdir()
    assert f"{case} calls=" in suite.read_text()
    run(*verify, status=2, FFTRIG_JIT="forbid")
    run("cache", "warm", "--suite", suite, FFTRIG_CACHE_DIR="c")
    run(*verify, FFTRIG_JIT="forbid", FFTRIG_CACHE_READ_ONLY="c")
    run("aot", "--suite", suite, "--out", "bundle")
    for name in run("generate", case, "--device", "opencl:0").stderr.splitlines():
        assert name.split()[0].encode() in Path("bundle").read_bytes()
    assert "2 tried   0 failed" in run("tune", case, "--candidates", "1", "--out", "tuned").stdout
    assert "tuning" not in run("verify", case, "--tuning", "tuned").stderr


def test_an_override_is_checked_and_raced_however_its_file_is_saved():
    Path("right").write_text(OVERRIDES.replace("\n", "\r\n"), encoding="utf-16")
    Path("wrong").write_text(OVERRIDES.replace("u32=100", "u32=99"))
    assert run("verify", "--overrides", "wrong", status=1).stdout.startswith("wrong ")
    run(
        *("--overrides", "right", "--library", "fftrig,override", "--results", "r.json"),
        *("--no-ceilings", "--benchmark_repetitions=1"),
        program="FFTRIG_BENCH",
    )
    results = Path("r.json").read_text()
    assert '"library":"override","status":"ok"' in results
    assert '"library":"fftrig","status":"ok"' in results
    assert '"plan_cold_s":null' not in results


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["aot", "scfo8", "--out", "no/folder"], "--out"),
        (["aot", "scfo8", "--device", "sm_1", "--out", "kept"], "sm_1" if HAS_CUDA else "CUDA"),
        (["aot", "scfo0", "--out", "kept"], "N1 is 0"),
        (["generate", "scfo8", "--device-info", "{1}", "--out", "kept"], "--device-info"),
        (["cache", "clear", "--dir", "kept"], "not a folder"),
        (["verify", "--overrides", "kept"], "kept:1: expected the line 'fftrig-overrides 1'"),
    ],
)
def test_bad_usage_is_named_and_loses_nothing(arguments, cause):
    Path("kept").write_text("earlier")
    assert cause in run(*arguments, status=2).stderr
    assert Path("kept").read_text() == "earlier"
