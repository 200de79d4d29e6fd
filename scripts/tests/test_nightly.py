"""The nightly job, on real git and a real Google Benchmark program."""

import fcntl
import json
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from fftrig.history.store import open_history
from fftrig.pipeline.project import read_project, read_schedule
from fftrig.toml_table import read_settings
from samples import ROOT
from toy import BENCHMARK, SORT

NIGHTLY = Path("results/nightly")
BROKEN = "does not compile"


def stored_runs():
    with open_history(NIGHTLY / "history.db") as history:
        return [run.commit for run in history.runs()]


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
    suite = (ROOT / "harness/suites/nightly.txt").read_text()
    assert len(descriptors) == len(re.findall(r"^\w", suite, re.MULTILINE))
    for device in ([], ["--device-info", "{1024, {32}, 232448, gpu}"]):
        command = [bin_dir / "fftrig-tool", "describe", *descriptors, *device]
        described = subprocess.check_output(command, text=True)
        assert all(descriptor in described for descriptor in descriptors)


ONE_PROCESS = "[nightly]\nprocesses = 1\n"


def changes_of(fftrig, *keys):
    found = fftrig("history", "changes", "--all", "--json").json["changes"]
    return [tuple(each[key] for key in keys) for each in found if each["confirmed"]]


def verdict_on_the_site():
    return re.search(r'class="verdict \w+">(.*)<', (NIGHTLY / "site/index.html").read_text())[1]


def test_a_regression_is_red_until_it_is_fixed(fftrig, toy):
    toy.configure(ONE_PROCESS)
    statuses = []
    for cost in (1, 1.3, 1.3, 1.2, 1, 1):
        toy.commit(cost)
        statuses.append(fftrig("nightly").status)
        assert verdict_on_the_site().startswith(
            ("Last night passed", "Last night failed: 1")[statuses[-1]]
        )
        assert fftrig("history", "changes").status == statuses[-1]
    assert statuses == [0, 1, 1, 1, 0, 0]
    [(name, state, culprit)] = changes_of(fftrig, "name", "state", "culprit")
    assert (name, state) == (SORT, "recovered")
    assert "Accepted 0 changes" in fftrig("history", "accept", "--commit", culprit).out


@pytest.mark.parametrize("chosen", [0, 3])
def test_it_is_bisected_and_any_commit_of_its_range_accepts_it_that_morning(fftrig, toy, chosen):
    toy.configure(ONE_PROCESS)
    good = toy.commit()
    fftrig("nightly")
    commits = [toy.commit(cost) for cost in (1, BROKEN, 1.05, 1.5, 1.5, 1.5)]
    reply = fftrig("nightly")
    assert reply.status == 1
    assert f"Caused by\n  {commits[3][:12]} Set the cost to 1.5 (Toy)" in reply.out
    assert fftrig("history", "accept", "--commit", good).status == 2
    assert fftrig("history", "accept", "--commit", commits[chosen][:10]).status == 0
    assert "no regression is open" in verdict_on_the_site()
    assert fftrig("nightly").status == 0
    assert len(toy.git("worktree", "list").splitlines()) == 3


def test_two_culprits_of_one_day_are_told_apart(fftrig, toy):
    toy.configure(ONE_PROCESS)
    toy.commit()
    fftrig("nightly")
    slow, inexact, _ = toy.commit(1.5), toy.commit(1.5, 3e-7), toy.commit(1.5, 3e-7)
    fftrig("nightly")
    assert set(changes_of(fftrig, "metric", "culprit")) == {("time", slow), ("error", inexact)}
    fftrig("history", "accept", "--commit", inexact)
    assert [c["metric"] for c in fftrig("history", "changes", "--json").json["changes"]] == ["time"]


def test_rows_against_several_commits_each_name_theirs(fftrig, toy):
    toy.configure(ONE_PROCESS)
    commits = []
    for cost in (1, 1.5, 3):
        commits.append(toy.commit(cost))
        reply = fftrig("nightly")
    rows = re.findall(r"slower .* (\d\.\d)\d\d .* to .* against (\w+)", reply.out)
    assert set(rows) == {("3.0", commits[0][:12]), ("2.0", commits[1][:12])}


def test_bisection_stops_at_its_budget_and_goes_on_the_next_night(fftrig, toy, tmp_path):
    hangs = f'[ "$(basename "$PWD")" != tree ] || [ ! -e {tmp_path}/slow ] || sleep 600'
    toy.configure(f"{ONE_PROCESS}bisect_budget_s = 1", build=f"{hangs}; {toy.build}")
    toy.commit()
    fftrig("nightly")
    commits = [toy.commit(cost) for cost in (1, 1.5, 1.5)]
    Path("slow").touch()
    reply = fftrig("nightly")
    assert (reply.status, "one of 3 commits" in reply.out) == (1, True)
    assert "goes on next night" in reply.err
    [command] = re.findall(r"To find it: fftrig (.*)", reply.out)
    assert f"slow commit is {commits[1]}" in fftrig(*shlex.split(command)).out
    toy.configure(ONE_PROCESS)
    assert fftrig("nightly").status == 1
    assert changes_of(fftrig, "culprit") == [(commits[1],)]


def test_an_older_commit_neither_recovers_a_regression_nor_starts_one(fftrig, toy):
    toy.configure(ONE_PROCESS)
    slow, fast, good, bad = (toy.commit(cost) for cost in (2, 1, 1, 1.3))
    statuses = [fftrig("nightly", "--ref", ref).status for ref in (good, slow, bad, fast, bad)]
    assert statuses == [0, 0, 1, 1, 1]
    assert stored_runs() == [slow, fast, good, bad, bad]
    assert changes_of(fftrig, "culprit", "state") == [(bad, "alert")]
    toy.git("reset", "--hard", good)
    assert fftrig("nightly").status == 0


@pytest.mark.parametrize("subject", ["Set the cost to 1.0", "Squashed"])
def test_a_regression_outlives_a_rebase_that_drops_its_commits(fftrig, toy, subject):
    toy.configure(ONE_PROCESS)
    for cost in (1.0, 1.3):
        toy.commit(cost)
        fftrig("nightly")
    shutil.rmtree(toy.folder / ".git")
    toy.git("init", "--initial-branch=main")
    toy.commit(1.0)
    toy.git("commit", "--amend", "--date=2020-01-01", "--message", subject)
    toy.commit(1.3)
    assert fftrig("nightly").status == 1
    toy.commit("1 * 1")
    assert fftrig("nightly").status == 0


def test_faster_hardware_hides_no_regression_and_proves_no_fix(fftrig, toy, monkeypatch):
    toy.configure(ONE_PROCESS, benchmark=f"{BENCHMARK} --benchmark_context=device=$SPEED")
    speed = 'std::atof(std::getenv("SPEED"))'
    slow_on_2 = f"({speed} == 2 ? 1.5 : 1) / {speed}"
    statuses = []
    for device, cost in (
        ("1", f"1 / {speed}"),
        ("2", slow_on_2),
        ("3", slow_on_2),
        ("2", f"1 / {speed}"),
    ):
        monkeypatch.setenv("SPEED", device)
        toy.commit(cost)
        statuses.append(fftrig("nightly").status)
    assert statuses == [0, 1, 1, 0]


@pytest.fixture
def night(fftrig, toy, monkeypatch):
    """Commits a cost, and measures it on a machine with a load. Gives the status and the commit."""
    toy.configure(ONE_PROCESS)

    def run(load=1, cost=1):
        monkeypatch.setenv("LOAD", str(load))
        commit = toy.commit(f'{cost} * std::atof(std::getenv("LOAD"))')
        return fftrig("nightly").status, commit

    return run


def test_an_alert_that_was_the_machine_is_not_red_and_goes_if_it_was_a_spike(fftrig, night):
    def states():
        return [c["state"] for c in fftrig("history", "changes", "--json").json["changes"]]

    assert [night(load)[0] for load in (1, 1, 1, 1, 2, 2)] == [0] * 6
    assert (verdict_on_the_site(), states()) == ("Last night passed", ["environment"])
    assert ([night()[0], night()[0]], states()) == ([0, 0], [])


@pytest.mark.parametrize("load", [2, 1], ids=["on top of it", "as the machine recovers"])
def test_a_slow_night_before_a_regression_is_not_blamed_for_it(fftrig, night, load):
    assert [night(each)[0] for each in (1, 1, 1, 1, 2)] == [0] * 5
    status, guilty = night(load, cost=2)
    assert (status, changes_of(fftrig, "culprit")) == (1, [(guilty,)])
    fftrig("history", "accept", "--commit", guilty)
    assert night(load, cost=2)[0] == 0


def test_a_regression_can_be_fixed_under_a_later_one_that_was_accepted(fftrig, night):
    night()
    night(cost=1.5)
    fftrig("history", "accept", "--commit", night(cost=1.5 * 2)[1])
    assert [night(cost=cost)[0] for cost in (1.5 * 2, 2)] == [1, 0]
    assert sorted(changes_of(fftrig, "state")) == [("accepted",), ("recovered",)]


def test_the_last_line_counts_the_suspects_that_stay_undecided(fftrig, toy):
    counting = f"echo >> count; COUNT=$(wc -l < count) {BENCHMARK}"
    toy.configure(ONE_PROCESS, benchmark=counting, max_rounds=4)
    for _ in range(2):
        toy.commit('1.5 - 0.5 * (std::atoi(std::getenv("COUNT")) % 2)')
        reply = fftrig("nightly")
    assert "1 suspect, 0 regressions, 0 failing, 1 inconclusive" in reply.out


def test_a_gated_counter_has_a_life_too(fftrig, toy):
    rename = f"""{BENCHMARK} "$@"; sed -i s/rel_l2_error/max_bytes_used/ "${{1#*=}}" """
    toy.configure(ONE_PROCESS, benchmark=f"sh -c {shlex.quote(rename)} sh")
    statuses = []
    for size in (100, 1000, 1000, 100):
        toy.commit(error=size)
        statuses.append(fftrig("nightly").status)
    assert statuses == [0, 1, 1, 0]
    assert set(changes_of(fftrig, "metric", "before", "after")) == {("max_bytes_used", 100, 1000)}


def test_the_site_says_when_the_job_broke(fftrig, toy):
    toy.commit(BROKEN)
    assert fftrig("nightly").status == 2
    assert "could not finish" in verdict_on_the_site()


@pytest.mark.parametrize("was_unfinished", [False, True])
def test_the_site_says_when_the_fetch_failed_until_it_works(fftrig, toy, was_unfinished):
    fault = Path("fault").absolute()
    build = f"test ! -e {shlex.quote(str(fault))} && {toy.build}"
    toy.configure(ONE_PROCESS, repository=toy.folder.absolute().as_uri(), build=build)
    toy.commit()
    if was_unfinished:
        fault.touch()
    assert fftrig("nightly").status == (2 if was_unfinished else 0)
    fault.unlink(missing_ok=True)

    away = toy.folder.rename("away")
    assert fftrig("nightly").status == 2
    assert "could not finish" in verdict_on_the_site()
    assert "could not be fetched" in (NIGHTLY / "site/index.html").read_text()
    away.rename(toy.folder)
    assert fftrig("nightly").status == 0
    assert "passed" in verdict_on_the_site()


def test_the_site_says_when_the_system_refused_the_job(fftrig, toy):
    toy.configure(ONE_PROCESS)
    toy.commit()
    assert fftrig("nightly").status == 0
    toy.configure("[slurm]", verify="true")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", path_without("srun"))
        reply = fftrig("nightly")
    assert (reply.status, "srun: No such file" in reply.err) == (2, True)
    assert "could not finish" in verdict_on_the_site()
    assert "srun: No such file" in (NIGHTLY / "site/index.html").read_text()


def path_without(missing):
    """A folder with every other program of the PATH."""
    (folder := Path("programs").absolute()).mkdir()
    found = {p.name: p for each in reversed(os.get_exec_path()) for p in Path(each).glob("*")}
    for name in found.keys() - {missing}:
        (folder / name).symlink_to(found[name])
    return str(folder)


@pytest.mark.parametrize("was_used", [False, True])
@pytest.mark.parametrize(
    "name", ["previous/notes.txt", "tonight/night.json", "base/a.txt", "site/index.html"]
)
def test_the_users_files_under_our_names_are_refused_and_kept(fftrig, toy, name, was_used):
    toy.commit()
    if was_used:
        assert fftrig("nightly").status == 0
    (mine := NIGHTLY / name).parent.mkdir(parents=True, exist_ok=True)
    mine.write_text("mine")
    reply = fftrig("nightly")
    assert (reply.status, "did not make this" in reply.err) == (2, True)
    assert mine.read_text() == "mine"


@pytest.mark.parametrize("how", [("--detach",), ("-b", "work")])
def test_the_users_own_checkout_is_not_reverted(fftrig, toy, how):
    toy.commit()
    toy.git("worktree", "add", *how, (NIGHTLY / "checkout").absolute())
    (NIGHTLY / "checkout/costs.cpp").write_text("unsaved work")
    assert [fftrig("nightly").status for _ in range(2)] == [2, 2]
    assert (NIGHTLY / "checkout/costs.cpp").read_text() == "unsaved work"


def test_a_folder_of_the_first_release_carries_on(fftrig, toy):
    toy.configure(f"{ONE_PROCESS}machine = 'rig'")
    good = toy.commit()
    fftrig("nightly")
    (NIGHTLY / ".gitignore").unlink()
    with closing(sqlite3.connect(NIGHTLY / "history.db")) as database:
        later = ("commits", "hashes", "regressions", "nights", "launches", "baselines")
        database.executescript(
            "".join(f"DROP TABLE {t};" for t in later) + "PRAGMA user_version = 1"
        )
    state = {
        "version": 1,
        "commit": good,
        "date": "2026-01-01T02:00:00+00:00",
        "settings": "(Project())",
    }
    (NIGHTLY / "previous/night.json").write_text(json.dumps(state))
    shutil.copytree(NIGHTLY / "previous", NIGHTLY / "tonight")
    bad = toy.commit(1.3)
    assert fftrig("nightly").status == 1
    assert changes_of(fftrig, "last_good_commit", "culprit") == [(good, bad)]
