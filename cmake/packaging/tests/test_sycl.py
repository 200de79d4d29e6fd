"""DPC++ builds a program for bbfft against the installed library."""

import os
from pathlib import Path

from as_user import CHECKOUT, run


def test_a_sycl_program(tmp_path: Path) -> None:
    run("cmake", "--install", os.environ["FFTRIG_BUILD_DIR"], "--prefix", "usr", cwd=tmp_path)
    options = [f"-DCMAKE_PREFIX_PATH={tmp_path}/usr", f"-DCMAKE_CXX_COMPILER={os.environ['DPCPP']}"]
    run(
        "cmake",
        CHECKOUT / "cmake/packaging/tests/sycl_consumer",
        "-B",
        "build",
        *options,
        cwd=tmp_path,
    )
    run("cmake", "--build", "build", cwd=tmp_path)
    # DPC++ leaves it to the environment to find its runtime.
    runtime = str(Path(os.environ["DPCPP"]).parents[1] / "lib")
    assert "is right" in run("build/transform", cwd=tmp_path, LD_LIBRARY_PATH=runtime)
