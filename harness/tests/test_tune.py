"""Runs `fftrig tune` as a user would. FFTRIG_TOOL names the program."""

import os
import re
from pathlib import Path
from subprocess import CompletedProcess

import pytest
from test_tool import tool

DEVICE = "device 90 {1024, {32}, 49152, gpu} Some GPU\n"
ENTRY = "scfo64*9 max_radix=8 seconds=1.000e-03 default_seconds=2.000e-03 kernels=0000abcd tried=\n"
CLEAN = f"fftrig-tuning 1\n{DEVICE}{ENTRY}end\n"


def fingerprints(file: Path, field: str = "tried") -> set[str]:
    (listed,) = re.findall(rf"{field}=(\S+)", file.read_text())
    return set(listed.split(","))


def test_a_search_of_two_passes_resumes_and_its_result_verifies(tmp_path: Path) -> None:
    out = tmp_path / "tuning.txt"
    # In place, interleaved real rows that are too many for one work group go through scratch.
    case = "srfi70001.16"
    assert "pass 2" in tool("describe", case).stdout
    first = tool("tune", case, f"{case}*2", "--candidates", "1", "--out", str(out))
    assert first.returncode == 0, first.stdout + first.stderr
    assert "rejected" not in first.stderr
    assert f"\n{case}*2 " in out.read_text()
    before = fingerprints(out)
    assert len(before) == 2

    assert tool("tune", case, "--candidates", "1", "--out", str(out)).returncode == 0
    assert fingerprints(out) > before
    check = tool("verify", case, "--tuning", str(out))
    assert check.returncode == 0
    assert "tuning" not in check.stderr


FAULTY_CASE = ("scfo64*9", "--device", "opencl:0")


def tune_with_fault(folder: Path, fault: str, spared: str, *flags: str) -> CompletedProcess[str]:
    return tool(
        *("tune", *FAULTY_CASE, "--strategy", "exhaustive", "--out", str(folder / "out"), *flags),
        LD_PRELOAD=os.environ["FFTRIG_FAULTY_OPENCL"],
        FFTRIG_FAULT=fault,
        FFTRIG_FAULT_SPARES=spared,
        FFTRIG_FAULT_LOG=str(folder / "faults"),
    )


@pytest.mark.parametrize(
    ("fault", "cause", "faults"),
    [
        ("crash", "died of signal", 1),
        ("spoilt-context", "CL_OUT_OF_RESOURCES", 1),
        ("compiler-crash", "died of signal", 2),  # Among others, and then alone.
        ("hang", "no answer", 1),  # Last, when the driver has cached what it must compile.
    ],
)
def test_a_candidate_that_takes_the_worker_with_it_fails_for_good(
    tmp_path: Path, fault: str, cause: str, faults: int
) -> None:
    default = tool("generate", *FAULTY_CASE).stderr.split()[0]
    flags = ("--candidates", "2", "--jobs", "2", "--timeout", "8" if fault == "hang" else "300")
    first = tune_with_fault(tmp_path, fault, default, *flags)
    assert first.returncode == 0, first.stdout + first.stderr
    (rejection,) = re.findall("rejected .*", first.stderr)
    assert cause in rejection
    out = tmp_path / "out"
    failed = fingerprints(out, "failed")
    assert (len(fingerprints(out)), len(failed)) == (3, 1)
    assert fingerprints(out, "kernels") < fingerprints(out) - failed

    if fault == "crash":
        assert tune_with_fault(tmp_path, fault, default, "--candidates", "1").returncode == 0
        assert (len(fingerprints(out)), fingerprints(out, "failed")) == (4, failed)
    assert len((tmp_path / "faults").read_text().split()) == faults


def test_a_default_schedule_that_crashes_fails_the_command(tmp_path: Path) -> None:
    result = tune_with_fault(tmp_path, "crash", "")
    assert result.returncode == 1
    assert "failed: the worker died" in result.stdout
    assert "scfo64" not in (tmp_path / "out").read_text()


@pytest.mark.parametrize(
    ("text", "warning"), [(CLEAN, "scfo64*9 is stale"), (CLEAN[:-30], "tuning.txt:3: ")]
)
def test_a_stale_or_damaged_file_warns_once(tmp_path: Path, text: str, warning: str) -> None:
    file = tmp_path / "tuning.txt"
    file.write_text(text)
    command = ["generate", "scfo64", "scfo64*2", "--device-info", "{1024, {32}, 49152, gpu}"]
    result = tool(*command, "--tuning", str(file))
    assert (result.returncode, result.stdout) == (0, tool(*command).stdout)
    assert result.stderr.count(warning) == 1


def test_files_merge_however_they_were_saved(tmp_path: Path) -> None:
    first, second, out = (tmp_path / name for name in "abc")
    first.write_text("# mine\n\n" + CLEAN.replace(" ", " \t"), "utf-16", newline="\r\n")
    other = ENTRY.replace("scfo64", "scfo8")
    second.write_text(CLEAN.replace(ENTRY, other.upper()).rstrip(), "utf-8-sig")
    result = tool("tune", "--merge", str(first), str(second), "--out", str(out))
    assert result.returncode == 0, result.stderr
    assert out.read_text() == CLEAN.replace(ENTRY, ENTRY + other)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("tune scfo8 --out {notes}", "notes.txt:1: not a tuning file"),
        ("tune --merge {notes} --out {folder}/new", "notes.txt:1: not a tuning file"),
        ("tune scfo8 --out {folder}", "regular file"),
        ("tune scfo8 --out {folder}/missing/new", "No such file"),
        ("tune --out {folder}/new", "name some transforms"),
        ("tune scfo8 --budget 0 --out {folder}/new", "--budget"),
        ("verify scfo8 --tuning {folder}/new", "--tuning"),
    ],
)
def test_bad_usage_exits_with_2_and_loses_nothing(
    tmp_path: Path, arguments: str, cause: str
) -> None:
    notes = tmp_path / "notes.txt"
    notes.write_text("my notes\n")
    result = tool(*arguments.format(notes=notes, folder=tmp_path).split())
    assert result.returncode == 2
    assert cause in result.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["my notes\n"]
