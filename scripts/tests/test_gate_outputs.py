"""What the gate shows: figures that agree, suspects with their command, and a comment that fits."""

import json
import random
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from samples import (
    AWKWARD_NAME,
    SAMPLE_SWEEP,
    failed_row,
    noisy_rows,
    row,
    write,
    write_side,
    write_tree,
)

CALM = dict.fromkeys((f"calm/{index}" for index in range(30)), 100.0)


def sides_with_suspect(name="odd", contexts=({}, {})):
    rng = random.Random(1)
    quiet = {"between": 0.002, "within": 0.002}
    return [
        write(Path(f"{time}.json"), noisy_rows(rng, CALM | {name: time}, **quiet), **context)
        for time, context in zip((100, 115), contexts, strict=True)
    ]


@pytest.mark.parametrize("processes", [1, 2, 3, 5, 10])
def test_the_figures_of_a_row_agree(fftrig, processes):
    sides = [write_side(Path(name), CALM, processes, between=0.08) for name in "ab"]
    reply = fftrig("compare", *sides, "--json")
    for entry in reply.json["benchmarks"]:
        assert entry["new_s"] / entry["base_s"] == pytest.approx(entry["ratio"])
        assert entry["low"] <= entry["ratio"] <= entry["high"]
    headline = fftrig("compare", *sides).out.splitlines()[-1]
    verdicts = list(reply.verdicts.values())
    assert all(f"{verdicts.count(each)} {each}" in headline for each in verdicts)


def test_a_suspect_is_listed_first_everywhere_and_does_not_fail(fftrig):
    sides = sides_with_suspect()
    reply = fftrig("compare", *sides, "--json")
    first, *rest = reply.json["benchmarks"]
    assert (reply.status, first["name"], first["verdict"]) == (0, "odd", "inconclusive")
    assert first["suspect"] is True
    assert not any(entry["suspect"] for entry in rest)

    printed = fftrig("compare", *sides, "--markdown", "pr.md", "--junit", "junit.xml").out
    assert printed.index("odd") < printed.index("calm/")
    assert " inconclusive (1 suspect)" in printed.splitlines()[-1]
    for text in (printed, Path("pr.md").read_text(), Path("junit.xml").read_text()):
        assert reply.json["settle_command"] in text
    assert fftrig("compare", *sides, "--strict").status == 1


@pytest.mark.parametrize(
    ("key", "values", "versions"),
    [
        ("commit", ("abc", "def"), ["abc", "def"]),
        ("commit", ("abc", "abc-dirty"), ["BASE", "NEW"]),
        ("executable", ("old/a b", "new/a b"), ["old/a b", "new/a b"]),
        ("executable", ("bench", "bench"), ["BASE", "NEW"]),
    ],
)
def test_the_command_names_what_was_measured_and_selects_the_suspect(fftrig, key, values, versions):
    sides = sides_with_suspect(AWKWARD_NAME, [{key: value} for value in values])
    *words, selection = shlex.split(fftrig("compare", *sides, "--json").json["settle_command"])
    assert words == ["fftrig", "ab", *versions, "--"]
    expression = selection.removeprefix("--benchmark_filter=")
    assert [name for name in (*CALM, AWKWARD_NAME) if re.search(expression, name)] == [AWKWARD_NAME]


def test_the_command_for_our_own_benchmark_program_lists_the_suspect(fftrig, bin_dir):
    tree = json.loads(SAMPLE_SWEEP.read_text())
    tree["context"] |= {"libraries": {"fftrig": "1"}, "device_id": ""}
    base = write_tree(Path("base.json"), tree)
    name = next(r["name"] for r in tree["benchmarks"] if r["name"].startswith("fftrig/"))
    for each in tree["benchmarks"]:
        each["real_time"] *= 1.06 if each["name"] == name else 1
    tree["context"]["executable"] = "other/fftrig-bench"
    reply = fftrig("compare", base, write_tree(Path("new.json"), tree), "--json")
    words = shlex.split(reply.json["settle_command"])
    listing = [bin_dir / "fftrig-bench", *words[words.index("--") + 1 :], "--benchmark_list_tests"]
    assert subprocess.check_output(listing, text=True).split() == [name]


def test_a_name_in_the_command_stays_code_in_the_comment(fftrig):
    markdown_it = pytest.importorskip("markdown_it")  # Rich brings it.
    sides = sides_with_suspect("```\n# @all <b>")
    fftrig("compare", *sides, "--markdown", "pr.md")
    tokens = markdown_it.MarkdownIt().enable("table").parse(Path("pr.md").read_text())
    assert tokens[-1].type == "code_block"
    assert "``` # @all <b>" in tokens[-1].content
    assert sum(token.type == "heading_open" for token in tokens) == 1


@pytest.mark.parametrize("letter", ["x", "<", "😀"])
def test_a_comment_fits_githubs_limit_and_counts_what_it_leaves_out(fftrig, letter):
    names = [f"{index}{letter * 1000}" for index in range(300)]
    base = write(Path("base.json"), [row(name, 1) for name in names])
    new = write(Path("new.json"), [failed_row(name, letter * 1000) for name in names])
    patterns = (f"[[gate.pattern]]\nmatch = 'no{index}{letter * 999}'\n" for index in range(99))
    Path("gate.toml").write_text("".join(patterns))
    fftrig("compare", base, new, "--json", "--config", "gate.toml", "--markdown", "pr.md")
    comment = Path("pr.md").read_text()
    assert len(comment.encode()) < 65_536
    shown = comment.count("| failed |")
    assert shown >= 5
    assert f"{300 - shown} more are not shown" in comment
    assert comment.split("<details>")[0].count("| failed |") <= 10
