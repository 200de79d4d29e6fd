"""The installed build, a user's project built against it, and copies of the stored files."""

import json
import os
import random
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
# It chooses the interpreter, and changes nothing in what the command does.
KEPT_VARIABLES = {"FFTRIG_PYTHON"}


def execute(*command, status=0, cwd=None, **variables):
    """Runs a command that must end with `status`. No inherited setting leads it to the checkout."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name in KEPT_VARIABLES or not name.startswith(("FFTRIG_", "PYTHONPATH", "GIT_"))
    }
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=inherited | {name: str(value) for name, value in variables.items()},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    # Not text mode, which would hide a stray carriage return.
    done.stdout, done.stderr = (s.decode(errors="replace") for s in (done.stdout, done.stderr))
    assert done.returncode == status, f"{command}\n{done.stdout[-3000:]}\n{done.stderr[-6000:]}"
    return done


@pytest.fixture(scope="session")
def run():
    return execute


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    execute("cmake", "--install", os.environ["FFTRIG_BUILD_DIR"], "--prefix", folder)
    return folder


@pytest.fixture(scope="session")
def installed(prefix):
    """Runs an installed program."""
    return lambda name, *words, **options: execute(prefix / "bin" / name, *words, **options)


@pytest.fixture(scope="session")
def fftrig(installed):
    return lambda *words, **options: installed("fftrig", *words, **options)


@pytest.fixture(scope="session")
def device(prefix):
    """The flag that chooses the first OpenCL device."""
    listed = subprocess.run([prefix / "bin/fftrig", "devices"], capture_output=True, text=True)
    assert listed.returncode in (0, 2), listed.stderr
    if "opencl:0" not in listed.stdout:
        pytest.skip("there is no OpenCL device")
    return ("--device", "opencl:0")


@pytest.fixture(scope="session", autouse=True)
def building(request, prefix, tmp_path_factory):
    """Builds project/ while the tests that do not need it run."""
    folder = tmp_path_factory.mktemp("built")

    def build():
        execute(
            *("cmake", "-S", HERE / "project", "-B", folder, "-DCMAKE_BUILD_TYPE=None"),
            f"-DCMAKE_PREFIX_PATH={prefix}",
            f"-DFFTRIG_BUILD_DIR={Path(os.environ['FFTRIG_BUILD_DIR']).resolve()}",
            cwd=folder,
        )
        execute("cmake", "--build", folder, "--parallel", 2, cwd=folder)
        return folder

    with ThreadPoolExecutor() as pool:
        yield pool.submit(build) if any(map(needs_project, request.session.items)) else None


def needs_project(test):
    return "built" in test.fixturenames


def pytest_collection_modifyitems(items):
    items.sort(key=needs_project)


@pytest.fixture(scope="session")
def built(building, device):
    """The build folder of project/. Its AOT kernels need the device."""
    return building.result()


@pytest.fixture(scope="session")
def stored(built):
    """What project/stored.cpp prints."""
    return lambda *words, **options: execute(built / "stored", *words, **options).stdout


@pytest.fixture(autouse=True)
def _among_copies_of_the_data(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "data", tmp_path / "data"))


@pytest.fixture
def write_processes():
    """Fills a folder with the Google Benchmark JSON of 16 quiet processes, from times in µs."""

    def write(folder, times):
        noise = random.Random(folder)
        Path(folder).mkdir(parents=True)
        for process in range(16):
            rows = []
            for name, time in times.items():
                level = (time or 0) * noise.gauss(1, 0.002)
                for repetition in range(9):
                    taken = level * noise.gauss(1, 0.002)
                    row = {"name": name, "run_name": name, "run_type": "iteration"}
                    row |= {"repetitions": 9, "repetition_index": repetition, "iterations": 1000}
                    row |= {"real_time": taken, "cpu_time": taken, "time_unit": "us"}
                    if time is None:
                        row |= {"error_occurred": True, "error_message": "it broke"}
                    rows.append(row)
            context = {"date": f"2026-04-01T02:{process:02}:00+00:00", "host_name": "node"}
            document = json.dumps({"context": context, "benchmarks": rows})
            Path(folder, f"{process}.json").write_text(document)

    return write
