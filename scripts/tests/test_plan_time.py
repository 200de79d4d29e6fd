import csv
import json
from pathlib import Path

import pytest

from fftrig import gbench
from fftrig.plan_study.advice import advise
from fftrig.plan_study.study import study_of
from samples import DATA

SAMPLE = DATA / "plan-time-v1.json"


def rows_of(path):
    with Path(path).open() as file:
        return {(row["library"], row["mode"]): row for row in csv.DictReader(file)}


def sample_with(seconds):
    """The stored sample, with new times for the benchmarks whose names end as the keys do."""
    tree = json.loads(SAMPLE.read_text())
    for row in tree["benchmarks"]:
        for ending, time in seconds.items():
            if row["name"].endswith(ending):
                row.update(real_time=time, time_unit="s")
    Path("changed.json").write_text(json.dumps(tree))
    return study_of(gbench.read_document(Path("changed.json")))


def test_every_mode_is_verified_and_only_jit_compiles(fftrig, bin_dir, monkeypatch):
    monkeypatch.setenv("FFTRIG_BIN_DIR", str(bin_dir))
    monkeypatch.setenv("FFTRIG_CACHE_DIR", "the-users-own")
    reply = fftrig(
        *("plan-time", "scfo2*100", "--library", "fftrig,fftw", "--ranks", 2, "--programs", 1),
        *("--out", "out", "--plot-formats", "svg"),
    )
    assert reply.status == 0, reply.err
    rows = rows_of("out/results.csv")
    assert {row["status"] for row in rows.values()} == {"ok"}
    ours = {mode: row["compilations"] for (name, mode), row in rows.items() if name == "fftrig"}
    assert ours == {"jit": "1", "memory": "0", "disk": "0", "aot": "0"}
    assert [mode for name, mode in rows if name == "fftw"] == ["jit", "memory", "disk"]

    study = study_of(gbench.read_document(Path("out/results.json")))
    assert {ranks.cache: ranks.compilations for ranks in study.ranks} == {"cold": 1, "warm": 0}
    assert study.is_finished
    assert not study.faults
    assert {path.name for path in Path("out").iterdir()} == {
        *("results.json", "results.csv", "report.html", "plots")
    }
    assert not Path("the-users-own").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["scfo8", "--programs", "3"], "power of two"), (["scfo8*"], "scfo8*"), ([], "name some")],
)
def test_bad_usage_leaves_earlier_results(fftrig, bin_dir, monkeypatch, arguments, cause):
    monkeypatch.setenv("FFTRIG_BIN_DIR", str(bin_dir))
    Path("results.json").write_text("earlier")
    reply = fftrig("plan-time", *arguments, "--out", ".")
    assert reply.status == 2
    assert cause in reply.err
    assert Path("results.json").read_text() == "earlier"


def test_a_version_1_study_renders_with_its_names_as_text(fftrig):
    Path("results.json").write_text(SAMPLE.read_text().replace("scfo16", "=<b>$x$"))
    assert fftrig("report", "results.json", "--out", "out", "--plot-formats", "svg").status == 0
    page = Path("out/report.html").read_text()
    assert "=&lt;b&gt;$x$" in page
    assert "<b>$x$" not in page
    assert rows_of("out/results.csv")["fftrig", "aot"]["descriptor"].startswith("'=")
    assert len(list(Path("out/plots").iterdir())) == 3


def test_the_figures_follow_from_the_times():
    study = sample_with(
        {
            "execution/fftrig/scfo16*1000": 0.002,
            "fftrig/scfo16*1000/jit": 1,
            "fftw/scfo16*1000/jit": 4,
        }
        | {"programs/fft/2/1": 0.1 + 2 * 0.3, "programs/fft/2/2": 2 * 0.1 + 2 * 0.3}
    )
    assert study.median_break_even("jit") == pytest.approx(500)
    assert study.comparisons()[0].ratio == pytest.approx(0.25)
    [fft] = (each for each in study.programs if each.kind == "fft")
    assert (fft.per_program_s, fft.per_kernel_s) == pytest.approx((0.1, 0.3))


@pytest.mark.parametrize(
    ("disk", "aot", "said", "unsaid"),
    [
        (0.01, 0.01, "100 times as fast", "faster still"),
        (0.9, 0.01, "faster still", "times as fast"),
    ],
)
def test_the_advice_follows_from_the_figures(disk, aot, said, unsaid):
    advice = " ".join(advise(sample_with({"/jit": 1, "/disk": disk, "/aot": aot})))
    assert said in advice
    assert unsaid not in advice
