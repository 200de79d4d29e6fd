"""`fftrig init`, and its workflows' steps on real git and a mock of the API."""

import html
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from forge import TOKEN, US, run_job, serving, without_ci
from samples import AWKWARD_NAME
from toy import BENCHMARK, Repository

WORKFLOWS = {"github": ".github/workflows/benchmarks.yml", "gitlab": ".gitlab/benchmarks.yml"}


@pytest.fixture(params=WORKFLOWS)
def forge(request, monkeypatch):
    for name in os.environ.keys() - without_ci().keys():
        monkeypatch.delenv(name)
    with serving(request.param) as server:
        yield server


@pytest.fixture
def init(fftrig, monkeypatch):
    def call(repository, *flags):
        with monkeypatch.context() as inside:
            inside.chdir(repository.folder)
            return fftrig("init", *flags)

    return call


@pytest.fixture
def job(forge, toy, init, tmp_path):
    """Runs a job of the workflow in a fresh clone, as a hosted runner does."""
    init(toy, "--ci", forge.kind, "--build", toy.build, "--benchmark", BENCHMARK)
    toy.git("add", ".")
    workflow = yaml.safe_load((toy.folder / WORKFLOWS[forge.kind]).read_text())
    (command := tmp_path / "bin/fftrig").parent.mkdir()
    command.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m fftrig "$@"\n')
    command.chmod(0o755)

    def run(name):
        shutil.rmtree("runner", ignore_errors=True)
        toy.git("clone", "--quiet", toy.folder.as_uri(), tmp_path / "runner")
        variables = forge.variables() | {
            "PATH": f"{command.parent}:{os.environ['PATH']}",
            "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": "HEAD~",
            "CI_PROJECT_URL": "http://127.0.0.1/me/app",
            "GIT_CONFIG_COUNT": "1",
            "GIT_CONFIG_KEY_0": f"url.{toy.folder.as_uri()}.insteadOf",
            "GIT_CONFIG_VALUE_0": f"http://fftrig:{TOKEN}@127.0.0.1/me/app.git",
        }
        steps = workflow["jobs"][name] if forge.kind == "github" else workflow[f"benchmark-{name}"]
        return run_job(forge.kind, steps, tmp_path / "runner", variables)

    return run


def test_the_gate_keeps_one_comment_up_to_date(forge, toy, job):
    toy.commit()
    for cost, headline in ((1.5, "Failed: 1 slower"), ("?", "not be measured")):
        toy.commit(cost)
        assert not job("gate")
        [comment] = forge.comments
        assert headline in comment["body"]
        assert len(comment["body"].splitlines()) < 20


def test_the_history_lasts_between_runners_and_the_site_tells_how_to_accept(
    fftrig, toy, job, monkeypatch
):
    toy.commit()
    assert job("nightly")
    bad = toy.commit(1.5)
    assert not job("nightly")
    assert toy.git("branch", "--format=%(refname)") == "refs/heads/main"
    site = html.unescape(Path("runner/.fftrig/site/index.html").read_text())
    [command] = re.findall(r'"command">(.*accept.*)</code>', site)
    assert bad[:12] in command
    with monkeypatch.context() as at_home:
        toy.git("clone", "--quiet", toy.folder, Path("home").absolute())
        at_home.chdir("home")
        assert [fftrig(*part.split()[1:]).status for part in command.split("&&")] == [0, 0, 0]
        assert not subprocess.check_output(["git", "status", "--porcelain"])
    assert job("nightly")


def test_pull_and_push_lose_nobodys_changes(fftrig, toy):
    toy.configure(repository=".")
    shutil.copy("fftrig.toml", toy.folder)
    toy.git("add", ".")
    toy.commit()
    for clone in "ab":
        toy.git("clone", "--quiet", toy.folder, Path(clone).absolute())
        assert "no history yet" in fftrig("history", "pull", "--config", f"{clone}/fftrig.toml").out
        fftrig("nightly", "--config", f"{clone}/fftrig.toml")
    assert fftrig("history", "push", "--config", "a/fftrig.toml").status == 0
    pushed, own = toy.git("rev-parse", "refs/fftrig/history"), Path("b/results/nightly/history.db")
    content = own.read_bytes()
    assert "has a newer history" in fftrig("history", "push", "--config", "b/fftrig.toml").err
    assert (
        "has changes that origin lacks"
        in fftrig("history", "pull", "--config", "b/fftrig.toml").err
    )
    assert (toy.git("rev-parse", "refs/fftrig/history"), own.read_bytes()) == (pushed, content)


def test_only_our_own_comment_is_replaced_on_whatever_page(fftrig, forge, monkeypatch):
    for name, value in (forge.variables() | {"GITHUB_TOKEN": TOKEN}).items():
        monkeypatch.setenv(name, value)
    for _ in range(120):
        forge.add("Another job's comment", US)
    forge.add("<!-- fftrig: benchmarks -->\nA quotation", {"id": 1, "type": "User"})
    for text in ("first", "row\n" * 30_000, AWKWARD_NAME):
        Path("gate.md").write_text(text)
        assert fftrig("comment", "gate.md").status == 0
    assert [c["body"].split("\n")[1] for c in forge.comments[120:]] == ["A quotation", AWKWARD_NAME]
    assert "Posted" in fftrig("comment", "gate.md", "--name", "gpu").out

    for name in ("GITHUB_TOKEN", "FFTRIG_TOKEN"):
        monkeypatch.setenv(name, "a-wrong-secret")
    reply = fftrig("comment", "gate.md")
    assert (reply.status, "401" in reply.err, "secret" in reply.err) == (2, True, False)


@pytest.mark.usefixtures("forge")
def test_a_comment_outside_a_hosted_job_is_refused(fftrig):
    assert "no job of GitHub Actions or GitLab CI" in fftrig("comment", "gate.md").err


def test_init_keeps_text_as_text_and_changes_no_file(fftrig, init):
    assert "not in a git repository" in fftrig("init").err
    project = Repository()
    (project.folder / ".gitlab-ci.yml").write_text("mine")
    awkward = f"{AWKWARD_NAME} \\ µ😀 {{{{ x }}}}"
    reply = init(
        project, "--build", f"a\n{awkward}", "--benchmark", awkward, "--source", "a: #'b\""
    )
    assert "- local: .gitlab/benchmarks.yml" in reply.out
    settings = tomllib.loads((project.folder / "fftrig.toml").read_text())["project"]
    assert (settings["build"], settings["benchmark"]) == (f"a\n{awkward}", awkward)
    workflow = yaml.safe_load((project.folder / WORKFLOWS["gitlab"]).read_text())
    assert workflow[".benchmarks"]["variables"]["FFTRIG_SOURCE"] == "a: #'b\""
    before = {path: path.read_bytes() for path in project.folder.glob("**/*.*ml")}
    assert init(project, "--benchmark", "other").status == 0
    assert {path: path.read_bytes() for path in before} == before
    assert before[project.folder / ".gitlab-ci.yml"] == b"mine"


@pytest.mark.parametrize(
    ("name", "content", "command"),
    [
        (
            "perf/CMakeLists.txt",
            "target_link_libraries(speed PRIVATE\n benchmark::benchmark_main)",
            "build/perf/speed --benchmark_repetitions=9",
        ),
        (
            "CMakeLists.txt",
            "target_link_libraries(t Catch2::Catch2WithMain)",
            "build/t --reporter xml",
        ),
        ("tests/test_a.py", "def test_a(benchmark): ...", "python3 -m pytest --benchmark-only"),
    ],
)
def test_init_finds_the_projects_benchmarks(init, name, content, command):
    project = Repository()
    (project.folder / name).parent.mkdir(exist_ok=True)
    (project.folder / name).write_text(content)
    project.git("add", ".")
    assert f"benchmark: {command}\n" in init(project).out


def test_runners_install_fftrig_from_where_pip_got_it(init, monkeypatch, tmp_path):
    (installed := tmp_path / "fftrig-1.0.dist-info").mkdir()
    origin = {"url": "https://example.org/f.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}}
    (installed / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.syspath_prepend(tmp_path)
    init(project := Repository())
    workflow = yaml.safe_load((project.folder / WORKFLOWS["github"]).read_text())
    assert workflow["env"] == {"FFTRIG_SOURCE": "git+https://example.org/f.git@abc"}


@pytest.mark.skipif(not shutil.which("hyperfine"), reason="hyperfine is not installed")
def test_a_tool_that_takes_no_filter_goes_through_a_night_and_its_ab_run(fftrig, init):
    project = Repository()
    init(project, "--ci", "none", "--benchmark", "hyperfine -N --runs 3 --ignore-failure 'sh run'")
    for status in (0, 0, 1):
        (project.folder / "run").write_text(f"exit {status}")
        project.git("add", ".")
        bad = project.empty_commit("Change the status")
    config = ("--config", project.folder / "fftrig.toml", "--min-effect", "9000%")
    assert fftrig("nightly", *config, "--ref", "HEAD~").status == 0
    assert f"slow commit is {bad}" in fftrig("bisect", *config, "--good", "HEAD~2").out


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
@pytest.mark.parametrize("flags", [(), ("--source", "git+https://example.org/fftrig.git@v1")])
def test_the_github_workflow_passes_actionlint(init, flags):
    init(project := Repository(), "--ci", "github", *flags)
    subprocess.run(["actionlint", WORKFLOWS["github"]], cwd=project.folder, check=True)
