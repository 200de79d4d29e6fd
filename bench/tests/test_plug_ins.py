"""Plug-ins as their authors build them: outside the tree, with a compiler and adapter.h alone."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from sweeping import BENCH, CHECKOUT, QUICKLY, faulty, reasons, rows_of, run, statuses, sweep

HEADERS = f"-I{CHECKOUT}/bench/adapters/include"
EXAMPLE = CHECKOUT / "examples/fftw_adapter.c"


def build(output, source, *flags):
    Path(output).parent.mkdir(exist_ok=True)
    command = ["cc", "-shared", "-fPIC", "-std=c99", "-pedantic", "-Werror", HEADERS, "-xc", "-"]
    subprocess.run([*command, "-o", output, *flags], input=source, text=True, check=True)


def system_file(name):
    found = subprocess.run(["cc", f"-print-file-name={name}"], capture_output=True, text=True)
    return Path(found.stdout.strip()).resolve()


def test_the_program_needs_no_peer_to_start():
    linked = subprocess.run(["ldd", BENCH], capture_output=True, text=True, check=True).stdout
    assert "libfftw3" in linked
    assert not [name for name in ("cufft", "nvrtc", "libcuda", "clfft") if name in linked.lower()]


def test_the_example_races_in_both_kinds_of_run():
    build("estimate.so", EXAMPLE.read_text(), "-lfftw3f")
    results = sweep(BENCH, "scbi3.8x4*6 dcfo8 --library Estimate=estimate.so,fftw")
    assert [statuses(case) for case in results["cases"]] == [
        {"estimate": "ok", "fftw": "ok"},
        {"estimate": "unsupported", "fftw": "ok"},
    ]
    assert results["cases"][0]["results"][0]["plan_cold_s"] > 0
    assert results["context"]["libraries"]["estimate"].startswith("fftw-3")
    assert results["context"]["adapters"] == {"estimate": "estimate.so", "fftw": "fftw"}

    run(BENCH, "scfo8 --library estimate=estimate.so --benchmark_out=plain.json")
    rows = json.loads(Path("plain.json").read_text())["benchmarks"]
    assert any(row["name"].startswith("estimate/") and row["real_time"] > 0 for row in rows)


def two_builds_of_one_library(back_end):
    """Each plug-in finds libmine.so.1 beside itself, and gives that library's version."""
    source = EXAMPLE.read_text().replace("fftwf_version", "mine_version")
    source = "extern const char mine_version[];\n" + source.replace('"host"', f'"{back_end}"')
    for name in ("old", "new"):
        library = f"{name}/libmine.so.1"
        build(library, f'const char mine_version[] = "{name}";', "-Wl,-soname,libmine.so.1")
        build(f"{name}/adapter.so", source, "-xnone", library, "-lfftw3f", "-Wl,-rpath,$ORIGIN")
    return "old=old/adapter.so,new=new/adapter.so"


def test_two_builds_under_one_soname_each_run_their_own_code():
    results = sweep(BENCH, f"scfo8*4 --library {two_builds_of_one_library('host')} {QUICKLY}")
    assert results["context"]["libraries"] == {"old": "old", "new": "new"}
    assert statuses(results["cases"][0]) == {"old": "ok", "new": "ok"}


def test_on_a_device_such_builds_are_refused_and_not_mixed_up():
    both = two_builds_of_one_library("opencl")
    done = run(BENCH, f"scfo8 --device opencl:0 --library {both} --benchmark_list_tests")
    assert "new cannot be loaded" in done.stderr
    assert "another soname" in done.stderr


def test_another_fftw_races_by_its_path():
    """The copy differs from the system's in its version, and has no double precision."""
    Path("other").mkdir()
    library = system_file("libfftw3f.so").read_bytes()
    assert b"fftw-3.3." in library
    Path("other/libfftw3f.so.3").write_bytes(library.replace(b"fftw-3.3.", b"fftw-3.9."))
    shutil.copy(system_file("libfftw3f_threads.so"), "other/libfftw3f_threads.so.3")
    results = sweep(BENCH, f"srfo256*512 dcfo8 --library fftw,other=other/libfftw3f.so.3 {QUICKLY}")
    versions = results["context"]["libraries"]
    assert versions["other"] == versions["fftw"].replace("3.3.", "3.9.")
    assert [statuses(case)["other"] for case in results["cases"]] == ["ok", "unsupported"]


def test_a_plug_in_that_cannot_be_loaded_has_failed_rows_and_the_sweep_goes_on():
    Path("text.so").write_text("not a library")
    build("plain.so", "int answer = 42;")
    build("gpu.so", EXAMPLE.read_text().replace('"host"', '"metal"'), "-lfftw3f")
    build("libgone.so", "int answer = 42;")
    build("needy.so", EXAMPLE.read_text(), "-lfftw3f", "-Wl,--no-as-needed", "-L.", "-lgone")
    Path("libgone.so").unlink()
    files = {
        "missing": "no such file",
        "text": "text.so",
        "plain": "exports no fftrig_open_adapter",
        "gpu": "runs on metal",
        "needy": "libgone.so",
    }
    faults = {
        "newer": "is for version 2",
        "hollow": "must set",
        "absent": "no licence server",
        "stillborn": "signal 6",
        "frozen": "--timeout",
    }
    listed = ",".join([*(f"{name}={name}.so" for name in files), faulty(*faults), "fftw"])
    sweep(BENCH, "scfo8*4 --library fftw")  # Fills the driver's kernel cache.
    results = sweep(BENCH, f"scfo8*4 scfo4 --library {listed} --timeout 8")
    for case in results["cases"]:
        assert statuses(case) == {**dict.fromkeys(files | faults, "failed"), "fftw": "ok"}
        for name, cause in (files | faults).items():
            assert cause in reasons(case)[name]
        assert rows_of(results, case["results"][0])[0]["error_occurred"]


def test_a_crash_on_loading_a_stored_plan_fails_that_mode_alone():
    done = run(BENCH, f"plan-time scfo13*4 --library {faulty('forgetful')} --results study.json")
    assert done.returncode == 0, done.stderr
    (case,) = json.loads(Path("study.json").read_text())["cases"]
    by_mode = {each["mode"]: each["status"] for each in case["results"] if "mode" in each}
    assert by_mode == {"default": "ok", "jit": "ok", "memory": "ok", "disk": "failed"}


def test_a_peer_that_comes_later_needs_only_its_adapter(tmp_path):
    adapters = Path(BENCH).parents[1] / "libexec/fftrig"
    if not (adapters / "clfft.so").exists():
        pytest.skip("clFFT is not installed")
    shutil.copytree(adapters, "prefix/libexec/fftrig", ignore=lambda *_: ["clfft.so", "python"])
    Path("prefix/bin").mkdir()
    program = shutil.copy(BENCH, "prefix/bin")
    listing = "scfo8 --device opencl:0 --benchmark_list_tests"
    assert "clfft" not in run(program, listing).stdout

    shutil.copytree(CHECKOUT / "bench/adapters", "alone")
    for step in (
        "-S alone -B b -DFFTRIG_WITH_VKFFT=OFF -DFFTRIG_WITH_CUFFT=OFF",
        "--build b",
        f"--install b --prefix {tmp_path}/prefix",
    ):
        subprocess.run(["cmake", *step.split()], check=True)
    assert "clfft/scfo8" in run(program, listing).stdout

    Path("prefix/libexec/fftrig/clfft.so").write_text("its library has gone")
    done = run(program, listing)
    assert (done.returncode, "clfft" in done.stdout) == (0, False)
    assert "clfft is left out" in done.stderr
