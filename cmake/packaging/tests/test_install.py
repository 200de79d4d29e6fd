"""`cmake --install` of the build at hand. test_packages.py has the ways that build afresh."""

import os
import shutil
from pathlib import Path

import pytest

from as_user import CHECKOUT, check_command, check_consumer, check_pkg_config, run


def test_no_installed_text_leads_back_to_the_build(prefix: Path) -> None:
    texts = [path.read_bytes() for path in prefix.rglob("*") if path.is_file()]
    texts = [text for text in texts if b"\0" not in text]
    assert len(texts) > 50
    for origin in (f"{CHECKOUT}/", f"{os.environ['FFTRIG_BUILD_DIR']}/"):
        assert not [text[:200] for text in texts if origin.encode() in text]


def test_find_package(prefix: Path, tmp_path: Path) -> None:
    check_consumer(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert b"_binary_ffts_bin_start" in (tmp_path / "build/kernels").read_bytes()


@pytest.mark.skipif(not shutil.which("pkg-config"), reason="pkg-config is not installed")
def test_pkg_config(prefix: Path, tmp_path: Path) -> None:
    check_pkg_config(prefix, tmp_path)


def test_the_command(prefix: Path, tmp_path: Path) -> None:
    check_command(prefix / "bin/fftrig", tmp_path, "scfo4*3", "--library", "fftrig")


PARTS = """
cmake_minimum_required(VERSION 3.22)
project(parts LANGUAGES CXX)
find_package(fftrig 0.1 REQUIRED)
foreach(part IN ITEMS core files cuda fftrig)
  if(TARGET fftrig::${part})
    add_executable(${part} main.cpp)
    target_link_libraries(${part} PRIVATE fftrig::${part})
  endif()
endforeach()
"""
DESCRIBE = """
#include <fftrig/describe.hpp>
#include <fftrig/transform_spec.hpp>
#ifdef FFTRIG_HAS_CUDA
#include <fftrig/cuda/fft_plan.hpp>
#endif
#include <iostream>
int main(int count, char**) {
    fftrig::transform_spec const rows{{100, 64}, {-1}, fftrig::dtype::complex64};
#ifdef FFTRIG_HAS_CUDA
    if (count > 1) std::cout << fftrig::cuda::fft_plan(rows).describe();
#endif
    std::cout << fftrig::describe_passes(to_configuration(rows), {256, {32}, 32768});
}
"""


def test_the_parts_need_no_opencl(prefix: Path, tmp_path: Path) -> None:
    (tmp_path / "CMakeLists.txt").write_text(PARTS)
    (tmp_path / "main.cpp").write_text(DESCRIBE)
    (tmp_path / "trap/CL").mkdir(parents=True)
    (tmp_path / "trap/CL/cl.h").write_text("#error OpenCL's header was read\n")
    options = ("-DCMAKE_DISABLE_FIND_PACKAGE_OpenCL=ON", f"-DCMAKE_CXX_FLAGS=-I{tmp_path}/trap")
    run("cmake", "-B", "b", f"-DCMAKE_PREFIX_PATH={prefix}", *options, cwd=tmp_path)
    run("cmake", "--build", "b", "--parallel", "2", cwd=tmp_path)
    for part, reads_files in {"core": False, "files": True, "fftrig": True}.items():
        said = run("sh", "-c", f"FFTRIG_TUNING=missing.txt b/{part} 2>&1", cwd=tmp_path)
        assert "1 pass" in said
        assert ("missing.txt" in said) == reads_files
        assert ("does not link fftrig::files" in said) != reads_files


def test_the_printers_digest_follows_code_and_not_comments(tmp_path: Path) -> None:
    def digest(source: str) -> str:
        (tmp_path / "printer.cpp").write_text(source)
        (tmp_path / "digest.cmake").write_text(
            f"include({CHECKOUT}/cmake/CodeDigest.cmake)\n"
            "fftrig_code_digest(result printer.cpp)\nmessage(STATUS ${result})"
        )
        return run("cmake", "-P", "digest.cmake", cwd=tmp_path)

    plain = digest('emit("add", a);\nemit("mul", b);\n')
    assert digest('// Why.\nemit("add", /* first */ a); // So.\n\n  emit("mul", b);') == plain
    assert digest('emit("add", a);\nemit("sub", b);\n') != plain


def test_a_cuda_toolkit_before_12_is_left_out(tmp_path: Path) -> None:
    for name in ("bin/nvcc", "include/cuda_runtime.h", "lib64/libcudart.so"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch(0o755)
    (tmp_path / "bin/nvcc").write_text("#!/bin/sh\necho 'release 11.8, V11.8.89'\n")
    options = ("-DFFTRIG_BUILD_HARNESS=OFF", "-DFFTRIG_BUILD_TESTS=OFF")
    log = run(
        "cmake", CHECKOUT, "-B", "b", f"-DCUDAToolkit_ROOT={tmp_path}", *options, cwd=tmp_path
    )
    assert "CUDA 11.8.89 is left out" in log
    assert "backends/cuda" not in (tmp_path / "b/compile_commands.json").read_text()
