"""Programs that were written for the release build, and compute what they did."""

import shlex
import shutil
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parent / "project"


@pytest.mark.parametrize(
    "program", ["convolution", "tune_sum", "solver", "bbfft_program", "bbfft_names"]
)
def test_a_program_passes_its_own_checks(run, built, program):
    assert run(built / program).returncode == 0


def test_the_manuals_whole_program_runs_and_is_recorded(run, built):
    assert run(built / "app", FFTRIG_RECORD="recorded").stdout == "(64,0)\n"
    assert "scfi64*1000 calls=1" in Path("recorded/app.txt").read_text()


def test_kernels_from_build_time_need_no_compiling(run, built):
    assert "bin 0 is (16,0)" in run(built / "aot_opencl", FFTRIG_JIT="forbid").stdout


def test_the_public_names_mean_what_they_did(run, built):
    assert "opencl" in run(built / "names", FFTRIG_CACHE_SIZE="3MiB").stdout.split()


@pytest.mark.parametrize(
    ("back_end", "user"),
    [("cuda", "linked4cuda"), ("level-zero", "linked10level_zero"), ("sycl", "linked7on_sycl")],
)
def test_a_back_ends_names_link(run, built, back_end, user):
    """`user` is in the mangled name of the function of names.cpp that uses them."""
    if back_end not in run(built / "names", FFTRIG_CACHE_SIZE="3MiB").stdout.split():
        pytest.skip(f"the build has no {back_end} back end")
    assert user.encode() in (built / "names").read_bytes()


def test_the_cuda_example_links_with_its_kernels(built):
    if not (built / "CMakeFiles/aot_cuda.dir").exists():
        pytest.skip("the build has no CUDA back end, or there is no driver library to link")
    assert b"_binary_kernels_bin_start" in (built / "aot_cuda").read_bytes()


@pytest.mark.skipif(not shutil.which("pkg-config"), reason="pkg-config is not installed")
def test_pkg_config_gives_the_whole_library(run, prefix, built):
    place = next(prefix.rglob("fftrig.pc")).parent
    paths = {"PKG_CONFIG_PATH": place, "LD_LIBRARY_PATH": place.parent}
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "fftrig", **paths).stdout)
    run("c++", "-std=c++17", PROJECT / "app.cpp", *flags, "-o", "app", **paths)
    assert run("./app", **paths).stdout == "(64,0)\n"
    # This object needs every back end, the tuner and the file readers.
    run("c++", next(built.rglob("names.cpp.o")), *flags, "-o", "names", **paths)
    assert "opencl" in run("./names", FFTRIG_CACHE_SIZE="3MiB", **paths).stdout
