"""The release's files open, and nothing in them is lost. Kernels and tuning entries may miss."""

import csv
import json
import math
import re
import shutil
from pathlib import Path

import pytest

TUNED = ("{4096, {8}, 524288, cpu}", "scfo16*100", "srfo32*100")
# Sentences for people, which may be reworded.
PROSE = {"numpy", "reason", "disturbed"}


def expected(name):
    return Path("expected", name).read_text()


def lost_rows(old_csv, new_csv):
    """The old rows that no new row repeats. Rows and columns may be added or reordered."""

    def same(a, b):
        try:
            return a == b or math.isclose(float(a), float(b), rel_tol=1e-5)
        except ValueError:
            return False

    def repeats(new, old):
        return all(
            column in new and (column in PROSE or same(new[column], cell))
            for column, cell in old.items()
        )

    old_rows, new_rows = (list(csv.DictReader(text.splitlines())) for text in (old_csv, new_csv))
    assert old_rows
    return [old for old in old_rows if not any(repeats(new, old) for new in new_rows)]


@pytest.mark.parametrize("name", ["results", "plan-time"])
def test_results_are_reported_with_all_their_values(fftrig, name):
    fftrig("report", f"{name}.json", "--out", "report", "--plot-formats", "svg")
    assert lost_rows(expected(f"{name}.csv"), Path("report/results.csv").read_text()) == []
    assert "scfo2*100" in Path("report/report.html").read_text()


def test_results_go_through_the_gate(fftrig):
    done = fftrig("compare", "results.json", shutil.copy("results.json", "new.json"), "--json")
    names = {row["name"] for row in json.loads(Path("results.json").read_text())["benchmarks"]}
    judged = " ".join(each["name"] for each in json.loads(done.stdout)["benchmarks"])
    assert [name for name in names if name.removesuffix("/manual_time") not in judged] == []


def history(fftrig, action, *flags):
    return fftrig("history", action, "--db", "history.db", *flags).stdout


def check_history(fftrig):
    exported = history(fftrig, "export")
    assert lost_rows(expected("history.csv"), exported) == []
    changes = json.loads(history(fftrig, "changes", "--all", "--json", "--machine", "rig"))
    (step,) = (change for change in changes["changes"] if change["state"] == "accepted")
    assert step["name"].startswith("fftrig/srfo8*3")
    assert step["ratio"] == pytest.approx(2, rel=0.05)
    assert (step["commit"], step["last_good_commit"]) == ("c0ffe13", "c0ffe12")
    assert (step["kind"], step["metric"], step["cause"]) == ("step", "time", "code")
    assert step.keys() >= {"machine", "date", "detail", "before", "after", "last_commit"}
    return exported


def test_the_history_keeps_its_runs_and_its_acceptance(fftrig):
    check_history(fftrig)
    run = ("--machine", "spare", "--commit", "c0ffe25", "--date", "2026-03-25T02:00Z")
    history(fftrig, "add", *run, "results.json")
    assert "c0ffe25" in check_history(fftrig)
    history(fftrig, "site", "--out", "site")
    assert any("exact twiddles" in page.read_text() for page in Path("site").rglob("*.html"))


@pytest.mark.parametrize(
    ("suite", "cases"),
    [
        ("suite.txt", {"srfo8*3", "srbo8*3", "scfo2*100"}),
        ("recording.txt", {"srfo128", "srfo128*50", "srbo128*50"}),
    ],
)
def test_a_suite_gives_all_its_cases(installed, device, suite, cases):
    flags = ("--suite", suite, "--library", "fftrig", "--benchmark_list_tests", *device)
    listed = installed("fftrig-bench", *flags).stdout
    assert set(re.findall(r"^fftrig/(\S+)/manual_time$", listed, re.MULTILINE)) == cases


def test_a_tuning_file_keeps_its_entries_through_the_library(stored):
    assert stored("tuning", "tuning.txt", *TUNED) == expected("tuning.txt")
    stored("put", "tuning.txt")
    stored("merge", "tuning.txt", "tuning-other.txt")
    assert stored("tuning", "tuning.txt", *TUNED) == expected("tuning.txt")
    assert "Another" in stored("tuning", "tuning.txt", "{256, {32}, 32768, gpu}", "dcfo8*1000")
    assert "dcfi8*100" in stored("tuning", "tuning.txt", TUNED[0], "dcfi8*100")


def test_a_tuning_file_keeps_its_entries_through_the_command(fftrig, stored, device):
    other = stored("tuning", "tuning-other.txt", TUNED[0], "dcfi8*100")
    fftrig("tune", "--merge", "tuning-other.txt", "--out", "tuning.txt")
    search = "--candidates 1 --budget 60 --strategy exhaustive --search-seed 2 --jobs 1"
    fftrig("tune", "scfi2", *search.split(), "--out", "tuning.txt", *device)
    assert "scfi2" in Path("tuning.txt").read_text()
    assert stored("tuning", "tuning.txt", *TUNED) == expected("tuning.txt")
    assert stored("tuning", "tuning.txt", TUNED[0], "dcfi8*100") == other


def test_tuned_transforms_are_planned_even_if_stale(fftrig):
    flags = ("--device-info", *TUNED, "--tuning", "tuning.txt")
    assert "kernel" in fftrig("generate", *flags).stdout


@pytest.mark.parametrize("name", ["overrides.txt", "overrides-saved.txt"])
def test_overrides_load_whole(stored, name):
    assert stored("overrides", name) == expected("overrides.txt")


def test_a_bundle_unpacks_whole_and_serves_or_misses(stored):
    assert stored("bundle", "kernels.aot") == expected("bundle.txt")
    assert stored("transform", "kernels.aot") == "4 2\n"


def test_a_cache_entry_stays_intact(fftrig, stored, device):
    assert stored("cache", "cache") == expected("cache.txt")
    kernel_name = expected("cache.txt").split()[2]
    assert kernel_name in fftrig("cache", "list", "--dir", "cache").stdout
    fftrig("cache", "show", "--dir", "cache")
    assert stored("transform", "foreign.aot", FFTRIG_CACHE_DIR="cache") == "4 2\n"
    fftrig("cache", "warm", "scfi2", "--dir", "cache", *device)
    assert expected("cache.txt") in stored("cache", "cache")
