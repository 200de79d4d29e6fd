"""The gate, the history and the nightly job judge one library of a race."""

import json
import shlex
from pathlib import Path

import pytest

from fftrig import race
from nights import DB, add_nights, step
from samples import failed_row, sweep, write_tree
from toy import Repository

SUITE = [("", f"scfo{size}", 1) for size in (8, 16, 32, 64)]
RACE = ("fftw", "mine")


def results(libraries=RACE, slow="", failing="", ratio=2, **context):
    def seconds(library, case):
        return ratio if (library, case["descriptor"]) == (slow, "scfo8") else 1

    tree = sweep(SUITE, seconds, libraries, **context)
    if failing:
        name = f"{failing}/scfo16"
        rows = [row for row in tree["benchmarks"] if row["name"] != name]
        tree["benchmarks"] = [*rows, failed_row(name)]
        tree["cases"][1]["results"][libraries.index(failing)]["status"] = "failed"
    return tree


def side(name, processes=5, **how):
    Path(name).mkdir()
    for process in range(processes):
        write_tree(Path(name, f"{process}.json"), results(**how))
    return name


@pytest.mark.parametrize("fault", ["slow", "failing"])
@pytest.mark.parametrize(
    ("libraries", "recorded", "flags", "judged"),
    [
        (RACE, {"baseline": "mine"}, [], "mine"),
        (RACE, {}, [], "fftw"),
        (RACE, {"baseline": "fftw"}, ["--baseline", "mine"], "mine"),
        (("numpy", "fftrig"), {}, [], "fftrig"),
        (("fftrig", "fftw"), {}, ["--baseline", "fftrig"], "fftrig"),
    ],
)
def test_only_the_baseline_fails_a_comparison(fftrig, fault, libraries, recorded, flags, judged):
    base = side("base", libraries=libraries, **recorded)
    for library in libraries:
        new = side(library, libraries=libraries, **{fault: library}, **recorded)
        reply = fftrig("compare", base, new, "--json", "--strict", *flags)
        assert (reply.status, reply.json["baseline"]) == (library == judged, judged)
        assert {name.split("/")[0] for name in reply.verdicts} == {judged}
        is_told = f"1 benchmark of {library} failed, which does not count" in reply.err
        assert is_told == (fault == "failing" and library != judged)


@pytest.mark.parametrize("slow", ["fftw", "copy"])
def test_a_race_of_the_first_release_still_gates_every_library(fftrig, slow):
    both = {"libraries": ("fftrig", "fftw")}
    reply = fftrig("compare", side("base", **both), side("new", slow=slow, **both), "--json")
    assert (reply.status, reply.json["baseline"]) == (1, None)
    assert f"of {slow} count too; --baseline fftrig judges fftrig alone" in reply.err


def test_the_settings_or_the_base_can_name_the_baseline(fftrig):
    plain, named, new = side("a"), side("b", baseline="mine"), side("new", slow="mine")
    Path("gate.toml").write_text('[gate]\nbaseline = "mine"')
    assert fftrig("compare", plain, new).status == 0
    assert fftrig("compare", named, new).status == 1
    reply = fftrig("compare", plain, new, "--config", "gate.toml")
    assert (reply.status, "3 same; only mine is judged" in reply.out) == (1, True)


def test_a_baseline_that_did_not_run_is_an_error_and_not_a_pass(fftrig):
    reply = fftrig("compare", side("base", baseline="mine"), side("new", libraries=("fftw",)))
    assert (reply.status, "no benchmark is of the baseline 'mine'" in reply.err) == (2, True)
    add_nights(range(2), {"mine/a": step(9)})
    reply = fftrig("history", "changes", "--db", DB, "--baseline", "mien")
    assert (reply.status, "--baseline can name one of mine" in reply.err) == (2, True)


def test_a_plug_in_is_not_settled_by_the_commits_of_fftrig(fftrig):
    base = side("base", 1, baseline="mine", commit="aaa")
    new = side("new", 1, baseline="mine", commit="bbb", slow="mine", ratio=1.1)
    command = fftrig("compare", base, new, "--json").json["settle_command"]
    assert shlex.split(command)[:5] == ["fftrig", "ab", "BASE", "NEW", "--baseline=mine"]


@pytest.mark.parametrize(
    ("name", "library"),
    [
        ("mine/scfo8/manual_time", "mine"),
        ("plan/mine/scfo8*2/default", "mine"),
        ("execution/fftrig/scfo8", "fftrig"),
        ("ranks/8/cold", "fftrig"),
        ("programs/fft/4/2", "fftrig"),
        ("plan/scfo8/manual_time", "plan"),
        ("execution/scfo8/manual_time", "execution"),
    ],
)
def test_a_benchmark_belongs_to_a_library(name, library):
    assert race.library_of(name) == library


@pytest.mark.parametrize(("failing", "status"), [("mine", 1), ("fftw", 0)])
def test_merge_judges_the_first_library_by_default(fftrig, failing, status):
    shard = write_tree(Path("a.json"), results(("mine", "fftw"), failing=failing, shard="1/1"))
    assert fftrig("merge", shard, "--out", "out", "--plot-formats", "svg").status == status


def test_a_history_shows_the_changes_of_peers_but_alerts_for_the_baseline(fftrig, changes):
    levels = {"fftw/a": step(6), "mine/a": step(16)}
    add_nights(range(12), levels, lambda _: {"baseline": "mine"})
    assert changes("name", "state") == (0, [("fftw/a", "peer")])
    assert fftrig("history", "changes", "--db", DB, "--baseline", "fftw").status == 1
    add_nights(range(12, 22), levels, lambda _: {"baseline": "mine"})
    assert changes("name", "state") == (1, [("mine/a", "alert"), ("fftw/a", "peer")])
    fftrig("history", "site", "--db", DB, "--out", "site")
    page = Path("site/index.html").read_text()
    assert ("1 regression<" in page, "--baseline=mine" in page) == (True, True)


def test_the_history_of_a_plug_in_needs_its_own_commit(fftrig):
    path = write_tree(Path("a.json"), results(baseline="mine", commit="abc", date="2026-01-01"))
    reply = fftrig("history", "add", "--db", DB, path)
    assert (reply.status, "version of mine as --commit" in reply.err) == (2, True)
    assert fftrig("history", "add", "--db", DB, path, "--commit", "v1").status == 0


@pytest.fixture
def commit():
    """Of a project whose benchmark program gives the results that are committed."""
    repository = Repository("project")
    benchmark = json.dumps("""sh -c 'cp race.json "${1#*=}"' sh""")
    project = f'[project]\nrepository = "project"\nbenchmark = {benchmark}\nmax_rounds = 8'
    Path("fftrig.toml").write_text(f"{project}\n[nightly]\nprocesses = 1")

    def make(**how):
        write_tree(repository.folder / "race.json", results(**how))
        repository.git("add", "race.json")
        return repository.empty_commit(f"Change {how}")

    return make


def test_ab_and_bisect_pass_over_a_peer(fftrig, commit):
    good, peer, own = commit(), commit(slow="fftw", failing="fftw"), commit(slow="mine")
    commit(slow="mine")
    assert fftrig("ab", good, peer, "--baseline", "mine").status == 0
    assert fftrig("ab", good, own, "--baseline", "mine").status == 1
    reply = fftrig("bisect", "--good", good, "--baseline", "mine")
    assert f"The first slow commit is {own}" in reply.out


def test_a_night_fails_for_the_baseline_and_not_for_a_peer(fftrig, commit):
    def night(**how):
        commit(**how)
        return fftrig("nightly", "--baseline", "mine")

    assert night().status == 0
    reply = night(slow="fftw", failing="fftw")
    assert (reply.status, "4 benchmarks of mine, 0 suspects" in reply.out) == (0, True)
    assert "1 benchmark of fftw failed" in reply.err
    fftrig("history", "site")
    assert "Last night passed" in Path("results/nightly/site/index.html").read_text()
    reply = night(slow="mine", failing="mine")
    assert (reply.status, "1 regression, 1 failing" in reply.out) == (1, True)
