import json
import random
from pathlib import Path
from xml.etree import ElementTree

import pytest

from samples import (
    AWKWARD_NAME,
    DATA,
    SAMPLE_SWEEP,
    failed_row,
    noisy_rows,
    row,
    write,
    write_side,
    write_tree,
)


def steady(name, time, unit="ns"):
    return [row(name, time * wobble, unit) for wobble in (0.999, 1, 1.001)]


@pytest.fixture
def compare_rows(fftrig):
    def call(base, new, *flags):
        sides = write(Path("base.json"), base), write(Path("new.json"), new)
        return fftrig("compare", *sides, "--json", *flags)

    return call


@pytest.fixture
def compare_edited_sweep(fftrig):
    """Compares the sample with a copy whose first fftrig result got these fields."""

    def call(case=None, **result):
        tree = json.loads(SAMPLE_SWEEP.read_text())
        tree["cases"][0].update(case or {})
        edited = tree["cases"][0]["results"][0]
        edited.update(result)
        if edited["status"] != "ok":
            tree["benchmarks"] = [r for r in tree["benchmarks"] if r["name"] != edited["benchmark"]]
        reply = fftrig("compare", SAMPLE_SWEEP, write_tree(Path("new.json"), tree), "--json")
        [entry] = (e for e in reply.json["benchmarks"] if e["name"] == edited["benchmark"])
        return reply.status, entry["verdict"], entry["reason"]

    return call


def test_each_kind_of_change_gets_its_verdict(fftrig):
    base = write_side(Path("base"), {"same": 5, "slower": 5, "faster": 5, "removed": 5})
    new = write_side(Path("new"), {"same": 5, "slower": 5.5, "faster": 4, "added": 5})
    reply = fftrig("compare", base, new, "--json")
    assert reply.status == 1
    assert reply.verdicts == {v: v for v in ("same", "slower", "faster", "removed", "added")}
    worst = reply.json["benchmarks"][0]
    assert worst["low"] < 1.1 < worst["high"]
    assert worst["ratio"] == pytest.approx(1.1, abs=0.02)


def test_a_certain_change_under_the_minimum_effect_is_the_same(fftrig):
    quiet = {"between": 0.001, "within": 0.001}
    sides = write_side(Path("a"), {"x": 1}, **quiet), write_side(Path("b"), {"x": 1.02}, **quiet)
    assert fftrig("compare", *sides, "--json").verdicts == {"x": "same"}
    assert fftrig("compare", *sides, "--json", "--min-effect", "1%").verdicts == {"x": "slower"}


def test_noise_is_inconclusive_and_fails_only_when_strict(fftrig):
    sides = [write_side(Path(name), {"x": 1}, between=0.2) for name in "ab"]
    reply = fftrig("compare", *sides, "--json")
    assert (reply.status, reply.verdicts) == (0, {"x": "inconclusive"})
    assert fftrig("compare", *sides, "--strict").status == 1


def test_one_process_a_side_is_judged_with_an_allowance_and_says_so(compare_rows):
    base = steady("a", 1000) + steady("b", 1000) + steady("c", 1000)
    reply = compare_rows(base, steady("a", 1, "us") + steady("b", 1035) + steady("c", 1100))
    assert reply.verdicts == {"a": "same", "b": "inconclusive", "c": "slower"}
    assert "allowance of 1.0%" in reply.err


def test_the_allowance_grows_with_the_scatter_of_a_large_suite(compare_rows):
    rng, times = random.Random(1), dict.fromkeys(map(str, range(200)), 1.0)
    sides = [noisy_rows(rng, times, between=0.025, within=0.002) for _ in range(2)]
    assert compare_rows(*sides).status == 0


def test_a_single_sample_is_never_the_same(compare_rows):
    assert compare_rows([row("a", 1)], [row("a", 1)]).verdicts == {"a": "inconclusive"}


@pytest.mark.parametrize("others", [2, 9, 199])
def test_one_repetition_five_times_slower_fails_if_the_rest_is_quiet(compare_rows, others):
    def side(seed, time, between):
        times = dict.fromkeys(map(str, range(others)), 1.0) | {"odd": time}
        return noisy_rows(random.Random(seed), times, between, repetitions=1)

    reply = compare_rows(side(1, 1, 0.01), side(2, 5, 0.01))
    assert [name for name, verdict in reply.verdicts.items() if verdict == "slower"] == ["odd"]
    assert reply.status == 1
    if others > 2:
        assert compare_rows(side(1, 1, 0.5), side(2, 5, 0.5)).verdicts["odd"] == "inconclusive"


def test_one_sample_with_no_suite_around_it_is_only_a_suspect(compare_rows):
    reply = compare_rows([row("a", 1)], [row("a", 5)])
    assert (reply.status, reply.json["benchmarks"][0]["suspect"]) == (0, True)


@pytest.mark.parametrize("key", ["family_index", "per_family_instance_index"])
def test_benchmarks_that_share_a_name_are_told_apart(compare_rows, key):
    def side(times, first):
        rows = [r | {key: first + i} for i, time in enumerate(times) for r in steady("a", time)]
        return random.Random(first).sample(rows, len(rows))  # As random interleaving does.

    reply = compare_rows(side([1, 1, 1], first=0), side([1, 3, 1], first=9))
    assert reply.verdicts == {"a": "same", "a #2": "slower", "a #3": "same"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a/8/repeats:3", "a/8/repeats:9"),
        ("a", "a/min_time:0.500/min_warmup_time:1.000"),
        ("a/iterations:5/manual_time/threads:2", "a/iterations:50/manual_time/threads:2"),
    ],
)
def test_a_flag_in_the_name_makes_no_other_benchmark(compare_rows, before, after):
    assert compare_rows(steady(before, 1), steady(after, 2)).verdicts == {after: "slower"}


def test_threads_and_flags_that_tell_two_benchmarks_apart_are_kept(compare_rows):
    shared = steady("a/iterations:1", 1) + steady("a/iterations:9", 5)
    reply = compare_rows(shared + steady("b/threads:1", 1), shared + steady("b/threads:2", 1))
    assert sorted(reply.verdicts.values()) == ["added", "removed", "same", "same"]


@pytest.mark.parametrize(
    ("commits", "cause"), [("abc", "of 3 commits"), (["a", None], "records none")]
)
def test_a_folder_of_several_commits_is_refused(fftrig, commits, cause):
    paths = [write(Path(f"mixed/{c}.json"), steady("a", 1), commit=c) for c in commits]
    for sides in (("mixed", paths[0]), (paths[0], "mixed")):
        reply = fftrig("compare", *sides)
        assert reply.status == 2
        assert cause in reply.err


def test_only_a_new_failure_is_a_regression(compare_rows):
    broken, working = [failed_row("a")], steady("a", 1)
    replies = [compare_rows(*s) for s in ((working, broken), (broken, broken), (broken, working))]
    assert [(r.status, r.verdicts["a"]) for r in replies] == [
        (1, "failed"),
        (0, "inconclusive"),
        (0, "added"),
    ]


def test_plan_time_accuracy_and_support_are_gated(compare_edited_sweep):
    assert compare_edited_sweep(plan_cold_s=0.12, rel_l2_error=9e-8) == (0, "same", "")
    assert compare_edited_sweep(plan_cold_s=1.1) == (
        1,
        "slower",
        "plan time rose from 110 ms to 1.10 s",
    )
    doubt = "suspect: plan time rose from 110 ms to 280 ms"
    assert compare_edited_sweep(plan_cold_s=0.28) == (0, "inconclusive", doubt)
    assert compare_edited_sweep(rel_l2_error=2e-7)[:2] == (1, "failed")
    assert compare_edited_sweep(status="unsupported")[:2] == (1, "failed")


def test_a_disturbed_case_is_inconclusive(compare_edited_sweep):
    reply = compare_edited_sweep({"disturbed": "throttled"})
    assert reply == (0, "inconclusive", "the new run was disturbed: throttled")


def test_a_disturbance_does_not_excuse_an_error(compare_edited_sweep):
    assert compare_edited_sweep({"disturbed": "throttled"}, rel_l2_error=2e-7)[:2] == (1, "failed")


def test_nothing_in_common_exits_with_2(compare_rows):
    reply = compare_rows(steady("a", 1), steady("b", 1))
    assert (reply.status, reply.out) == (2, "")
    assert "no benchmark in common" in reply.err


def test_an_interrupted_sweep_never_passes(fftrig):
    tree = json.loads(SAMPLE_SWEEP.read_text())
    tree["context"]["planned_cases"] = 4
    reply = fftrig("compare", SAMPLE_SWEEP, write_tree(Path("cut.json"), tree))
    assert reply.status == 2
    assert "cut.json: the sweep was cut short" in reply.err


@pytest.mark.parametrize("key", ["host_name", "device", "driver", "library_build_type"])
def test_another_environment_is_warned_of(fftrig, key):
    sides = [write(Path(f"{value}.json"), steady("a", 1), **{key: value}) for value in "xy"]
    assert "differs: x against y" in fftrig("compare", *sides).err


def test_residencies_are_never_mixed(fftrig):
    sides = [write(Path(f"{m}.json"), steady("a", 1), residency=m) for m in ("cold", "warm")]
    reply = fftrig("compare", *sides)
    assert reply.status == 2
    assert "cold and warm" in reply.err


def test_thresholds_apply_by_pattern(compare_rows):
    base, new = ([r for n in ("io/a", "fftw/a", "b") for r in steady(n, t)] for t in (1, 1.15))
    reply = compare_rows(base, new, "--config", DATA / "settings-v1.toml")
    assert reply.verdicts == {"io/a": "same", "b": "slower"}
    assert "'never/*' matches no benchmark" in reply.err


def test_the_minimum_effect_of_the_flag_holds_where_a_pattern_names_none(compare_rows):
    Path("gate.toml").write_text(
        "[[gate.pattern]]\nmatch = 'a'\nmin_plan_effect = '50%'\n"
        "[[gate.pattern]]\nmatch = 'b'\nmin_effect = '3%'"
    )
    base, new = ([r for n in "abc" for r in steady(n, t)] for t in (1, 1.5))
    reply = compare_rows(base, new, "--config", "gate.toml", "--min-effect", "80%")
    assert reply.verdicts == {"a": "same", "b": "slower", "c": "same"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[gate]\nmin_efect = 0.1", "gate.min_efect is not a setting; did you mean min_effect?"),
        ("[gate]\nmin_effect = 3", 'must be a percentage such as "3%"'),
        ("[gate]\nmin_effect = nan", "must be a percentage"),
        ("[gate]\nmin_effect = 3%", "line 2"),
        ("[[gate.pattern]]\nignore = true", "gate.pattern[1].match is missing"),
        ("[gate.pattern]\nmatch = 'a'", "must be written as [[gate.pattern]]"),
        ("", "holds no settings"),
        ("version = 2", "this fftrig reads 1"),
    ],
)
def test_bad_settings_are_refused(compare_rows, content, cause):
    Path("bad.toml").write_text(content)
    reply = compare_rows(steady("a", 1), steady("a", 1), "--config", "bad.toml")
    assert reply.status == 2
    assert "bad.toml" in reply.err
    assert cause in reply.err


def test_names_stay_text_in_every_output(fftrig):
    name = AWKWARD_NAME + "\x1b[2J"
    sides = [write(Path(f"{t}.json"), steady(name, t) + steady("calm", 1)) for t in (1, 2)]
    reply = fftrig("compare", *sides, "--markdown", "pr.md", "--junit", "junit.xml")
    assert AWKWARD_NAME in reply.out
    assert "\x1b" not in reply.out

    suite = ElementTree.parse("junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert suite.find("testcase[failure]").get("name").startswith(AWKWARD_NAME)

    markdown_it = pytest.importorskip("markdown_it")  # Rich brings it.
    tokens = markdown_it.MarkdownIt().enable("table").parse(Path("pr.md").read_text())
    cells = [[(c.type, c.content) for c in token.children] for token in tokens if token.children]
    assert [("text", AWKWARD_NAME + " [2J")] in cells
