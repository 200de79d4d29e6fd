"""Runs fftrig-tool as a user would. FFTRIG_TOOL names the program."""

import json
import os
import subprocess
from pathlib import Path

import pytest

NO_DRIVERS = {"OCL_ICD_VENDORS": os.devnull, "OCL_ICD_FILENAMES": "", "CUDA_VISIBLE_DEVICES": ""}


def tool(*arguments: str, **environment: str) -> subprocess.CompletedProcess[str]:
    command = [os.environ["FFTRIG_TOOL"], *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_devices_are_listed_with_one_default() -> None:
    devices = json.loads(tool("devices", "--json").stdout)["devices"]
    assert sum(device["default"] for device in devices) == 1
    assert devices[0]["device_info"] in tool("devices").stdout


def test_without_drivers_there_is_advice() -> None:
    assert json.loads(tool("devices", "--json", **NO_DRIVERS).stdout)["devices"] == []
    result = tool("verify", "scfo8", **NO_DRIVERS)
    assert result.returncode == 2
    assert "pocl-opencl-icd" in result.stderr


def test_verify_reports_each_case_in_order() -> None:
    result = tool("verify", "--sizes", "2", "--types", "c2c,r2c", "dcfo1048576*1048576")
    assert result.returncode == 0, result.stderr
    *cases, summary = result.stdout.splitlines()
    assert [line.split()[:2] for line in cases] == [
        ["unsupported", "dcfo1048576*1048576"],
        ["ok", "scfo2*37"],
        ["ok", "scfo2*101"],
        ["ok", "srfo2*37"],
        ["ok", "srfo2*101"],
    ]
    assert "4 ok, 0 wrong, 0 failed, 1 unsupported" in summary


def test_workers_get_the_whole_list_of_drivers(tmp_path: Path) -> None:
    drivers = os.environ.get("OCL_ICD_FILENAMES", "absent.so") + ":another.so"
    result = tool(
        *("verify", "scfo2*37", "--device", "opencl:0"),
        OCL_ICD_FILENAMES=drivers,
        LD_PRELOAD=os.environ["FFTRIG_FAULTY_OPENCL"],
        FFTRIG_FAULT="cut-list",
        FFTRIG_FAULT_LOG=str(tmp_path / "seen"),
    )
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "seen").read_text().splitlines() == [drivers] * 2


def test_verify_runs_in_one_process_for_memory_checkers() -> None:
    result = tool("verify", "--exact-buffers", "scfo2*37")
    assert result.returncode == 0, result.stderr
    assert "1 ok" in result.stdout


def test_describe_needs_no_device() -> None:
    array = ["--shape", "100,256,512", "--dtype", "float32", "--axes=-2,-1"]
    result = tool("describe", *array, "--device-info", "{1024, {32}, 49152, gpu}", **NO_DRIVERS)
    for part in ("srfo512x256*100", "complex64[100, 256, 257]", "pass 2"):
        assert part in result.stdout


@pytest.mark.parametrize("kind", ["gpu", "cpu"])
@pytest.mark.parametrize("limits", [f"{2**31},{{{2**31}}},{2**40}", f"{2**31},{{0}},0", "1,{},1"])
def test_describe_plans_at_the_ends_of_each_range(limits: str, kind: str) -> None:
    info = f"{{{limits},{kind},{2**40}}}"
    result = tool("describe", "scfo64*100", "srfo65536*100", "dcfo1009x64", "--device-info", info)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("verify", "name some transforms"),
        ("verify scfo8 scfo64*", "descriptor 2"),
        ("verify scfo0", "N1 is 0"),
        ("verify scfo8 --device cuda:99", "opencl:0"),
        ("verify scfo8 --jobs -1", "--jobs"),
        ("verify scfo8 --types r2c", "--sizes"),
        ("verify --random 100001", "100000"),
        ("verify dcfo1048576*1048576", "nothing was verified"),
        ("describe --shape 8", "--dtype"),
        ("describe scfo8 --device-info {1", "--device-info"),
        (f"describe scfo8 --device-info {{{2**64 - 1},{{32}},4096}}", "work group"),
        ("describe scfo8 --device-info {0,{32},4096}", "work group"),
        (f"describe scfo8 --device-info {{64,{{8,{2**64 - 1}}},4096}}", "sub-group"),
        (f"describe scfo8 --device-info {{64,{{32}},{2**64 - 1}}}", "local memory"),
        (f"generate scfo8 --device-info {{64,{{32}},4096,gpu,{2**64 - 1}}}", "cache"),
        ("devices --yaml", "--yaml"),
    ],
)
def test_bad_usage_exits_with_2_and_the_cause(arguments: str, cause: str) -> None:
    result = tool(*arguments.split())
    assert result.returncode == 2
    assert cause in result.stderr
