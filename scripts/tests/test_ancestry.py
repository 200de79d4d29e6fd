"""Runs in the order of real git histories."""

import random
import shutil
from itertools import combinations
from pathlib import Path

import pytest

from fftrig.history.store import open_history
from fftrig.pipeline.commit_graph import web_address
from nights import DB
from samples import row, write
from toy import Repository


@pytest.fixture
def repository():
    return Repository()


@pytest.fixture
def add(fftrig, repository):
    days = iter(range(1, 32))

    def call(commit, time=1.0, *, placed=True):
        results = write(Path("r.json"), [row("a", time)], date=f"2026-01-{next(days):02}")
        flags = ["--repository", repository.folder] if placed else []
        return fftrig("history", "add", "--db", DB, "--commit", commit, *flags, results)

    return call


def order():
    with open_history(DB) as history:
        return [run.commit for run in history.runs()]


@pytest.mark.parametrize(("old", "new", "state"), [(1, 1.3, "alert"), (1.3, 1, "improved")])
def test_older_commits_that_are_measured_later_take_their_place(
    repository, add, changes, old, new, state
):
    commits = [repository.empty_commit(str(number))[:9] for number in range(12)]
    for number in (*range(4, 12), *range(4)):
        assert "warning" not in add(commits[number], old if number < 8 else new).err
    assert changes("commit", "state")[1] == [(commits[8], state)]


def test_dates_alone_get_a_warning_until_a_repository_places_all_runs(fftrig, repository, add):
    first, second, third = (repository.empty_commit(name) for name in "abc")
    add(second, placed=False)
    assert "warning: ordered by date" in add(first, placed=False).err
    assert "Only dates order 2 runs" in fftrig("history", "changes", "--db", DB).err
    add(f"{third}-dirty")
    assert order() == [first, second, f"{third}-dirty"]
    assert fftrig("history", "changes", "--db", DB).err == ""
    assert "'nowhere' is not a commit" in add("nowhere").err


@pytest.mark.parametrize("seed", range(3))
def test_order_and_ranges_agree_with_git_on_random_merges(repository, add, seed):
    rng, tree = random.Random(seed), repository.git("write-tree")
    commits = [repository.git("commit-tree", "-m", "root", tree)]
    for number in range(14):
        parents = rng.sample(commits[-4:], min(rng.choice([1, 1, 2]), len(commits)))
        flags = [word for parent in parents for word in ("-p", parent)]
        commits.append(repository.git("commit-tree", *flags, "-m", str(number), tree))
    for commit in [*rng.choices(commits, k=9), commits[0]]:
        add(commit)
    with open_history(DB) as history:
        ancestry = history.ancestry()
    for earlier, later in combinations(order(), 2):
        new = repository.git("rev-list", later, "--not", earlier).split()
        assert new or earlier == later
        assert set(ancestry.between(earlier, later)) == set(new)


def test_commits_that_a_rebase_dropped_keep_their_place(repository, add):
    old = [repository.empty_commit(name) for name in "abc"]
    for commit in (old[2], old[0], old[1]):
        add(commit)
    shutil.rmtree(repository.folder)
    new = Repository().empty_commit("anew")
    add(new)
    assert order() == [*old, new]


def test_any_commit_of_the_range_accepts_and_no_other(fftrig, repository, add, changes):
    commits = [repository.empty_commit(str(number)) for number in range(24)]
    for number in range(0, 24, 3):
        add(commits[number][:8], 1.3 if number >= 11 else 1)
    for number, status in ((9, 2), (13, 2), (10, 0), (12, 0)):
        assert fftrig("history", "accept", "--db", DB, "--commit", commits[number]).status == status
    assert changes("commit") == (0, [])


def test_a_rebased_commit_accepts_what_it_caused_and_a_namesake_does_not(
    fftrig, repository, add, changes
):
    commits = [repository.empty_commit(str(number)) for number in range(10)]
    for number, commit in enumerate(commits):
        add(commit, 1.3 if number >= 5 else 1)
    add(namesake := repository.empty_commit("5"), 1.3)
    repository.git("reset", "--hard", commits[3])
    _, before, guilty, after = map(repository.empty_commit, ("upstream", "4", "5", "6"))
    add(after, 1.3)
    for commit, status in ((namesake, 2), (before, 2), (after, 2), (guilty, 0)):
        assert changes("state") == (1, [("alert",)])
        assert fftrig("history", "accept", "--db", DB, "--commit", commit).status == status
    assert changes("state") == (0, [])


def test_accept_can_place_runs_that_were_added_without_a_repository(fftrig, repository, add):
    commits = [repository.empty_commit(str(number)) for number in range(16)]
    for number in range(0, 16, 2):
        add(commits[number], 1.3 if number >= 7 else 1, placed=False)
    accept = ("history", "accept", "--db", DB, "--commit", commits[7])
    assert fftrig(*accept).status == 2
    assert fftrig(*accept, "--repository", repository.folder).status == 0


def test_a_shallow_clone_gets_a_warning_and_blames_no_commit(fftrig, repository):
    for night in range(8):
        repository.empty_commit("unmeasured")
        repository.empty_commit("measured")
        repository.git(
            "clone", "--depth=1", repository.folder.as_uri(), Path(str(night)).absolute()
        )
        results = write(Path("r.json"), [row("a", 1 + night // 4)], date=f"2026-01-1{night}")
        flags = ("--db", DB, "--commit", "HEAD", "--repository", night)
        assert "shallow clone" in fftrig("history", "add", *flags, results).err
    fftrig("history", "site", "--db", DB)
    assert "First seen at" in Path("site/index.html").read_text()


def test_a_rebase_onto_older_commits_leaves_a_whole_range(repository, add):
    base, *_, good = (repository.empty_commit(name) for name in "abcd")
    add(good)
    repository.git("reset", "--hard", base)
    new = [repository.empty_commit(name) for name in "xyz"]
    add(new[-1])
    with open_history(DB) as history:
        assert history.ancestry().between(good, new[-1]) == tuple(reversed(new))


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("git@example.org:team/app.git", "https://example.org/team/app"),
        ("ssh://git@example.org:2222/a/b/app.git", "https://example.org/a/b/app"),
        ("http://me:p@ss@example.org:8080/app/", "http://example.org:8080/app"),
        ("/srv/git/app.git", ""),
        ("javascript://example.org/app", ""),
    ],
)
def test_a_remote_gives_the_address_of_its_pages(remote, address):
    assert web_address(remote) == address
