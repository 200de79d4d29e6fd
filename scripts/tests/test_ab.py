"""A/B runs, on real git and a real Google Benchmark program."""

import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from fftrig import gbench
from toy import BENCHMARK, PARSE, SORT


def build_programs(toy, costs):
    for name, cost in costs.items():
        toy.commit(cost)
        subprocess.run(toy.build, shell=True, cwd=toy.folder, check=True)
        shutil.move(toy.folder / "bench", name)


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
    build_programs(toy, {"old one": 1.0, "new one": 0.5})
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


@pytest.mark.parametrize("kind", ["folder", "file"])
def test_a_name_that_is_both_a_path_and_a_commit_is_refused(fftrig, toy, kind):
    toy.commit(1.0)
    toy.git("switch", "--create", "perf")
    toy.commit(1.5)
    Path("perf").mkdir() if kind == "folder" else Path("perf").touch(0o755)
    reply = fftrig("ab", "main", "perf", "--out", "out")
    assert reply.status == 2
    assert f"ambiguous: it is both a {kind} and a commit; write ./perf" in reply.err
    assert fftrig("ab", "main", "perf~0", "--json").verdicts[SORT] == "slower"


def test_the_command_that_compare_prints_settles_its_suspect(fftrig, toy):
    build_programs(toy, {"old one": 1.0, "new one": 1.06})
    for name in ("old one", "new one"):
        flags = [f"--benchmark_out={name}.json", "--benchmark_repetitions=3"]
        subprocess.run([f"./{name}", *flags], check=True, capture_output=True)
    first = fftrig("compare", "old one.json", "new one.json", "--json")
    assert (first.status, first.verdicts[SORT]) == (0, "inconclusive")
    _, verb, *words = shlex.split(first.json["settle_command"])
    assert fftrig(verb, "--json", *words).verdicts == {SORT: "slower"}


def test_ab_refuses_to_write_its_report_over_a_program(fftrig):
    Path("program").touch(0o755)
    reply = fftrig("ab", "program", "program", "--junit", "program")
    assert reply.status == 2
    assert "would replace the input" in reply.err
