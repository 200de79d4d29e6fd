"""A part of the installed SciPy's tests. docs/python.md says how to run them all."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest


def test_scipys_own_tests_pass_on_the_back_end(tmp_path):
    pytest.importorskip("scipy.fft.tests.test_real_transforms")
    chosen = "test_orthogonalize_d or (TestFFT1D and (test_fft2 or test_irfftn or test_hfft2))"
    places = os.pathsep.join([str(Path(__file__).parent), os.environ.get("PYTHONPATH", "")])
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "-p",
            "on_fftrig",
            "--pyargs",
            "scipy.fft.tests",
            "-k",
            chosen,
        ],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": places},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-3000:]
    assert int(re.search(r"fftrig ran (\d+) calls", done.stdout)[1]) > 50
