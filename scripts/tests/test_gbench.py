import json
import random
from pathlib import Path

import pytest

from fftrig import files, gbench
from fftrig.errors import InputError
from fftrig.gbench import Outcome
from samples import DATA, SAMPLE_SWEEP, failed_row, row, write


def read(rows):
    return gbench.read_finished_results(write(Path("results.json"), rows)).trials


def aggregate(name, kind, time):
    return row(f"{name}_{kind}", time, run_name=name, run_type="aggregate", aggregate_name=kind)


def test_units_are_converted():
    [trial] = read([row("a", 2, unit) for unit in ("ns", "us", "ms", "s")])["a"]
    assert trial.seconds == pytest.approx([2e-9, 2e-6, 2e-3, 2])


def test_aggregates_and_complexity_rows_are_not_samples():
    big_o = {"name": "f_BigO", "run_name": "f", "run_type": "aggregate", "aggregate_name": "BigO"}
    trials = read(
        [row("f/8", 1, "s"), aggregate("f/8", "mean", 7), big_o, aggregate("f", "RMS", 1)]
    )
    assert {name: each[0].seconds for name, each in trials.items()} == {"f/8": (1.0,)}


def test_a_file_of_aggregates_alone_gives_one_value_for_the_process():
    [trial] = read([aggregate("a", "mean", 9), aggregate("a", "median", 5)])["a"]
    assert trial.seconds == pytest.approx([5e-9])


def test_times_that_are_not_positive_and_finite_are_left_out():
    times = [float("nan"), float("inf"), None, 0, -1, 10**400, 3]
    assert read([row("a", time, "s") for time in times])["a"][0].seconds == (3.0,)


def test_errors_and_skips_are_told_apart():
    skipped = row("b", 0, skipped=True, skip_message="no AVX")
    trials = read([row("a", 1), failed_row("a"), skipped])
    assert (trials["a"][0].outcome, trials["a"][0].message) == (Outcome.FAILED, "boom")
    assert (trials["b"][0].outcome, trials["b"][0].message) == (Outcome.SKIPPED, "no AVX")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings_and_line_ends_do_not_matter(encoding):
    text = json.dumps({"benchmarks": [row("é", 1)]}, indent=1, ensure_ascii=False)
    Path("saved.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert list(gbench.read_finished_results(Path("saved.json")).trials) == ["é"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "is empty"),
        ('{"context": {}, "benchmarks": [{"name": "a", "rea', "cut short"),
        ("name,iterations,real_time\n", "not JSON"),
        ('{"benchmarks": [],}', "not JSON"),
        ("[1, 2]", "not Google Benchmark JSON"),
        ("[" * 100_000, "nesting"),
        ('{"benchmarks": []}', "holds no benchmark"),
        ('{"benchmarks": [3]}', r"benchmarks\[0\] has no name"),
        ('{"benchmarks": [{"name": "a", "real_time": "1"}]}', "no number"),
        ('{"benchmarks": [{"name": "a", "real_time": 1, "time_unit": "h"}]}', "time_unit 'h'"),
        ('{"context": {"format_version": 2}, "benchmarks": [], "cases": []}', "newer fftrig"),
    ],
    ids=lambda value: value[:20],
)
def test_unreadable_files_are_refused_with_the_place_and_the_cause(content, cause):
    Path("bad.json").write_text(content)
    with pytest.raises(InputError, match=rf"^bad\.json.*{cause}"):
        gbench.read_finished_results(Path("bad.json"))


def test_no_prefix_of_a_file_passes_for_a_whole_one():
    whole = SAMPLE_SWEEP.read_text().rstrip()
    for length in random.Random(1).sample(range(len(whole)), 200):
        Path("cut.json").write_text(whole[:length])
        with pytest.raises(InputError):
            gbench.read_finished_results(Path("cut.json"))


def test_an_oversized_file_is_refused():
    with Path("huge.json").open("wb") as file:
        file.truncate(gbench.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 256 MiB"):
        gbench.read_document(Path("huge.json"))


def test_file_names_made_from_any_text_are_harmless_and_distinct():
    rng = random.Random(1)
    names = {"".join(rng.choices("aA/.\0 -é\\", k=rng.randrange(300))) for _ in range(500)}
    stems = {files.file_stem(name).lower() for name in names}
    assert len(stems) == len(names)
    assert all(stem.replace("-", "").isalnum() and len(stem) < 80 for stem in stems)


def test_a_file_that_version_1_9_wrote():
    trials = gbench.read_finished_results(DATA / "benchmark-1.9.5.json").trials
    assert set(trials) == {"plain", "err", "big/8", "big/16"}
    assert trials["plain"][0].seconds == pytest.approx((82.490023e-6, 34.486546e-6))
    assert (trials["err"][0].outcome, trials["err"][0].message) == ("failed", 'boom "x"\n')
