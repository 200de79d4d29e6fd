"""The shipped Python adapters against the verifier, and users' own, good and bad."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from sweeping import BENCH, CHECKOUT, QUICKLY, reasons, run, statuses, sweep

PEERS_PYTHON = CHECKOUT / "build/python-peers/bin/python"
TYPES = "scfo8x6*3 dcbi12*5 srfo9x4*3 drfi16x3*2 drbo7x4*3 srbi10*3 scfo4.8*3 dcfo1"


@pytest.fixture(autouse=True)
def _in_this_python(monkeypatch):
    monkeypatch.setenv("FFTRIG_PYTHON", sys.executable)


def python_with(module):
    for python in (sys.executable, PEERS_PYTHON):
        command = [python, "-c", f"import {module}"]
        if Path(python).exists() and subprocess.run(command, capture_output=True).returncode == 0:
            return str(python)
    pytest.skip(f"{module} is not installed; see scripts/setup --ci")


@pytest.mark.parametrize("name", ["numpy", "scipy", "ducc0", "mkl", "torch"])
def test_a_shipped_adapter_is_right_in_every_type_and_on_random_layouts(name, monkeypatch):
    monkeypatch.setenv("FFTRIG_PYTHON", python_with(name))
    cases = f"{TYPES} --random 25 --seed 4 --max-points 2000"
    results = sweep(BENCH, f"{cases} --library {name},fftw {QUICKLY} --benchmark_min_time=0.0001")
    assert results["context"]["libraries"][name][0].isdigit()
    found = {case["descriptor"]: statuses(case)[name] for case in results["cases"]}
    refused = [descriptor for descriptor, status in found.items() if status != "ok"]
    assert {found[descriptor] for descriptor in refused} <= {"unsupported"}, found
    assert not refused or name == "mkl"
    assert set(refused) & set(TYPES.split()) <= {"scfo4.8*3"}
    assert {statuses(case)["fftw"] for case in results["cases"]} <= {"ok", "unsupported"}


def test_the_manuals_adapter_runs_plainly_and_has_plan_times():
    manual = (CHECKOUT / "docs/adapters.md").read_text()
    Path("mine.py").write_text(manual.split("```python\n")[1].split("```")[0])
    (case,) = sweep(BENCH, "scfo8*4 --library mine=mine.py")["cases"]
    assert case["results"][0]["plan_cold_s"] > 0

    run(BENCH, "scfo8 --library mine=mine.py --benchmark_out=plain.json")
    plain = json.loads(Path("plain.json").read_text())
    assert plain["context"]["executable"] == BENCH
    assert any(row["name"].startswith("mine/") and row["real_time"] for row in plain["benchmarks"])


def test_a_faulty_adapter_costs_only_its_own_rows():
    plan = "def plan(p):\n    "
    adapters = {
        "typo": ("def plan(p:", "failed", "SyntaxError"),
        "empty": ("", "failed", "defines no plan"),
        "lacking": ("import no_such_module", "failed", "set FFTRIG_PYTHON"),
        "eager": (plan + "return p.input", "failed", "must return a function"),
        "choosy": (plan + "raise NotImplementedError('not <8>')", "unsupported", "not <8>"),
        "raising": (plan + "return lambda: 1 / 0", "failed", "raising.py:2"),
        "leaving": (plan + "return __import__('sys').exit", "failed", "SystemExit"),
        "aborting": (plan + "return __import__('os').abort", "failed", "signal 6"),
        "short": (plan + "return lambda: p.input[0]", "failed", "shape"),
        "idle": (plan + "return lambda: None", "wrong", "unwritten"),
        "copying": (plan + "return p.input.copy", "wrong", ""),
    }
    for name, (source, _, _) in adapters.items():
        Path(f"{name}.py").write_text(source)
    listed = ",".join(f"{name}={name}.py" for name in adapters)
    (case,) = sweep(BENCH, f"scfo8*4 --library {listed},numpy {QUICKLY}")["cases"]
    for name, (_, status, cause) in adapters.items():
        assert (statuses(case)[name], cause in reasons(case)[name]) == (status, True), case
    assert statuses(case)["numpy"] == "ok"


def test_an_adapter_may_be_named_after_its_package_and_saved_on_windows():
    source = "import numpy\ndef plan(p):  # é\n    return lambda: numpy.fft.fft(p.input)\n"
    Path("numpy.py").write_text(source, encoding="utf-8-sig", newline="\r\n")
    (case,) = sweep(BENCH, f"scfo8*4 --library mine=numpy.py {QUICKLY}")["cases"]
    assert statuses(case) == {"mine": "ok"}


def test_a_python_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setenv("FFTRIG_PYTHON", "no-such-python")
    (case,) = sweep(BENCH, f"scfo8 --library numpy,fftw {QUICKLY}")["cases"]
    assert statuses(case) == {"numpy": "failed", "fftw": "ok"}
    assert "no-such-python" in reasons(case)["numpy"]


def test_device_memory_is_described_as_the_host_arrays_are(monkeypatch):
    """NumPy reads the same description that PyTorch and CuPy get, here of host memory."""
    import ctypes
    from types import SimpleNamespace

    import numpy as np

    monkeypatch.syspath_prepend(CHECKOUT / "bench/adapters/python")
    import c_interface as c
    from array_views import problem_of

    real, spectrum = np.arange(48.0).reshape(2, 8, 3), np.zeros((2, 5, 3), complex)
    given = c.Problem(
        descriptor=b"drfo3.8*2",
        type=c.R2C,
        is_double=1,
        sign=-1,
        rank=1,
        axes=ctypes.pointer(c.Axis(8, 3, 3)),
        batch_rank=2,
        batch=(c.Axis * 2)(c.Axis(2, 24, 15), c.Axis(3, 1, 1)),
        input=real.ctypes.data,
        output=spectrum.ctypes.data,
        queue=7,
    )

    def device_array(memory):
        assert (memory.device, memory.stream) == (0, 7)
        return np.asarray(SimpleNamespace(__array_interface__=memory.__cuda_array_interface__))

    p = problem_of(given, device_array)
    p.output[...] = getattr(np.fft, p.function)(p.input, p.lengths, p.axes, p.norm)
    assert np.array_equal(spectrum, np.fft.rfft(real, axis=1))
