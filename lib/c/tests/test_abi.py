"""What libfftrig.so exports, beside the header and the Fortran module."""

import os
import re
import subprocess
from pathlib import Path

LIB = Path(__file__).parents[2]
HEADER = (LIB / "include/fftrig/fftrig.h").read_text()
FORTRAN = (LIB / "fortran/fftrig.f90").read_text()
FUNCTIONS = set(re.findall(r"\b(fftrig_\w+)\(", HEADER))


def read(*command):
    return subprocess.check_output([*command, os.environ["FFTRIG_LIBRARY"]], text=True)


def test_the_library_exports_the_headers_functions_with_versions_and_nothing_else():
    symbols = {line.split()[-1] for line in read("nm", "-D", "--defined-only").splitlines()}
    assert {each for each in symbols if not each.startswith("FFTRIG_")} == {
        f"{name}@@FFTRIG_1" for name in FUNCTIONS
    }
    assert "[libfftrig.so.1]" in read("readelf", "-d")
    assert "fftw" not in read("readelf", "-d")


def test_fortran_has_every_function_and_constant():
    constants = re.compile(r"(FFTRIG_\w+) = (-?\d+)")
    assert dict(constants.findall(FORTRAN)) == dict(constants.findall(HEADER))
    public = " ".join(re.findall(r"^ *public :: (.*)", FORTRAN, re.MULTILINE))
    assert set(re.findall(r"\w+", public)) == FUNCTIONS | {"fftrig_device", "fftrig_plan"}
