"""Runs sweeps as a user would. FFTRIG_BENCH and FFTRIG_FAULTY_BENCH name the programs."""

import json
import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from sweeping import BENCH, RESULTS, faulty, rows_of, run, statuses, sweep

FAULTY_BENCH = os.environ["FFTRIG_FAULTY_BENCH"]
COMPARE_PY = Path(os.environ["FFTRIG_COMPARE_PY"])
SAMPLE = json.loads((Path(__file__).parent / "data/results-v1.json").read_text())


def test_a_sweep_records_all_that_the_format_promises() -> None:
    Path("suite.txt").write_text("mine srfi16*64 calls=7\n")
    results = sweep(BENCH, "--suite suite.txt --library fftrig,fftw")
    (case,) = results["cases"]
    assert results["context"].keys() >= SAMPLE["context"].keys()
    assert results["benchmarks"][0].keys() == SAMPLE["benchmarks"][0].keys()
    assert case.keys() >= SAMPLE["cases"][0].keys()
    assert (case["family"], case["calls"]) == ("mine", 7)
    assert case["bytes"] == 64 * (16 * 4 + 9 * 8)
    assert results["context"]["peak_flops_single"] > 0
    assert case["free_memory_bytes"] > 0
    assert case["flops"] == 64 * 2.5 * 16 * 4
    assert statuses(case) == {"fftrig": "ok", "fftw": "ok"}
    for result in case["results"]:
        assert result.keys() >= SAMPLE["cases"][0]["results"][0].keys()
        assert 0 < result["rel_l2_error"] < case["error_bound"]
        assert min(result["plan_cold_s"], result["plan_cached_s"]) > 0
    for entry in [case["copy"], *case["results"]]:
        rows = rows_of(results, entry)
        assert [row["repetition_index"] for row in rows] == list(range(9))
        assert min(row["real_time"] for row in rows) > 0


def test_every_library_is_right_in_each_type_and_placement() -> None:
    cases = "scbo8x4*6 drfo16*6 srbo16*6 srfi16*6"
    results = sweep(BENCH, f"{cases} --no-plan-time --benchmark_repetitions=1 --jobs 2")
    for case in results["cases"]:
        assert set(statuses(case).values()) == {"ok"}, case


def test_a_peer_runs_another_kind_its_own_way_or_not_at_all() -> None:
    cases = "srfo16:dct2*6 scfo16x8*3+convolve srfo16x8*3+convolve scfo16:in9*6 scfo8*6+in:i8"
    results = sweep(BENCH, f"{cases} --no-plan-time --benchmark_repetitions=1 --jobs 2")
    found = [statuses(case) for case in results["cases"]]
    assert [each["fftrig"] for each in found] == ["ok"] * 5
    assert [each["fftw"] for each in found] == ["ok", *["unsupported"] * 4]
    if version := results["context"]["libraries"].get("vkfft"):
        padding = "unsupported" if version.startswith("1.2.") else "ok"
        assert [each["vkfft"] for each in found[:4]] == ["ok", "ok", "ok", padding]
    assert [case["type"] for case in results["cases"]] == ["r2r", "c2c", "r2r", "c2c", "c2c"]


def test_a_fault_costs_one_library_one_case() -> None:
    expected = {
        "crash": ("failed", "signal 6"),
        "sound": ("ok", ""),
        "late": ("failed", "signal 9"),
        "greedy": ("failed", "out of memory"),
        "idle": ("wrong", "unwritten"),
        "picky": ("unsupported", 'not <13> "'),
    }
    results = sweep(BENCH, f"scfo13*4 scfo8*4 --library {faulty(*expected)} --jobs 2")
    unlucky, following = results["cases"]
    for result, (status, reason) in zip(unlucky["results"], expected.values(), strict=True):
        assert result["status"] == status, result
        assert reason in result["reason"]
        assert (result["plan_cold_s"] is not None) == (status == "ok")
        errors = [row.get("error_occurred", False) for row in rows_of(results, result)]
        assert errors == {"ok": [False] * 9, "unsupported": []}.get(status, [True])
    assert statuses(following) == dict.fromkeys(expected, "ok")


def test_a_wrong_result_of_ours_exits_with_1() -> None:
    sweep(FAULTY_BENCH, "scfo13*4 --library fftrig", status=1)
    assert run(FAULTY_BENCH, "scfo13*4 --library fftrig").returncode == 1


def test_a_hang_is_recorded_and_the_sweep_goes_on() -> None:
    sweep(BENCH, "scfo8*4 --library fftw")  # Fills the driver's kernel cache.
    results = sweep(BENCH, f"scfo13*4 scfo8*4 --library {faulty('hang')} --timeout 8")
    hung, following = (case["results"][0] for case in results["cases"])
    assert (hung["status"], following["status"]) == ("failed", "ok")
    assert "--timeout" in hung["reason"]


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_sweep_keeps_its_cases_and_leaves_no_worker(sent: signal.Signals) -> None:
    arguments = f"scfo8*4 scfo13*4 --library {faulty('hang')} --results {RESULTS}".split()
    with subprocess.Popen([BENCH, *arguments], stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr is not None
        assert any(line.startswith("hanging") for line in process.stderr)
        process.send_signal(sent)
        assert process.wait() == -sent
        # Workers share the pipe, so it ends only when the last of them has.
        while select.select([process.stderr], [], [], 60)[0]:
            if not os.read(process.stderr.fileno(), 4096):
                break
        else:
            pytest.fail("a worker lives on")
    results = json.loads(RESULTS.read_text())
    assert [case["descriptor"] for case in results["cases"]] == ["scfo8*4"]
    assert results["context"]["planned_cases"] == 2


@pytest.mark.parametrize("verb", [[], ["plan-time"]])
def test_an_interrupt_is_heard_while_a_plug_in_loads(verb: list[str]) -> None:
    arguments = f"scfo8*4 --library {faulty('frozen')} --results {RESULTS}".split()
    with subprocess.Popen([BENCH, *verb, *arguments], stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr is not None
        assert any(line.startswith("hanging") for line in process.stderr)
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert not RESULTS.exists()


def test_earlier_results_give_way_only_to_a_whole_run_and_a_second_run_is_refused() -> None:
    RESULTS.write_text("earlier")
    flags = f"--no-plan-time --no-ceilings --retries 0 --results {RESULTS}"
    command = [BENCH, *f"scfo8*4 scfo13*4 --library {faulty('hang')} {flags}".split()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr is not None
        assert any(line.startswith("hanging") for line in process.stderr)
        second = run(BENCH, f"scfo2 {flags}")
        process.terminate()
        process.wait()
    assert (second.returncode, "another run" in second.stderr) == (2, True)
    (aside,) = Path().glob("results.json.*")
    assert len(json.loads(aside.read_text())["cases"]) == 1

    too_large = "dcfo1048576*1048576 --library fftrig"
    assert "earlier results stay" in run(BENCH, f"{too_large} {flags}").stderr
    assert RESULTS.read_text() == "earlier"

    before = set(Path().iterdir())
    assert run(BENCH, f"scfo2 --library fftrig {flags}").returncode == 0
    assert json.loads(RESULTS.read_text())["cases"][0]["descriptor"] == "scfo2"
    assert set(Path().iterdir()) == before


@pytest.mark.parametrize("residency", ["cold", "host"])
def test_a_residency_is_timed_and_recorded(residency: str) -> None:
    flags = f"--library fftrig --residency {residency} --no-plan-time --no-ceilings --retries 0"
    results = sweep(BENCH, f"scfo8*4 srfi16*64 {flags}")
    assert results["context"]["residency"] == residency
    assert [statuses(case) for case in results["cases"]] == [{"fftrig": "ok"}] * 2
    if residency == "cold":
        assert {row["iterations"] for row in results["benchmarks"]} == {1}


def test_a_case_on_a_crowded_core_is_retried_within_the_budget_and_then_marked() -> None:
    on_one_core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    flags = (
        "--device opencl:0 --library fftw --no-plan-time --no-ceilings --benchmark_repetitions=30"
    )
    with subprocess.Popen([*on_one_core, "yes"], stdout=subprocess.DEVNULL) as crowd:
        try:
            arguments = f"scfo8*4 scfo8*5 {flags} --retries 1 --results {RESULTS}".split()
            subprocess.run([*on_one_core, BENCH, *arguments], check=True)
        finally:
            crowd.kill()
    results = json.loads(RESULTS.read_text())
    if results["context"]["device_type"] != "cpu":
        pytest.skip("a GPU's times do not depend on the host's cores")
    assert [case["retries"] for case in results["cases"]] == [1, 0]
    assert all("waited for a core" in case["disturbed"] for case in results["cases"])


def test_a_series_over_the_batch_is_planned_cold_once() -> None:
    results = sweep(BENCH, "--sizes 8 --batches 2,200,300 --library fftw")
    small, large, larger = (case["results"][0]["plan_cold_s"] for case in results["cases"])
    assert small != large == larger


def test_a_case_beyond_the_device_is_unsupported() -> None:
    (case,) = sweep(BENCH, "dcfo1048576*1048576 --library fftrig")["cases"]
    assert (statuses(case), case["copy"]) == ({"fftrig": "unsupported"}, None)


def test_the_filter_skips_cases_and_libraries() -> None:
    flags = r"--benchmark_filter=^fftw/scfo13\*4/manual_time$ --benchmark_repetitions=2"
    results = sweep(BENCH, f"scfo13*4 scfo8*4 --library fftw,{faulty('crash')} {flags}")
    assert [statuses(case) for case in results["cases"]] == [{"fftw": "ok"}]
    assert (results["context"]["planned_cases"], len(results["benchmarks"])) == (1, 4)


def test_it_is_a_google_benchmark_program() -> None:
    names = ["copy/scfo8*4/manual_time", "fftw/scfo8*4/manual_time"]
    assert run(BENCH, "scfo8*4 --library fftw --benchmark_list_tests").stdout.split() == names
    flags = "--benchmark_out=plain.json --benchmark_repetitions=1"
    assert names[1] in run(BENCH, f"scfo8*4 --library fftw {flags}").stdout
    rows = json.loads(Path("plain.json").read_text())["benchmarks"]
    assert [row["name"] for row in rows if row["real_time"] > 0] == names


@pytest.mark.skipif(not COMPARE_PY.exists(), reason="Google Benchmark's compare.py is missing")
def test_googles_compare_py_accepts_the_results() -> None:
    sweep(BENCH, f"scfo13*4 --library fftw,{faulty('idle', 'picky')} --no-plan-time")
    result = run(sys.executable, f"{COMPARE_PY} benchmarks {RESULTS} {RESULTS}")
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("fftw/scfo13*4/manual_time ") == 9


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "name some transforms"),
        ("--suite bad.txt", "bad.txt:2"),
        ("scfo8 --library rocfft", "choose from fftrig"),
        ("scfo8 --library ./mine.so", "NAME=PATH"),
        ("scfo8 --library mine=", "where a file should follow"),
        ("scfo8 --library a/b=mine.so", "the name must be"),
        ("scfo8 --library =mine.so", "the name must be"),
        ("scfo8 --library copy=mine.so", "is taken"),
        ("scfo8 --library a=one.so,A=two.so", "two are named"),
        ("scfo8 --library mine=absent.so", "absent.so: no such file"),
        ("scfo8 --device gpu", "opencl:0"),
        ("scfo8 --shard 3/2", "1 <= i <= n"),
        ("scfo8 --residency hot", "cold, warm or host"),
        ("scfo8 --launch rocket", "stream or graph"),
        ("scfo8 --launch graph --device opencl:0", "needs a CUDA device"),
        ("scfo8 --fast", "--fast"),
        ("scfo8 --benchmark_fast", "--benchmark_fast"),
        ("scfo8 --benchmark_repetitions=0", "positive"),
        ("scfo8 --benchmark_format=xml", "--benchmark_format"),
        ("scfo8 --benchmark_filter=(", "--benchmark_filter"),
        ("scfo8 --benchmark_filter=absent", "selects nothing"),
        ("scfo8 --benchmark_out=other.json", "--benchmark_out"),
    ],
)
def test_bad_usage_exits_with_2_before_the_file_is_touched(arguments: str, cause: str) -> None:
    Path("bad.txt").write_text("scfo8\nscfo64*\n")
    result = run(BENCH, f"--results {RESULTS} {arguments}")
    assert result.returncode == 2
    assert cause in result.stderr
    assert not RESULTS.exists()


@pytest.mark.parametrize(
    ("path", "cause"), [("absent/results.json", "cannot be written"), (".", "regular file")]
)
def test_an_unwritable_results_file_is_refused(path: str, cause: str) -> None:
    result = run(BENCH, f"scfo8 --results {path}")
    assert result.returncode == 2
    assert cause in result.stderr
