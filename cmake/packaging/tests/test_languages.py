"""The manual's C and Fortran programs, against the installed library and without C++."""

import os
import shlex
import shutil
from pathlib import Path

import pytest

import manual
from as_user import run

PAGE = {e.language: e.text for e in manual.examples() if e.page.name == "c-and-fortran.md"}
COMPILERS = {"C": ("cc", "rows.c"), "Fortran": ("gfortran", "rows.f90")}


@pytest.fixture(params=COMPILERS)
def language(request: pytest.FixtureRequest, tmp_path: Path) -> str:
    compiler, source = COMPILERS[request.param]
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    (tmp_path / source).write_text(PAGE[request.param.lower()])
    return request.param


def test_find_package(language: str, prefix: Path, tmp_path: Path) -> None:
    (tmp_path / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.22)\nproject(rows LANGUAGES {language})\n"
        f"add_executable(app {COMPILERS[language][1]})\n{PAGE['cmake']}"
    )
    run("cmake", "-B", "b", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path, CXX="false")
    run("cmake", "--build", "b", cwd=tmp_path)
    assert run("b/app", cwd=tmp_path) == "8.0 4.0\n"

    run(prefix / "bin/fftrig", "record", "--out", "mix.txt", "--", "b/app", cwd=tmp_path)
    assert (tmp_path / "mix.txt").read_text().endswith("\nsrfo8*2 calls=1\n")


@pytest.mark.skipif(not shutil.which("pkg-config"), reason="pkg-config is not installed")
def test_pkg_config(language: str, prefix: Path, tmp_path: Path) -> None:
    place = next(prefix.rglob("fftrig.pc")).parent
    paths = {"PKG_CONFIG_PATH": os.fspath(place), "LD_LIBRARY_PATH": os.fspath(place.parent)}
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "fftrig", cwd=tmp_path, **paths))
    run(*COMPILERS[language], *flags, cwd=tmp_path)
    assert run("./a.out", cwd=tmp_path, **paths) == "8.0 4.0\n"
