"""What a user does with fftrig once it is installed, far from the checkout."""

import csv
import os
import shlex
import shutil
import subprocess
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[3]
CONSUMER = CHECKOUT / "cmake/packaging/tests/consumer"


def run(*command: str | Path, cwd: Path, **variables: str) -> str:
    """Nothing in the environment leads to the checkout or its build."""
    hidden = ("FFTRIG_BIN_DIR", "FFTRIG_BUILD_DIR", "PYTHONPATH")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    done = subprocess.run(
        command, cwd=cwd, env=environment | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def check_consumer(folder: Path, *options: str) -> None:
    """Leaves the project's build in `folder / "build"`."""
    source = shutil.copytree(CONSUMER, folder / "consumer")
    shutil.copy(CHECKOUT / "lib/compat/tests/opencl_program.cpp", source)
    run("cmake", "-S", source, "-B", "build", *options, cwd=folder)
    run("cmake", "--build", "build", "--parallel", str(os.cpu_count()), cwd=folder)
    assert "reqd_work_group_size" in run("build/kernels", cwd=folder)
    assert "is right" in run("build/transform", cwd=folder)


def check_pkg_config(prefix: Path, folder: Path) -> None:
    place = next(prefix.rglob("fftrig.pc")).parent
    paths = {"PKG_CONFIG_PATH": str(place), "LD_LIBRARY_PATH": str(place.parent)}
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "fftrig", cwd=folder, **paths))
    source = shutil.copy(CONSUMER / "kernels.cpp", folder)
    run("c++", "-std=c++17", source, *flags, cwd=folder)
    assert "reqd_work_group_size" in run("./a.out", cwd=folder, **paths)


def check_command(fftrig: Path, folder: Path, *selection: str) -> None:
    run(fftrig, "run", *selection, "--out", "results", cwd=folder)
    with (folder / "results/results.csv").open() as table:
        statuses = {row["status"] for row in csv.DictReader(table) if row["library"] == "fftrig"}
    assert statuses == {"ok"}
    assert "<html" in (folder / "results/report.html").read_text()
