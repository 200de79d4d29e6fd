"""Results that were launched in a stream and from a CUDA graph are kept apart."""

import csv
import shlex
from pathlib import Path

import pytest

import samples
from nights import DB
from samples import row, write, write_tree

SUITE = [("f", "scfo8", 1), ("f", "scfo16", 1)]
REFUSAL = "--launch graph and stream, which cannot be mixed"
QUICK = ("--plot-formats", "svg")


def sweep(name, seconds=1.0, **context):
    tree = samples.sweep(SUITE, lambda *_: seconds, **context)
    return write_tree(Path(f"{name}.json"), tree)


def column(text, *keys):
    return {tuple(each[key] for key in keys) for each in csv.DictReader(text.splitlines())}


@pytest.mark.parametrize("stream", [{}, {"launch": "stream"}])
@pytest.mark.parametrize("verb", ["compare", "merge", "report"])
def test_no_verb_mixes_them(fftrig, verb, stream):
    sides = sweep("a", shard="1/2", **stream), sweep("b", shard="2/2", launch="graph")
    reply = fftrig(verb, *sides, *(() if verb == "compare" else ("--out", "out")))
    assert (reply.status, Path("out").exists()) == (2, False)
    assert REFUSAL in reply.err


def test_results_that_name_no_launch_were_in_a_stream(fftrig):
    assert fftrig("compare", sweep("old"), sweep("new", launch="stream")).status == 0


@pytest.mark.parametrize("machines", [["a"], ["a", "b"]])
def test_a_report_states_it_in_the_page_the_table_and_the_terminal(fftrig, machines):
    results = [sweep(name, launch="graph", residency="cold") for name in machines]
    reply = fftrig("report", *results, "--out", "out", *QUICK)
    assert "replayed from a CUDA graph" in reply.out
    assert "replayed from a CUDA graph" in Path("out/report.html").read_text()
    assert column(Path("out/results.csv").read_text(), "residency", "launch") == {("cold", "graph")}


def test_each_has_a_machine_of_its_own_in_a_history(fftrig):
    stream, graph = (write(Path(f"{h}.json"), [row("a", 1)], launch=h) for h in ("stream", "graph"))
    add = ("history", "add", "--db", DB, "--commit", "c", "--date", "2026-01-01")
    assert fftrig(*add, stream).status == 0
    assert REFUSAL in fftrig("compare", graph, graph, "--db", DB).err
    assert REFUSAL in fftrig(*add, graph, "--machine", "a").err
    assert fftrig(*add, graph).status == 0
    assert REFUSAL in fftrig(*add, stream, "--machine", "a graph").err
    exported = fftrig("history", "export", "--db", DB).out
    assert column(exported, "machine", "launch") == {("a", "stream"), ("a graph", "graph")}


def test_the_command_that_settles_a_suspect_launches_alike(fftrig):
    base = sweep("base", launch="graph", executable="old")
    new = sweep("new", 1.04, launch="graph", executable="new")
    words = shlex.split(fftrig("compare", base, new, "--json").json["settle_command"])
    assert words[words.index("--launch") + 1] == "graph"


@pytest.mark.parametrize("how", ["stream", "graph"])
def test_run_hands_the_flag_to_the_benchmark_program(fftrig, bin_dir, monkeypatch, how):
    monkeypatch.setenv("FFTRIG_BIN_DIR", str(bin_dir))
    briefly = ("scfo8", "--library", "fftrig", "--no-plan-time", "--no-ceilings", *QUICK)
    reply = fftrig("run", *briefly, "--launch", how, "--out", "out")
    if "needs a CUDA device" in reply.err:
        assert reply.status == 2
        pytest.skip("graphs need a CUDA device")
    assert reply.status == 0, reply.err
    assert column(Path("out/results.csv").read_text(), "status", "launch") == {("ok", how)}
