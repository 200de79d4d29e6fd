"""bbfft's three commands, and Intel's compiler on the kernels of every algorithm."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ALGORITHMS = Path(__file__).parents[2] / "verify/tests/algorithms.hpp"
# So little local memory that small sizes need several passes, as in the device tests.
SMALL_GPU = "{64, {16}, 2048, gpu}"

has_ocloc = any(
    Path(folder, "libocloc.so").exists()
    for folder in [*os.environ.get("LD_LIBRARY_PATH", "").split(":"), *Path("/usr/lib").glob("*")]
)
needs_ocloc = pytest.mark.skipif(not has_ocloc, reason="libocloc.so is not installed")


def needs(command: str) -> pytest.MarkDecorator:
    return pytest.mark.skipif(not shutil.which(command), reason=f"{command} is not installed")


def run(command: str, *arguments: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        [Path(os.environ["FFTRIG_BIN_DIR"], command), *arguments], capture_output=True, text=True
    )
    assert done.returncode == status, done.stderr
    return done


def kernels_for(info: str, descriptors: list[str]) -> list[str]:
    source = run("bbfft-offline-generate", "-i", info, *descriptors).stdout
    names = re.findall(r"^kernel .*\nvoid (\w+)\(", source, re.MULTILINE)
    assert len(names) >= len(descriptors)
    return names


def every_algorithm() -> list[str]:
    descriptors = re.findall(r'algorithm_case\{"([^"]+)"', ALGORITHMS.read_text())
    assert len(descriptors) > 10
    return descriptors


def test_device_info_is_what_the_generator_takes() -> None:
    info = run("bbfft-device-info", "-d", "opencl:0").stdout
    assert info in run("bbfft-device-info").stdout
    assert kernels_for(info.strip(), ["scfi16*100"])


def test_the_limits_of_pvc_are_built_in() -> None:
    named = run("bbfft-offline-generate", "--device", "pvc", "scfi360*9").stdout
    info = "{1024, {16, 32}, 131072, gpu}"
    assert named == run("bbfft-offline-generate", "--device_info", info, "scfi360*9").stdout
    assert named != run("bbfft-offline-generate", "-i", SMALL_GPU, "scfi360*9").stdout


@needs("spirv-val")
@pytest.mark.parametrize(
    "compiler",
    [pytest.param("ocloc", marks=needs_ocloc), pytest.param("clang", marks=needs("llvm-spirv-15"))],
)
def test_every_algorithm_compiles_to_valid_spirv(
    compiler: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    if compiler == "clang":  # An empty file, found first, hides ocloc.
        (tmp_path / "libocloc.so").touch()
        monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=":")
    module = tmp_path / "kernels.spv"
    run("bbfft-aot-generate", "-f", "spirv", "-i", SMALL_GPU, module, *every_algorithm())
    subprocess.run(["spirv-val", module], check=True)
    listing = subprocess.check_output(["spirv-dis", module], text=True)
    entry_points = re.findall(r'OpEntryPoint Kernel \S+ "(\w+)"', listing)
    assert sorted(entry_points) == sorted(kernels_for(SMALL_GPU, every_algorithm()))


@needs_ocloc
def test_every_algorithm_compiles_for_an_intel_gpu(tmp_path: Path) -> None:
    module = tmp_path / "kernels.bin"
    run("bbfft-aot-generate", "-d", "pvc", "-i", SMALL_GPU, module, *every_algorithm())
    image = module.read_bytes()
    assert image.startswith(b"\x7fELF")
    assert all(name.encode() in image for name in kernels_for(SMALL_GPU, every_algorithm()))


@needs_ocloc
def test_an_unknown_gpu_is_refused_with_the_compilers_words(tmp_path: Path) -> None:
    module = tmp_path / "kernels.bin"
    done = run("bbfft-aot-generate", "-d", "abacus", "-i", SMALL_GPU, module, "scfi4", status=2)
    assert "abacus" in done.stderr
    assert not module.exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("bbfft-offline-generate -d pvc", "a descriptor is missing"),
        ("bbfft-offline-generate scfi4", "no device is named"),
        ("bbfft-offline-generate -d dg1 scfi4", "'dg1' are unknown"),
        ("bbfft-offline-generate -d pvc scfi4*", "scfi4*"),
        ("bbfft-offline-generate -f spirv scfi4", "'-f' is not an option"),
        ("bbfft-aot-generate -d", "-d needs a value"),
        ("bbfft-aot-generate -d pvc", "the output file is missing"),
        ("bbfft-aot-generate -d pvc -f elf never.bin scfi4", "neither native nor spirv"),
        ("bbfft-device-info -d opencl:99", "there is no device"),
    ],
)
def test_bad_usage_names_its_cause(line: str, cause: str) -> None:
    assert cause in run(*line.split(), status=2).stderr
