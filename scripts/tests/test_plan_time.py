import csv
import json
import os
import shlex
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from fftrig import files, gbench, native
from fftrig.plan_study import peers
from fftrig.plan_study.advice import advise
from fftrig.plan_study.start_up import start_up_of
from fftrig.plan_study.study import study_of
from samples import AWKWARD_NAME, DATA

SAMPLE = DATA / "plan-time-v1.json"


def rows_of(path):
    with Path(path).open() as file:
        return {(row["library"], row["mode"]): row for row in csv.DictReader(file)}


def sample_with(seconds, calls=1):
    """The stored sample, with new times for the benchmarks whose names end as the keys do."""
    tree = json.loads(SAMPLE.read_text())
    for row in tree["benchmarks"]:
        for ending, time in seconds.items():
            if row["name"].endswith(ending):
                row.update(real_time=time, time_unit="s")
    for result in tree["cases"][0]["results"]:
        result["calls"] = calls
    Path("changed.json").write_text(json.dumps(tree))
    return study_of(gbench.read_document(Path("changed.json")))


def test_every_mode_is_verified_and_only_jit_compiles(fftrig, bin_dir, monkeypatch):
    monkeypatch.setenv("FFTRIG_BIN_DIR", str(bin_dir))
    monkeypatch.setenv("FFTRIG_CACHE_DIR", "the-users-own")
    Path("suite.txt").write_text("scfo2*100 calls=7")
    reply = fftrig(
        *("plan-time", "--suite", "suite.txt", "--library", "fftrig,fftw"),
        *("--ranks", 2, "--programs", 1, "--out", "out", "--plot-formats", "svg"),
    )
    assert reply.status == 0, reply.err
    rows = rows_of("out/results.csv")
    assert {row["status"] for row in rows.values()} == {"ok"}
    ours = {mode: row["compilations"] for (name, mode), row in rows.items() if name == "fftrig"}
    assert ours == {"default": "0", "jit": "1", "memory": "0", "disk": "0", "aot": "0"}
    assert [mode for name, mode in rows if name == "fftw"] == ["default", "jit", "memory", "disk"]

    study = study_of(gbench.read_document(Path("out/results.json")))
    assert {ranks.cache: ranks.compilations for ranks in study.ranks} == {"cold": 1, "warm": 0}
    assert study.is_finished
    assert not study.faults
    assert "1 plan and 7 calls" in reply.out
    assert {path.name for path in Path("out").iterdir()} == {
        *("results.json", "results.csv", "report.html", "plots")
    }
    assert not Path("the-users-own").exists()


def test_a_peers_stored_plan_is_timed_and_any_library_may_be_judged(fftrig, bin_dir, monkeypatch):
    monkeypatch.setenv("FFTRIG_BIN_DIR", str(bin_dir))
    if not (bin_dir.parent / "libexec/fftrig/vkfft-opencl.so").exists():
        pytest.skip("VkFFT is not installed")
    Path("idle.py").write_text("def plan(problem):\n    return lambda: None\n")
    reply = fftrig(
        *("plan-time", "scfo4*100", "--device", "opencl:0", "--library", "vkfft,Idle=idle.py"),
        *("--baseline", "Idle", "--out", "out", "--plot-formats", "svg"),
    )
    assert reply.status == 1, reply.err
    rows = rows_of("out/results.csv")
    assert (rows["vkfft", "jit"]["status"], rows["idle", "jit"]["status"]) == ("ok", "wrong")
    version = json.loads(Path("out/results.json").read_text())["context"]["libraries"]["vkfft"]
    if version.startswith("1.2."):  # It cannot load the binaries that it saves.
        assert ("vkfft", "disk") not in rows
    else:
        assert rows["vkfft", "disk"]["status"] == "ok"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["scfo8", "--ranks", "2", "--baseline", "mine"], "not in the race"),
        (["scfo8", "--programs", "3"], "power of two"),
        (["scfo8*"], "scfo8*"),
        ([], "name some"),
    ],
)
def test_bad_usage_leaves_earlier_results(fftrig, bin_dir, monkeypatch, arguments, cause):
    monkeypatch.setenv("FFTRIG_BIN_DIR", str(bin_dir))
    Path("results.json").write_text("earlier")
    reply = fftrig("plan-time", *arguments, "--out", ".")
    assert reply.status == 2
    assert cause in reply.err
    assert Path("results.json").read_text() == "earlier"


def test_an_earlier_study_survives_one_that_is_cut_short_and_a_second_is_refused(
    fftrig, bin_dir, monkeypatch
):
    monkeypatch.setenv("FFTRIG_BIN_DIR", str(bin_dir))
    earlier = Path(shutil.copy(SAMPLE, "results.json"))
    with files.sole_writer_of(Path()):
        assert "another fftrig is writing" in fftrig("plan-time", "scfo2", "--out", ".").err

    def stop_early(_, arguments):
        tree = json.loads(SAMPLE.read_text())
        Path(arguments[-1]).write_text(json.dumps(tree | {"cases": tree["cases"][:1]}))
        return 130

    monkeypatch.setattr(native, "run", stop_early)
    assert fftrig("plan-time", "scfo2", "--out", ".", "--plot-formats", "svg").status == 130
    assert earlier.read_bytes() == SAMPLE.read_bytes()
    [page] = Path().glob("unfinished-*/report.html")
    assert "cut short" in page.read_text()


def test_a_version_1_study_renders_with_its_names_as_text(fftrig):
    Path("results.json").write_text(SAMPLE.read_text().replace("scfo16", "=<b>$x$"))
    assert fftrig("report", "results.json", "--out", "out", "--plot-formats", "svg").status == 0
    page = Path("out/report.html").read_text()
    assert "=&lt;b&gt;$x$" in page
    assert "<b>$x$" not in page
    assert rows_of("out/results.csv")["fftrig", "aot"]["descriptor"].startswith("'=")
    plots = [path.read_text() for path in Path("out/plots").iterdir()]
    assert ["on pthread-haswell-AMD EPYC" in plot for plot in plots] == [True] * 3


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
    assert peers.comparisons(study)[0].speedup == pytest.approx(4)
    [fft] = (each for each in study.programs if each.kind == "fft")
    assert (fft.per_program_s, fft.per_kernel_s) == pytest.approx((0.1, 0.3))


def timed(disk, aot, calls):
    """JIT takes 1 s, and an execution 1 ms."""
    execution = {"execution/fftrig/scfo16*1000": 1e-3}
    return sample_with(execution | {"/jit": 1, "/disk": disk, "/aot": aot}, calls)


@pytest.mark.parametrize(
    ("disk", "aot", "calls", "mode", "said"),
    [
        (0.01, 0.01, 1000, "disk", "on by default, and after the first run start-up takes 10.0 ms"),
        (0.01, 0.001, 10, "aot", "to 1.00 ms (9.1% of the run), which is 10.0 times as fast"),
        (0.01, 0.001, 10_000, "disk", "You need set nothing"),
        (0.9, 0.01, 1000, "aot", "Compile ahead of time"),
        (0.9, 0.8, 1000, "disk", "No other way gains much"),
    ],
)
def test_the_advice_of_an_older_study_takes_disk_for_the_default(disk, aot, calls, mode, said):
    advice = advise(timed(disk, aot, calls))
    assert (advice.mode, said in advice.sentences[0]) == (mode, True), advice.sentences[0]


def test_start_up_sums_the_transforms_that_have_every_time():
    study = timed(0.01, 0.001, 1000)
    plans = [
        replace(plan, descriptor=name, calls=500)
        for name in ("second", "partial")
        for plan in study.plans
        if (name, plan.mode) != ("partial", "aot")
    ]
    executions = {**study.execution_s, "second": 0.01, "partial": 1}
    study = replace(study, plans=(*study.plans, *plans), execution_s=executions)
    start_up = start_up_of(study)
    assert start_up.planning_s == pytest.approx({"jit": 2, "disk": 0.02, "aot": 0.002})
    assert start_up.share("jit") == pytest.approx(2 / (2 + 1 + 5))
    assert "Left out, as not timed in every mode: 1 transform." in advise(study).sentences
    assert advise(replace(study, execution_s={})).commands == ()


@pytest.mark.parametrize(("aot", "made"), [(0.01, ".cache/fftrig"), (1e-4, "kernels.aot")])
def test_the_commands_can_be_pasted(bin_dir, aot, made):
    script = "\n".join(advise(timed(0.01, aot, 1)).commands)
    paths = {"HOME": str(Path.cwd()), "PATH": f"{bin_dir}:{os.environ['PATH']}"}
    settings = ("XDG_CACHE_HOME", "FFTRIG_CACHE")
    unset = {name: value for name, value in os.environ.items() if not name.startswith(settings)}
    subprocess.run(["sh", "-ec", script], env=unset | paths, check=True)
    assert Path(made).is_file() or any(path.is_file() for path in Path(made).rglob("*"))


def test_names_stay_one_word_in_the_commands():
    name = f"-{AWKWARD_NAME}"
    Path("s.json").write_text(SAMPLE.read_text().replace("scfo16*1000", json.dumps(name)[1:-1]))
    study = study_of(gbench.read_document(Path("s.json")))
    study = replace(study, context={**study.context, "tuning": "my tuning.txt"})
    words = shlex.split(advise(study).commands[-1])
    assert words[-4:] == ["--device=opencl:0", "--tuning=my tuning.txt", "--", name]
