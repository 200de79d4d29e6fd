"""`record` and `accelerate` on a cuFFT program: with a stand-in library, and on a GPU."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from programs import HERE, build, fftrig, record

INCLUDES = Path(os.environ["FFTRIG_CUFFT_INCLUDE_DIR"])
SOURCE = (HERE / "cufft_program.c").read_text()
CALLS = {
    "scfo1000*7": 1,
    "scbi1000*7": 1,
    "srfi50x30": 1,
    "srfo15x12x10": 1,
    "srbo15x12x10": 1,
    "scfo3.8x6i150,2,20,144": 1,
    "srfo64*4": 1,
    "scbo100003*2": 1,
    "scfo256*2": 1,
}

pytestmark = pytest.mark.skipif(
    not (INCLUDES / "cufftXt.h").exists(), reason="cuFFT's header was not found"
)


def with_stand_in(source):
    """Its functions print their names. As cuFFT's, they have a symbol version."""
    names = set(re.findall(r"\b(cufft\w+)\(", source))
    fails_once = {"cufftExecR2C": "static int calls; if (!calls++) return 4;"}
    bodies = (f'int {n}() {{ {fails_once.get(n, "")} puts("{n}"); return 0; }}' for n in names)
    Path("versions").write_text("libcufft.so.12 { global: *; };")
    flags = ("-shared", "-fPIC", "-Wl,--version-script=versions")
    build("#include <stdio.h>\n" + "\n".join(bodies), *flags, name="libcufft.so")
    return build(source, "-DNO_GPU", f"-I{INCLUDES}", "-L.", "-lcufft", f"-Wl,-rpath,{Path.cwd()}")


def test_each_layout_is_recorded_and_each_call_reaches_cufft():
    app = with_stand_in(SOURCE)
    assert record(app) == CALLS
    assert fftrig("record", "--out", "a", app).stdout == subprocess.check_output(app, text=True)


def test_without_a_device_all_goes_on_to_cufft_with_the_cause():
    app = with_stand_in(SOURCE)
    done = fftrig("accelerate", "--", app, CUDA_VISIBLE_DEVICES="")
    assert done.stdout == subprocess.check_output(app, text=True)
    assert "0 calls ran on fftrig\nfftrig: 9 calls ran on cuFFT" in done.stderr
    assert re.search(r"scfo1000\*7  .*(no CUDA driver|NO_DEVICE)", done.stderr)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("cufftXtSetCallback(p, 0, 0, 0)", "has callbacks"),
        ("cufftXtSetGPUs(p, 2, 0)", "several GPUs"),
        ("cufftMakePlanMany(p, 1, &n, &n, 1, 8, 0, 1, 8, CUFFT_Z2Z, 1, 0)", "only one of inembed"),
    ],
)
def test_what_fftrig_does_not_cover_is_named(call, cause):
    app = with_stand_in(f"""#include <cufftXt.h>
        int main(void) {{
            cufftHandle p = 1; int n = 8;
            return cufftMakePlan1d(p, 8, CUFFT_Z2Z, 1, 0) || {call} || cufftExecZ2Z(p, 0, 0, 1);
        }}""")
    done = fftrig("accelerate", app)
    assert re.search(f"1  dcbi8  .*{cause}", done.stderr)
    assert done.stdout.endswith("cufftExecZ2Z\n")


def test_a_program_without_cufft_runs_and_is_told():
    assert (
        "nothing was accelerated"
        in fftrig("accelerate", "--", "sh", "-c", "exit 3", status=3).stderr
    )


def test_on_a_gpu_the_results_are_those_of_cufft():
    if "cuda:0" not in fftrig("devices").stdout:
        pytest.skip("there is no CUDA device")
    libraries = INCLUDES.parent / "lib"
    app = build(
        SOURCE, f"-I{INCLUDES}", f"-L{libraries}", f"-L{libraries}64", "-lcufft", "-lcudart"
    )
    subprocess.run([app, "plain"], check=True)
    summary = fftrig("accelerate", app, "ours").stderr
    assert "8 calls ran on fftrig" in summary
    assert "1 call ran on cuFFT" in summary
    plain, ours = (np.fromfile(name, np.float32).reshape(7, -1) for name in ("plain", "ours"))
    assert not np.array_equal(plain, ours)
    assert all(np.linalg.norm(plain - ours, axis=1) < 2e-6 * np.linalg.norm(plain, axis=1))
