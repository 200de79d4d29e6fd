"""A/B runs, bisection and the nightly job, on real git and a real Google Benchmark program."""

import fcntl
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from fftrig import gbench
from fftrig.history.store import open_history
from fftrig.pipeline.project import read_project, read_schedule
from fftrig.toml_table import read_settings
from samples import ROOT
from toy import BENCHMARK, PARSE, SORT, Toy

NIGHTLY = Path("results/nightly")
BROKEN = "does not compile"


@pytest.fixture
def toy(toy_object):
    return Toy(toy_object)


def stored_runs():
    with open_history(NIGHTLY / "history.db") as history:
        return [run.commit for run in history.runs()]


def test_ab_alternates_and_leaves_the_repository_as_it_was(fftrig, toy, tmp_path):
    toy.configure(benchmark=f"basename $PWD >> {tmp_path}/order; {BENCHMARK}")
    toy.commit(1.0)
    toy.commit(1.2)
    (toy.folder / "costs.cpp").write_text("unsaved work")
    reply = fftrig("ab", "HEAD~", "main", "--json")
    assert reply.status == 1
    assert (reply.verdicts[SORT], reply.verdicts[PARSE]) == ("slower", "same")
    assert reply.json["benchmarks"][0]["ratio"] == pytest.approx(1.2)
    assert Path("order").read_text().replace("tree-", "").split() == 2 * [
        "base",
        "new",
        "new",
        "base",
    ]
    assert len(toy.git("worktree", "list").splitlines()) == 1
    assert (toy.folder / "costs.cpp").read_text() == "unsaved work"


def test_ab_adds_rounds_only_for_undecided_benchmarks(fftrig, toy):
    toy.configure(benchmark=f"echo >> count; COUNT=$(wc -l < count) {BENCHMARK}")
    toy.commit(sort_cost='1 + 0.5 * (std::atoi(std::getenv("COUNT")) % 2)')
    reply = fftrig("ab", "HEAD", "HEAD", "--max-rounds", 6, "--out", "out", "--json")
    assert (reply.status, reply.verdicts[SORT]) == (0, "inconclusive")
    trials = gbench.read_finished_results(Path("out/new")).trials
    assert (len(trials[SORT]), len(trials[PARSE])) == (6, 4)


def test_ab_takes_two_programs_without_settings(fftrig, toy):
    for name, cost in (("old one", 1.0), ("new one", 0.5)):
        toy.commit(cost)
        subprocess.run(toy.build, shell=True, cwd=toy.folder, check=True)
        shutil.move(toy.folder / "bench", name)
    Path("fftrig.toml").unlink()
    reply = fftrig("ab", "old one", "new one", "--json", "--", "--benchmark_filter=sort")
    assert (reply.status, reply.verdicts) == (0, {SORT: "faster"})


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"build": "echo no compiler; false"}, "no compiler"),
        ({"benchmark": "true"}, "left no usable results"),
        ({"benchmark": "exit 7;"}, "ended with status 7"),
        ({"build": "sleep 600", "timeout_s": 1}, "took more than 1 s"),
        ({"repository": "nowhere"}, "nowhere"),
    ],
)
def test_a_broken_project_is_never_a_pass(fftrig, toy, settings, cause):
    toy.configure(**settings)
    toy.commit()
    reply = fftrig("ab", "HEAD", "HEAD", "--out", "out")
    assert reply.status == 2
    assert cause in reply.err
    assert len(toy.git("worktree", "list").splitlines()) == 1


def test_bisect_passes_over_broken_builds_and_small_changes(fftrig, toy):
    commits = [toy.commit(cost) for cost in (1, 1.05, BROKEN, BROKEN, 1.05, 1.5, 1.5)]
    reply = fftrig("bisect", "--good", commits[0])
    assert reply.status == 1
    assert f"The first slow commit is {commits[5]}" in reply.out
    assert ": skip" in reply.err
    assert toy.git("symbolic-ref", "HEAD") == "refs/heads/main"
    assert not toy.git("for-each-ref", "refs/bisect")


def test_bisect_says_when_it_cannot_name_one_commit(fftrig, toy):
    good, broken, bad = (toy.commit(cost) for cost in (1, BROKEN, 1.5))
    among = fftrig("bisect", "--good", good).out.split("is among:")[1]
    assert [commit[:7] in among for commit in (good, broken, bad)] == [False, True, True]
    assert "not an ancestor" in fftrig("bisect", "--good", bad, "--bad", good).err


def test_bisect_needs_a_slowdown(fftrig, toy):
    good, _ = toy.commit(), toy.commit()
    reply = fftrig("bisect", "--good", good)
    assert reply.status == 0
    assert "nothing to bisect" in reply.out


@pytest.mark.parametrize(
    ("worse", "found"),
    [({"sort_cost": 1.3}, "1 suspect, 1 regression"), ({"error": 2e-7}, "3 regressions")],
)
def test_nightly_fails_from_the_first_bad_night_until_it_is_accepted(fftrig, toy, worse, found):
    toy.configure("[nightly]\nprocesses = 1", repository=toy.folder.as_uri())
    statuses, commits = [], []
    for code in 4 * [{}] + 3 * [worse]:
        commits.append(toy.commit(**code))
        statuses.append(fftrig("nightly").status)
    assert statuses == [0, 0, 0, 0, 1, 1, 1]
    assert stored_runs() == commits
    assert found in (NIGHTLY / "site/index.html").read_text()
    fftrig("history", "accept", "--db", NIGHTLY / "history.db", "--commit", commits[4][:10])
    assert fftrig("nightly").status == 0


def test_a_disturbed_night_says_so_and_keeps_an_alert(fftrig, toy):
    toy.configure("[nightly]\nprocesses = 1")
    for cost in (1, 1, 1, 1, 1.3, 1.3):
        toy.commit(cost)
        fftrig("nightly")
    # Only the night's own process is disturbed: those of the A/B run get a filter.
    mark = """sed -i 's/"run_type"/"disturbed": "heat", &/' "${1#*=}" """
    script = f'{BENCHMARK} "$@"; [ $# -gt 1 ] || {mark}'
    toy.configure("[nightly]\nprocesses = 1", benchmark=f"sh -c {shlex.quote(script)} sh")
    reply = fftrig("nightly")
    assert reply.status == 1
    assert "1 regression, 0 failing, 3 inconclusive" in reply.out


def test_nightly_clears_a_suspect_that_was_the_machine(fftrig, toy, monkeypatch):
    for load in ("1", "2"):
        monkeypatch.setenv("LOAD", load)
        toy.commit('std::atoi(std::getenv("LOAD"))')
        reply = fftrig("nightly")
    assert reply.status == 0
    assert "1 suspect, 0 regressions" in reply.out


def test_nightly_fails_for_as_long_as_a_benchmark_does(fftrig, toy):
    toy.commit(-1)
    replies = [fftrig("nightly") for _ in range(2)]
    assert [reply.status for reply in replies] == [1, 1]
    assert "a negative cost" in replies[1].err
    toy.configure("[[gate.pattern]]\nmatch = 'sort*'\nignore = true")
    assert fftrig("nightly").status == 0


def test_nightly_measures_nothing_that_fails_verification(fftrig, toy):
    toy.configure(verify="echo 2 + 2 = 5; false")
    toy.commit()
    reply = fftrig("nightly")
    assert (reply.status, stored_runs()) == (1, [])
    assert "2 + 2 = 5" in reply.err


def test_nightly_resumes_after_a_kill_which_leaves_no_process_behind(fftrig, toy, tmp_path):
    calls = tmp_path / "calls"
    dies = f"if [ $(wc -l < {calls}) = 3 ]; then kill -9 $PPID; sleep 600; fi"
    takes_device = "exec 9> device; flock --wait 60 9"
    toy.configure(benchmark=f"{takes_device}; echo >> {calls}; {dies}; {BENCHMARK}")
    commit = toy.commit()
    assert subprocess.run([sys.executable, "-m", "fftrig", "nightly"]).returncode == -9
    assert fftrig("nightly").status == 0
    assert len(calls.read_text()) == 4 + 1  # Only the process that died ran twice.
    assert stored_runs() == [commit]


def test_only_one_nightly_job_runs_in_a_folder(fftrig, toy):
    NIGHTLY.mkdir(parents=True)
    with (NIGHTLY / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "still running" in fftrig("nightly").err


def test_nightly_runs_its_shards_as_a_slurm_array(toy, tmp_path):
    isolates = subprocess.run(["unshare", "--net", "--pid", "--fork", "true"]).returncode == 0
    if not isolates or not all(map(shutil.which, ("slurmd", "slurmctld", "munged", "ip"))):
        pytest.skip("needs root, slurm-wlm, munge and iproute2")
    tasks = tmp_path / "tasks"
    # The second shard fails on its first try.
    note = f"echo ${{SLURM_ARRAY_TASK_ID:-srun}} >> {tasks}"
    flaky = f'[ "$SLURM_ARRAY_TASK_ID" != 2 ] || [ $(grep -c 2 {tasks}) -gt 1 ]'
    settings = "[nightly]\nprocesses = 1\n[slurm]\nshards = 2\noptions = ['--partition=test']"
    toy.configure(settings, benchmark=f"{note}; {flaky}; {BENCHMARK}")
    toy.commit()
    twice = '"$0" -m fftrig nightly; echo "first: $?"; "$0" -m fftrig nightly'
    command = [ROOT / "scripts/with-slurm", "sh", "-c", twice, sys.executable]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert "no results from shard 2" in done.stderr
    assert "first: 2" in done.stdout
    assert "3 benchmarks" in done.stdout
    assert sorted(tasks.read_text().split()) == ["1", "2", "2", "srun", "srun"]


@pytest.mark.parametrize("name", ["fftrig.toml", "ci/slurm.toml"])
def test_the_settings_that_we_ship_name_transforms_that_can_be_planned(name, bin_dir):
    settings = read_settings(ROOT / name)
    project = read_project(settings)
    assert project.repository == ROOT.resolve()
    assert read_schedule(settings).folder == ROOT.resolve() / NIGHTLY

    program, *flags = shlex.split(project.benchmark)
    listing = [bin_dir / Path(program).name, *flags, "--benchmark_list_tests"]
    names = subprocess.check_output(listing, text=True).split()
    descriptors = {name.split("/")[1] for name in names}
    suite = (ROOT / "bench/suites/nightly.txt").read_text()
    assert len(descriptors) == len(re.findall(r"^\w", suite, re.MULTILINE))
    for device in ([], ["--device-info", "{1024, {32}, 232448, gpu}"]):
        command = [bin_dir / "fftrig-tool", "describe", *descriptors, *device]
        described = subprocess.check_output(command, text=True)
        assert all(descriptor in described for descriptor in descriptors)
