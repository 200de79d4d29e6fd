from pathlib import Path

import pytest

import samples
from fftrig import gbench
from fftrig.joining import join_processes
from fftrig.sweep import Status, read_sweep

SUITE = [("f", f"scfo{2**power}", 1) for power in range(1, 6)]


def shard(index, count=2, name=None, **context):
    tree = samples.sweep(SUITE[index - 1 :: count], lambda *_: 1, **context)
    tree["context"].setdefault("shard", f"{index}/{count}")
    return samples.write_tree(Path(name or f"{index}-of-{count}.json"), tree)


def test_shards_from_different_hosts_join_in_the_order_of_the_suite(fftrig):
    shards = shard(2, host_name="b"), shard(1, host_name="a")
    assert fftrig("merge", *shards, "--out", "out", "--plot-formats", "svg").status == 0
    merged = read_sweep(Path("out"))
    assert [case.descriptor for case in merged.cases] == [each[1] for each in SUITE]
    assert all(case.seconds("cufft") == 1 for case in merged.cases)
    assert merged.planned_cases == 5


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ({"device": "Other GPU"}, "mixed devices: Test GPU in 1-of-2.json, Other GPU in 2-of-2"),
        ({"driver": "new"}, "mixed drivers"),
        ({"commit": "abc"}, "differ in their commit"),
        ({"selection": "other"}, "differ in their selection"),
        ({"residency": "cold"}, "cannot be mixed"),
        ({"planned_cases": 9}, "cut short"),
        ({"shard": "1/2"}, "are both shard 1"),
        ({"shard": "2/3"}, "is one of 3 shards"),
        ({"shard": None}, "not a shard"),
    ],
)
def test_shards_that_do_not_belong_together_are_refused(fftrig, second, cause):
    reply = fftrig("merge", shard(1), shard(2, **second), "--out", "out")
    assert reply.status == 2
    assert cause in reply.err
    assert not Path("out").exists()


def test_a_missing_shard_is_named(fftrig):
    assert "missing: shard 2/3" in fftrig("merge", shard(1, 3), shard(3, 3), "--out", "out").err


def test_joined_processes_stay_apart_and_a_case_gets_its_worst_status():
    documents = [gbench.read_document(shard(1, 1)) for _ in range(3)]
    for seconds, document in enumerate(documents, 1):
        document.cases[0]["results"][0]["plan_cold_s"] = seconds
    documents[1].cases[0]["results"][1]["status"] = "wrong"
    gbench.write_document(join_processes(documents, Path("joined.json")))

    trials = gbench.read_finished_results(Path("joined.json")).trials["fftrig/scfo2"]
    assert [(len(t.seconds), t.fields["plan_cold_s"]) for t in trials] == [(3, 1), (3, 2), (3, 3)]
    ours, peer = read_sweep(Path("joined.json")).cases[0].results.values()
    assert (ours.samples, ours.plan_cold_s) == (9, 2)
    assert (peer.status, peer.median_s) == (Status.WRONG, None)


def test_the_merged_sweep_never_replaces_a_shard(fftrig):
    Path("first").mkdir()
    first = shard(1, name="first/results.json")
    before = first.read_bytes()
    reply = fftrig("merge", "first", shard(2), "--out", "first")
    assert (reply.status, first.read_bytes()) == (2, before)


def test_a_shard_that_lacks_some_of_its_processes_is_refused(fftrig):
    stopped = shard(2, planned_processes=10, finished_processes=1)
    assert "cut short" in fftrig("merge", shard(1), stopped, "--out", "out").err
