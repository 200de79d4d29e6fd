"""The ways to install that build the last commit afresh. `scripts/test --packages` runs them."""

import os
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from as_user import CHECKOUT, check_command, check_consumer, check_pkg_config, run

URL = CHECKOUT.as_uri()


@pytest.fixture
def clone(tmp_path: Path) -> Path:
    run("git", "clone", "--quiet", URL, "clone", cwd=tmp_path)
    return tmp_path / "clone"


def pip_in_new_environment(folder: Path) -> Path:
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    return folder / "venv/bin/pip"


def check_python(python: Path, folder: Path) -> None:
    code = "import fftrig.fft; print(abs(fftrig.fft.rfft([1.0, 0, -1, 0])).round(6))"
    assert run(python, "-c", code, cwd=folder) == "[0. 2. 0.]\n"


def test_fetch_content_builds_the_library_alone(tmp_path: Path) -> None:
    check_consumer(tmp_path, f"-DFFTRIG_URL={URL}")
    looked_for = (tmp_path / "build/CMakeCache.txt").read_text().lower()
    for dependency in ("fftw", "python", "catch2", "cli11", "fmt_dir", "benchmark_dir"):
        assert f"\n{dependency}" not in looked_for


def test_a_wheel(clone: Path, tmp_path: Path) -> None:
    pip = pip_in_new_environment(tmp_path)
    run("scripts/wheel", sys.executable, cwd=clone)
    run(pip, "install", *clone.glob("dist/fftrig-*manylinux*.whl"), cwd=tmp_path)
    shutil.rmtree(clone)
    check_python(pip.with_name("python"), tmp_path)
    check_command(pip.with_name("fftrig"), tmp_path, "--suite", "quick")
    check_consumer(tmp_path, f"-DCMAKE_PREFIX_PATH={next(tmp_path.glob('venv/lib/*/*/fftrig'))}")


def test_the_workflow_installs_the_gate_without_a_compiler(tmp_path: Path) -> None:
    project = tmp_path / "project"
    run("git", "init", project, cwd=tmp_path)
    init = (sys.executable, "-m", "fftrig", "init", "--ci", "github", "--source", f"git+{URL}")
    run(*init, cwd=project, PYTHONPATH=str(CHECKOUT / "scripts"))
    workflow = yaml.safe_load((project / ".github/workflows/benchmarks.yml").read_text())
    (step,) = (s for s in workflow["jobs"]["gate"]["steps"] if s.get("name") == "Install fftrig")
    runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_PATH": str(tmp_path / "path")}
    run(
        "bash",
        "-ec",
        step["run"],
        cwd=project,
        CC="false",
        CXX="false",
        **runner,
        **workflow["env"],
    )

    fftrig = Path((tmp_path / "path").read_text().strip(), "fftrig")
    results = CHECKOUT / "bench/tests/data/results-v1.json"
    assert "Passed" in run(fftrig, "compare", results, results, cwd=project)
    run(fftrig, "history", "add", "--commit", "abc", results, cwd=project)
    assert "Site:" in run(fftrig, "history", "site", cwd=project)
    assert "Report:" in run(fftrig, "report", results, "--out", "report", cwd=project)


def test_pip_from_git(tmp_path: Path) -> None:
    pip = pip_in_new_environment(tmp_path)
    run(pip, "install", f"git+{URL}", cwd=tmp_path)
    check_python(pip.with_name("python"), tmp_path)
    check_command(pip.with_name("fftrig"), tmp_path, "scfo64*10")


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="dpkg-dev is not installed")
def test_a_debian_package(clone: Path, tmp_path: Path) -> None:
    run("cmake", "-B", "build", "-DFFTRIG_BUILD_TESTS=OFF", cwd=clone)
    run("cmake", "--build", "build", "--parallel", str(os.cpu_count()), cwd=clone)
    run("cpack", "-B", tmp_path, cwd=clone / "build")
    shutil.rmtree(clone)

    (package,) = tmp_path.glob("fftrig_*.deb")
    assert "libfftw3" in run("dpkg-deb", "--field", package, "Depends", cwd=tmp_path)
    run("apt-get", "install", "--simulate", package, cwd=tmp_path)
    run("dpkg-deb", "--extract", package, "root", cwd=tmp_path)
    check_command(tmp_path / "root/usr/bin/fftrig", tmp_path, "scfo64*10")
    check_consumer(tmp_path, f"-DCMAKE_PREFIX_PATH={tmp_path}/root/usr")
    check_pkg_config(tmp_path / "root/usr", tmp_path)
