"""The study of plan times leads with what a user who sets nothing gets."""

import csv
import re
from pathlib import Path

import pytest

import samples
from fftrig import gbench, native
from fftrig.plan_study import peers, plots
from fftrig.plan_study.advice import advise
from fftrig.plan_study.study import study_of

QUICK = ("--out", "out", "--plot-formats", "svg")
OURS = {"jit": [1, 2, 12], "disk": [0.01] * 3, "aot": [0.01] * 3, "default": [0.01, 0.02, 0.03]}
CUFFT = {"jit": [6, 4, 3], "default": [0.04] * 3}


def written(times, **more):
    return samples.write_tree(Path("study.json"), samples.study(times, **more))


def study(times, **more):
    return study_of(gbench.read_document(written(times, **more)))


def test_default_comes_first_everywhere(fftrig):
    times = {"fftrig": OURS, "cufft": CUFFT}
    out = fftrig("report", written(times), *QUICK).out
    assert re.search(r"Library +default +jit +disk +aot", out)
    assert re.search(r"of the run *\n.*\ndefault +60.0 ms", out)
    assert re.search(r"cufft +50% +50% +200%", out)
    assert next(csv.DictReader(Path("out/results.csv").read_text().split()))["mode"] == "default"
    page = Path("out/report.html").read_text()
    assert page.index("Start-up: Default") < page.index("Start-up: JIT")
    assert ">200%<" in page
    assert plots.times_by_mode(study(times)).axes[0].texts[0].get_text() == "default"


def test_shares_are_over_the_transforms_that_both_planned():
    shares = peers.shares(study({"fftrig": OURS, "old": {"jit": [4, 8, None]}}))
    assert shares.titles == ["jit, median", "jit, slowest"]
    assert [each.share for each in shares.by_peer["old"]] == pytest.approx([1.5 / 6, 2 / 8])


def test_a_cache_is_set_against_the_nearest_that_a_peer_has():
    times = {"fftrig": OURS, "cufft": CUFFT, "vkfft": {"jit": [1] * 3, "disk": [0.1] * 3}}
    found = {(c.mode, c.peer): c.peer_mode for c in peers.comparisons(study(times))}
    assert (found["aot", "cufft"], found["aot", "vkfft"]) == ("default", "disk")
    assert ("default", "vkfft") not in found


@pytest.mark.parametrize(
    ("default", "disk", "aot", "calls", "mode", "said"),
    [
        (0.01, 0.01, 0.001, 10_000, "default", "You need set nothing"),
        (0.03, 0.01, 0.02, 10, "default", "No other way gains much"),
        (0.01, 0.01, 0.001, 10, "aot", "from 10.0 ms (50% of the run) with nothing set to 1.00 ms"),
        (0.9, 0.8, 0.8, 1000, "default", "No other way gains much"),
    ],
)
def test_the_advice_starts_from_setting_nothing(default, disk, aot, calls, mode, said):
    modes = {"default": [default], "jit": [1], "disk": [disk], "aot": [aot]}
    advice = advise(study({"fftrig": modes}, calls=calls))
    assert (advice.mode, said in advice.sentences[0]) == (mode, True), advice.sentences[0]
    assert "The first run on a machine compiles, and starts in 1.00 s" in advice.sentences[1]
    [command] = advice.commands
    assert command.startswith("fftrig aot" if mode == "aot" else "fftrig cache warm")


@pytest.mark.parametrize("calls", [10, 1_000_000])
@pytest.mark.parametrize("driver", ["3.1 (OpenCL 3.0 PoCL HSTR: pthread)", "580.95"])
def test_on_pocl_the_time_of_jit_is_only_the_least_of_a_first_run(driver, calls):
    modes = {"default": [0.01], "jit": [1], "disk": [0.01], "aot": [0.01]}
    said = " ".join(advise(study({"fftrig": modes}, calls=calls, driver=driver)).sentences)
    is_pocl = "PoCL" in driver
    assert ("starts in at least 1.00 s" in said) == ("three forms" in said) == is_pocl
    assert ("fresh container" in said) == (is_pocl or calls == 10)
    assert ("a run of at least 100 s" in said) == (is_pocl and calls == 10)
    without_aot = study({"fftrig": {"default": [0.01], "jit": [1]}}, driver=driver)
    assert ("after at least 1.00 s" in advise(without_aot).sentences[0]) == is_pocl


def test_a_default_cache_that_failed_is_not_recommended():
    advice = advise(study({"fftrig": OURS | {"default": [None] * 3}}))
    assert (advice.mode, advice.commands) == (None, ())


@pytest.mark.parametrize(("ours", "flags"), [({}, []), ({"fftrig": OURS}, ["--baseline", "cufft"])])
def test_a_study_can_be_about_another_library(fftrig, ours, flags):
    times = ours | {"cufft": CUFFT, "mine": {"jit": [8] * 3, "default": [0.2] * 3}}
    reply = fftrig("report", written(times), *flags, *QUICK)
    assert "cufft makes 3 plans in 120 ms, after 13.0 s in the first run" in reply.out
    assert re.search(r"mine +20% +50% +75%", reply.out)
    assert "fftrig cache" not in reply.out
    assert "One plan of cufft" in Path("out/report.html").read_text()


@pytest.mark.parametrize(("order", "status"), [(("mine", "cufft"), 1), (("cufft", "mine"), 0)])
def test_the_status_of_a_study_follows_its_baseline(fftrig, monkeypatch, order, status):
    times = {"cufft": CUFFT, "mine": {"jit": [None] * 20}}

    def measure(_, arguments):
        samples.write_tree(Path(arguments[-1]), samples.study({n: times[n] for n in order}))
        return 0

    monkeypatch.setattr(native, "run", measure)
    reply = fftrig("plan-time", "scfo16", *QUICK)
    assert (reply.status, reply.out.count("boom"), "17 more" in reply.out) == (status, 3, True)
