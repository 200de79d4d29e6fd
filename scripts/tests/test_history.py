import csv
import io
import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from nights import DB, add_nights, step
from outside import outside_file
from samples import AWKWARD_NAME, DATA, failed_row, row, write


@pytest.fixture
def add(fftrig):
    def call(results, *flags):
        stamp = ("--commit", "abc", "--date", "2026-01-01T03:00:00+01:00")
        return fftrig("history", "add", "--db", DB, *stamp, *flags, results)

    return call


def test_steps_and_drift_are_found_and_spikes_are_not(changes):
    levels = {
        "flat": lambda night: 1.0,
        "spiky": lambda night: 2.0 if night in (0, 20, 21, 40, 59) else 1.0,
        "step": step(30),
        "drift": lambda night: 1.002**night,
        "faster": step(45, 0.5),
    }
    add_nights(random.Random(1).sample(range(60), 60), levels)  # Dates give the order.
    assert changes("name", "kind", "state", "commit", "ratio") == (
        1,
        [
            ("step", "step", "alert", "c030", pytest.approx(1.2, abs=0.02)),
            ("drift", "drift", "alert", "c001", pytest.approx(1.125, abs=0.02)),
            ("faster", "step", "improved", "c045", pytest.approx(0.5, abs=0.01)),
        ],
    )


def test_plan_times_and_errors_have_trends_and_thresholds_of_their_own(fftrig, changes):
    before_and_after = {
        "slow plan": ("plan_cold_s", 0.1, 0.2),
        "slightly slow plan": ("plan_cold_s", 0.1, 0.115),
        "slow but tiny plan": ("plan_cold_s", 1e-4, 5e-4),
        "inexact": ("rel_l2_error", 1e-7, 2e-7),
        "slightly inexact": ("rel_l2_error", 1e-7, 1.3e-7),
        "harmlessly inexact": ("rel_l2_error", 0, 2e-8),
    }

    def counters(name, night):
        key, before, after = before_and_after[name]
        return {key: after if night >= 10 else before, "error_bound": 3e-7}

    add_nights(range(20), dict.fromkeys(before_and_after, step(99)), counters=counters)
    status, found = changes("name", "metric", "commit", "before", "after")
    assert (status, sorted(found)) == (
        1,
        [
            ("inexact", "error", "c010", pytest.approx(1e-7), pytest.approx(2e-7)),
            ("slow plan", "plan_time", "c010", pytest.approx(0.1), pytest.approx(0.2)),
        ],
    )
    last = list(csv.DictReader(io.StringIO(fftrig("history", "export", "--db", DB).out)))[-1]
    assert (last["name"], last["plan_cold_s"], last["rel_l2_error"]) == ("slow plan", "0.2", "")


def test_of_a_disturbed_run_only_the_error_is_kept(fftrig, add):
    add(write(Path("r.json"), [row("a", 1, disturbed="heat", plan_cold_s=9, rel_l2_error=1e-7)]))
    [stored] = csv.DictReader(io.StringIO(fftrig("history", "export", "--db", DB).out))
    kept = [stored[key] for key in ("status", "median_s", "plan_cold_s", "rel_l2_error")]
    assert kept == ["inconclusive", "", "", "1e-07"]


def test_accepting_a_slowdown_does_not_cover_an_error_that_grew_a_night_later(fftrig, changes):
    def counters(name, night):
        return {"rel_l2_error": step(11, 2)(night)}

    add_nights(range(20), {"a": step(10)}, counters=counters)
    fftrig("history", "accept", "--db", DB, "--commit", "c010")
    assert changes("metric", "commit") == (1, [("error", "c011")])


def test_a_trend_exports_in_each_format_with_its_changes(fftrig):
    levels = {AWKWARD_NAME: step(10), "other": step(99)}
    add_nights(range(20), levels, counters=lambda name, night: {"plan_cold_s": 0.1})
    reply = fftrig("history", "plot", "--db", DB, "--name", AWKWARD_NAME, "--out", "out")
    assert sorted(path.suffix for path in Path("out").iterdir()) == [".pdf", ".png", ".svg"]
    picture = Path(reply.out.strip()).read_text()
    assert all(text in picture for text in ("step, c010", "Plan time", "$x^$"))
    assert fftrig("history", "plot", "--db", DB, "--name", "none*", "--out", "out").status == 2


def test_small_steps_that_add_up_are_a_drift(changes):
    add_nights(range(60), {"a": lambda night: 1.02 ** (night // 20)}, noise=0.001)
    assert changes("kind", "commit", "last_commit") == (1, [("drift", "c020", "c040")])


def test_a_short_regression_in_a_long_history_is_found_and_no_longer_alerts(changes):
    add_nights(range(365), {"a": step(200, until=204)})
    assert changes("commit", "state") == (0, [("c200", "recovered"), ("c204", "improved")])


@pytest.mark.parametrize("nights", range(1, 13))
def test_a_young_history_has_no_false_changes(changes, nights):
    add_nights(range(nights), {str(index): lambda night: 1.0 for index in range(30)})
    assert changes("name") == (0, [])


@pytest.mark.parametrize(
    ("key", "cause"), [("driver", "driver"), ("device", "machine"), ("host_name", "machine")]
)
def test_a_new_environment_is_not_blamed_on_the_code(changes, key, cause):
    add_nights(range(30), {"a": step(10), "b": step(20)}, lambda night: {key: str(night >= 10)})
    assert changes("name", "cause", "state")[1] == [
        ("b", "code", "alert"),
        ("a", cause, "environment"),
    ]


def test_runners_with_a_new_name_each_night_do_not_hide_the_code(changes):
    add_nights(range(20), {"a": step(10)}, lambda night: {"host_name": f"runner-{night}"})
    assert changes("cause") == (1, [("code",)])


def test_a_step_under_one_commit_is_the_machines(changes):
    add_nights(range(20), {"a": step(10)}, commit=lambda night: "frozen")
    assert changes("cause") == (0, [("machine",)])


def test_an_accepted_step_stays_quiet_and_a_later_one_alerts(fftrig, changes):
    levels = {"a": lambda night: step(10)(night) * step(30)(night), "b": step(10)}
    add_nights(range(20), levels)
    assert fftrig("history", "accept", "--db", DB, "--commit", "c011").status == 2
    assert fftrig("history", "accept", "--db", DB, "--commit", "c010", "--name", "a").status == 0
    assert changes("name") == (1, [("b",)])
    add_nights(range(20, 40), levels)
    assert sorted(changes("name", "commit")[1]) == [("a", "c030"), ("b", "c010")]


def test_an_accepted_drift_alerts_again_once_it_has_gone_on(fftrig, changes):
    levels = {"a": lambda night: 1.004**night}
    add_nights(range(50), levels)
    fftrig("history", "accept", "--db", DB, "--commit", "c001")
    add_nights(range(50, 53), levels)
    assert changes("kind") == (0, [])
    add_nights(range(53, 70), levels)
    assert changes("kind") == (1, [("drift",)])


def test_adding_twice_stores_once_and_names_stay_text(fftrig, add):
    name = AWKWARD_NAME + "'); DROP TABLE runs; --"
    results = write(Path("r.json"), [row(name, 2, "ms"), failed_row("z")])
    assert (add(results).status, add(results).status) == (0, 0)
    rows = csv.DictReader(io.StringIO(fftrig("history", "export", "--db", DB).out))
    assert [(r["name"], r["date"], r["status"], r["median_s"]) for r in rows] == [
        (f"'{name}", "2026-01-01T02:00:00+00:00", "ok", "0.002"),
        ("z", "2026-01-01T02:00:00+00:00", "failed", ""),
    ]


def test_refused_input_leaves_the_history_as_it_was(fftrig, add):
    good = write(Path("good.json"), [row("a", 1)])
    Path("cut.json").write_text(good.read_text()[:-9])
    assert add("cut.json").status == 2
    assert not DB.exists()
    add(good)
    before = DB.read_bytes()
    cold = write(Path("cold.json"), [row("a", 1)], residency="cold")
    refused = [
        add("cut.json"),
        add(good, "--date", "01/02/2026"),
        add(cold, "--machine", "a"),
        fftrig("history", "export", "--db", DB, "--out", DB),
    ]
    assert [reply.status for reply in refused] == [2] * 4
    assert DB.read_bytes() == before


def test_a_writer_that_is_killed_midway_changes_nothing(fftrig):
    add_nights(range(3), {"a": step(9)})
    before = fftrig("history", "export", "--db", DB).out
    writer = """
import os, pathlib
from fftrig import gbench
from fftrig.history.store import open_history
trials = {f"{n:200}": (gbench.Trial(gbench.Outcome.OK, (1.0,), {}),) for n in range(20_000)}
with open_history(pathlib.Path("history.db"), writing=True) as history:
    history.add(gbench.Results(None, ({},), trials), machine="m", commit="x", date="2027")
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", writer]).returncode == -9
    assert DB.stat().st_size > 1e6  # The transaction had reached the file.
    assert fftrig("history", "export", "--db", DB).out == before


def test_other_files_are_not_taken_for_a_history(add):
    results = write(Path("r.json"), [row("a", 1)])
    DB.write_text("notes " * 100)
    assert "history.db: file is not a database" in add(results).err
    DB.unlink()
    with closing(sqlite3.connect(DB)) as database:
        database.execute("CREATE TABLE recipes (name)")
    assert "not an fftrig history" in add(results).err


def test_schema_version_1_stays_readable_and_a_later_one_is_refused(fftrig):
    load_sample(1)
    [change] = fftrig("history", "changes", "--db", DB, "--all", "--json").json["changes"]
    assert (change["commit"], change["state"], change["detail"]) == ("c004", "accepted", "safer")
    shutil.copy(DB, "later.db")
    with closing(sqlite3.connect("later.db")) as database:
        database.execute("PRAGMA user_version = 3")
    assert "schema version 3" in fftrig("history", "changes", "--db", "later.db").err


def test_a_regression_that_recovered_stays_so_after_a_later_one(changes):
    add_nights(range(60), {"a": lambda night: step(10, 1.1, until=20)(night) * step(40)(night)})
    assert changes("commit", "state")[1][:2] == [("c040", "alert"), ("c010", "recovered")]


@pytest.mark.parametrize("machine", ["m", None])
@pytest.mark.parametrize("visits", [(28, 29), (20, 24, 25), (12, 13, 14, 22, 23, 24)])
def test_faster_hardware_recovers_nothing_and_alerts_nothing(changes, machine, visits):
    def context(night):
        return {"host_name": f"runner-{night}", "device": "fast" if night in visits else "usual"}

    levels = {"a": lambda night: step(8)(night) * (0.7 if night in visits else 1)}
    for night in range(30):
        add_nights([night], levels, context, machine=machine)
        if night >= 10:
            status, found = changes("commit", "state", "cause")
            assert (status, [each for each in found if each[2] == "code"]) == (
                1,
                [("c008", "alert", "code")],
            )


def test_a_fix_is_seen_on_slower_hardware(changes):
    levels = {"a": lambda night: step(10, until=30)(night) * step(20, 1.5)(night)}
    add_nights(range(40), levels, lambda night: {"device": str(night >= 20)})
    assert ("c010", "recovered") in changes("commit", "state")[1]


def test_hosted_runners_of_like_hardware_are_one_machine(fftrig, changes):
    def context(night):
        return {"host_name": f"runner-{night % 17}", "device": "Xeon"}

    add_nights(range(20), {"a": step(10)}, context, machine=None)
    assert changes("machine", "commit") == (1, [("any host with Xeon", "c010")])
    assert fftrig("history", "changes", "--db", DB, "--machine", "runner-3").status == 1
    assert fftrig("history", "accept", "--db", DB, "--commit", "c010").status == 0
    assert changes("commit") == (0, [])
    assert "runner-3,c003" in fftrig("history", "export", "--db", DB).out


def test_machines_that_stay_keep_their_own_trends(fftrig, changes):
    for host, level in (("a", 1), ("b", 2), ("c", step(4))):
        levels = {"x": level if callable(level) else lambda night, level=level: level}
        add_nights(range(8), levels, lambda _, host=host: {"host_name": host}, machine=None)
        add_nights([0], levels, lambda _, host=host: {"host_name": f"new-{host}"}, machine=None)
    assert "on 6 machines" in fftrig("history", "changes", "--db", DB).out
    assert changes("machine", "commit") == (1, [("c", "c004")])


def test_runners_that_cannot_be_pooled_get_a_warning(fftrig):
    for night in range(8):
        add_nights([night], {"a": step(4)}, machine=f"job-{night}")
    assert "8 machines have one run each" in fftrig("history", "changes", "--db", DB).err


def test_a_flag_in_the_name_does_not_start_a_new_trend(changes):
    add_nights(range(10), {"a/repeats:3": step(99), "b/iterations:1": step(99)})
    add_nights(range(10, 20), {"a/repeats:9": step(0)})
    add_nights(range(10, 20), {"b/iterations:1": step(99), "b/iterations:9": step(0)}, machine="n")
    assert changes("name", "commit") == (1, [("a/repeats:9", "c010")])


def test_a_folder_of_several_commits_gives_a_run_for_each(fftrig):
    for day, commit in enumerate(("one", "two", "three"), start=1):
        for process in "ab":
            path = Path(f"all/{commit}-{process}.json")
            write(path, [row("a", day, "s")], commit=commit, date=f"2026-01-0{day}")
    assert "3 commits" in fftrig("history", "add", "--db", DB, "--commit", "x", "all").err
    assert not DB.exists()
    assert fftrig("history", "add", "--db", DB, "all").status == 0
    rows = csv.DictReader(io.StringIO(fftrig("history", "export", "--db", DB).out))
    assert [(r["commit"], float(r["median_s"])) for r in rows] == [
        ("one", 1),
        ("two", 2),
        ("three", 3),
    ]


@pytest.mark.skipif(not shutil.which("hyperfine"), reason="hyperfine is not installed")
def test_results_without_a_date_take_that_of_their_file(fftrig):
    subprocess.run(["hyperfine", "-N", "--runs=3", "--export-json=r.json", "true"], check=True)
    os.utime("r.json", (86400, 86400))
    for _ in range(2):
        assert fftrig("history", "add", "--db", DB, "--commit", "abc", "r.json").status == 0
    [stored] = csv.DictReader(io.StringIO(fftrig("history", "export", "--db", DB).out))
    assert (stored["name"], stored["date"][:10], stored["status"]) == ("true", "1970-01-02", "ok")


def test_the_settings_name_the_history_and_its_thresholds(fftrig, monkeypatch):
    assert "give --db FILE" in fftrig("history", "changes").err
    add_nights(range(20), {"a": step(10), "b": step(10, 2)})
    Path("fftrig.toml").write_text('[nightly]\nfolder = "."\n[gate]\nmin_effect = "50%"')
    Path("below").mkdir()
    monkeypatch.chdir("below")
    assert [c["name"] for c in fftrig("history", "changes", "--json").json["changes"]] == ["b"]


def load_sample(version):
    with closing(sqlite3.connect(DB)) as database:
        database.executescript((DATA / f"history-v{version}.sql").read_text())


def tables():
    with closing(sqlite3.connect(DB)) as database:
        names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {name: database.execute(f"SELECT * FROM {name}").fetchall() for (name,) in names}


def test_version_1_is_read_in_place_and_migrated_whole_by_the_first_write(fftrig, add):
    load_sample(1)
    content, before = DB.read_bytes(), tables()
    assert fftrig("history", "site", "--db", DB, "--out", "site").status == 0
    assert DB.read_bytes() == content
    assert add(write(Path("r.json"), [row("sort", 1)]), "--machine", "other").status == 0
    after = tables()
    assert after.keys() > before.keys()
    assert all(set(rows) <= set(after[name]) for name, rows in before.items())
    [change] = fftrig("history", "changes", "--db", DB, "--all", "--json").json["changes"]
    assert (change["state"], change["detail"]) == ("accepted", "safer")


def test_schema_version_2_stays_readable(fftrig, changes):
    load_sample(2)
    status, [(state, ratio, culprit)] = changes("state", "ratio", "culprit")
    assert (status, state, ratio) == (1, "alert", pytest.approx(1.3))
    assert fftrig("history", "accept", "--db", DB, "--commit", culprit).status == 0


def test_sqlite_is_asked_for_nothing_newer_than_3_34(add, monkeypatch):
    """Python 3.15 also takes all but the path by keyword."""
    statements, connect = [], sqlite3.connect

    def traced(path, **options):
        database = connect(path, **options)
        database.set_trace_callback(statements.append)
        return database

    monkeypatch.setattr(sqlite3, "connect", traced)
    assert add(write(Path("r.json"), [row("a", 1)])).status == 0
    newer = re.compile(r"RETURNING|CONFLICT\s+DO\s+UPDATE|STRICT|DROP COLUMN|MATERIALIZED|->")
    assert any("measurements" in statement for statement in statements)
    assert list(filter(newer.search, statements)) == []


def real_mornings(name, changes):
    """Adds a real series night by night, and gives each morning's changes."""
    with outside_file(f"timings/{name}.csv").open() as file:
        nights = list(csv.DictReader(file))
    for night, own in enumerate(nights):
        levels = {"a": lambda _, own=own: float(own["value"])}
        context = {"host_name": own["host"], "device": own["l3_bytes"]}
        add_nights([night], levels, lambda _, c=context: c, lambda _, c=own["commit"]: c, noise=0)
        yield dict(reversed(changes("commit", "state")[1]))


def test_real_two_modes_never_change(changes):
    assert not any(real_mornings("two-modes", changes))


def test_a_real_recovery_lasts(changes):
    mornings = list(real_mornings("recovered-then-slower", changes))
    assert {each["04ee55e"] for each in mornings[43:]} == {"recovered"}


def test_real_changing_runners_leave_one_alert(changes):
    mornings = list(real_mornings("changing-runners", changes))
    assert mornings[22:] == [{"416e1c2": "alert"}] * (len(mornings) - 22)
