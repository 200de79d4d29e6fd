import html
import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from fftrig import cli
from nights import DB
from samples import DATA, ROOT
from toy import Toy


@dataclass
class Reply:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def verdicts(self):
        return {each["name"]: each["verdict"] for each in self.json["benchmarks"]}


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "scripts"))


@pytest.fixture
def fftrig(capfd, monkeypatch):
    """Runs the command in this process."""
    # Handing over to a native program would end the test run early, and with its status.
    monkeypatch.setattr(os, "execv", lambda *_: pytest.fail("run this verb in a subprocess"))

    def call(*arguments):
        capfd.readouterr()
        try:
            status = cli.main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        reply = Reply(status, *capfd.readouterr())
        assert "Traceback" not in reply.err, reply.err
        return reply

    return call


@pytest.fixture(scope="session")
def bin_dir():
    folder = Path(os.environ.get("FFTRIG_BIN_DIR", ROOT / "build/bin")).absolute()
    assert (folder / "fftrig-bench").exists(), "build first, or set FFTRIG_BIN_DIR"
    return folder


@pytest.fixture(scope="session")
def toy_object(tmp_path_factory):
    """The slow part of the toy project's build, done once."""
    path = tmp_path_factory.mktemp("toy") / "benchmarks.o"
    subprocess.run(["g++", "-std=c++17", "-c", DATA / "toy/benchmarks.cpp", "-o", path], check=True)
    return path


@pytest.fixture
def changes(fftrig):
    def call(*keys):
        reply = fftrig("history", "changes", "--db", DB, "--json")
        return reply.status, [tuple(each[key] for key in keys) for each in reply.json["changes"]]

    return call


@pytest.fixture
def toy(toy_object):
    return Toy(toy_object)


@pytest.fixture
def browser(tmp_path):
    """Opens a page in Chromium, and returns what the body of a JavaScript function returns."""
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")

    def evaluate(page, body, width=1280):
        probe = page.with_name("probe.html")
        watch = (
            "<script>errors = []; addEventListener('error', e => errors.push(''+e), true)</script>"
        )
        ask = f"""<script>addEventListener("load", () => {{
            const value = (() => {{ {body} }})();
            document.body.textContent = JSON.stringify({{value, errors}});
        }})</script>"""
        probe.write_text(page.read_text().replace("<head>", f"<head>{watch}{ask}", 1))
        offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        flags = ["--headless", "--no-sandbox", f"--user-data-dir={tmp_path / 'profile'}", *offline]
        command = [
            "chromium",
            *flags,
            f"--window-size={width},800",
            "--dump-dom",
            probe.absolute().as_uri(),
        ]
        dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
        reply = json.loads(html.unescape(re.search("<body>(.*)</body>", dom.stdout)[1]))
        assert reply["errors"] == []
        return reply["value"]

    return evaluate
