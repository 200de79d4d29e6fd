"""Runs `fftrig tune` as a user would. FFTRIG_TOOL names the program."""

import re
from pathlib import Path

import pytest
from test_tool import tool

DEVICE = "device 90 {1024, {32}, 49152, gpu} Some GPU\n"
ENTRY = "scfo64*9 max_radix=8 seconds=1.000e-03 default_seconds=2.000e-03 kernels=0000abcd tried=\n"
CLEAN = f"fftrig-tuning 1\n{DEVICE}{ENTRY}end\n"


def tried(file: Path) -> set[str]:
    (listed,) = re.findall(r"tried=(\S+)", file.read_text())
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
    before = tried(out)
    assert len(before) == 2

    assert tool("tune", case, "--candidates", "1", "--out", str(out)).returncode == 0
    assert tried(out) > before
    check = tool("verify", case, "--tuning", str(out))
    assert check.returncode == 0
    assert "tuning" not in check.stderr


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
