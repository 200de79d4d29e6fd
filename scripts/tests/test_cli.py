import re
import signal
import subprocess
import sys

import pytest

from fftrig import __version__, cli
from samples import ROOT, SAMPLE_SWEEP


def test_version_is_that_of_the_cmake_project(fftrig):
    [version] = re.findall(r"project\(fftrig VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    assert version == __version__
    assert fftrig("--version").out == f"fftrig {version}\n"


@pytest.mark.parametrize("verb", sorted(set(cli.PYTHON_VERBS) - {"run", "plan-time"}))
def test_every_verb_has_help(fftrig, verb):
    reply = fftrig(verb, "--help")
    assert reply.status == 0
    assert reply.out.startswith(f"usage: fftrig {verb}")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "a verb is missing"),
        (["bench"], "'bench' is not a verb"),
        (["run", "scfo8"], "--out"),
        (["run", "--out", "x", "--processes", "0"], "from 1 to 1000"),
        (["report", "nowhere.json", "--out", "x"], "nowhere.json: No such file"),
        (["report", "a", "--out", "x", "--plot-formats", "gif"], "takes svg, png, pdf"),
        (["nightly"], "fftrig.toml: No such file"),
    ],
)
def test_bad_usage_exits_with_2_and_says_why(fftrig, arguments, cause):
    reply = fftrig(*arguments)
    assert (reply.status, reply.out) == (2, "")
    assert cause in reply.err


def test_a_terminal_that_knows_only_ascii_gets_its_verdict(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    command = [sys.executable, "-m", "fftrig", "compare", SAMPLE_SWEEP, SAMPLE_SWEEP]
    done = subprocess.run(command, capture_output=True, encoding="ascii")
    assert done.returncode == 0, done.stderr
    assert "Passed" in done.stdout


def without_libraries(*arguments):
    command = [sys.executable, "-S", "-m", "fftrig", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_native_verbs_get_their_arguments_unchanged_and_need_no_library(tmp_path, monkeypatch):
    tool = tmp_path / "fftrig-tool"
    tool.write_text('#!/bin/sh\nprintf "[%s]" "$@"\nexit 1\n')
    tool.chmod(0o755)
    monkeypatch.setenv("FFTRIG_BIN_DIR", str(tmp_path))
    done = without_libraries("verify", "scfo8*2", "a b", "--help")
    assert (done.returncode, done.stdout) == (1, "[verify][scfo8*2][a b][--help]")


def test_a_native_verb_ends_in_silence_when_its_reader_has_gone(tmp_path, monkeypatch):
    (tmp_path / "fftrig-tool").write_text("#!/bin/sh\nexec yes\n")
    (tmp_path / "fftrig-tool").chmod(0o755)
    monkeypatch.setenv("FFTRIG_BIN_DIR", str(tmp_path))
    command = [sys.executable, "-m", "fftrig", "generate"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", -signal.SIGPIPE)


@pytest.mark.parametrize("path", [None, "/the/users/packages"])
def test_the_launcher_leaves_the_python_path_of_children_alone(tmp_path, monkeypatch, path):
    """Its own package has no compiled module, and would hide one that has from an adapter."""
    launcher = (ROOT / "scripts/launcher.in").read_text()
    (tmp_path / "fftrig").write_text(launcher.replace("@scripts@", str(ROOT / "scripts")))
    (tmp_path / "fftrig-tool").write_text('#!/bin/sh\nprintf %s "${PYTHONPATH-None}"\n')
    (tmp_path / "fftrig-tool").chmod(0o755)
    monkeypatch.delenv("PYTHONPATH")
    if path:
        monkeypatch.setenv("PYTHONPATH", path)
    assert subprocess.check_output(["sh", "fftrig", "devices"], text=True) == str(path)


def test_a_missing_library_is_named_before_anything_is_measured(tmp_path):
    done = without_libraries("run", "scfo8", "--out", "out")
    assert done.returncode == 2
    assert "lacks the library 'matplotlib'; run scripts/setup" in done.stderr
    assert not (tmp_path / "out").exists()
