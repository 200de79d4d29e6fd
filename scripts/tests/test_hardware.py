"""The answer to "which machine?", and the reference runs."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest

from evidence import make_reference
from fftrig import references
from fftrig.report.hardware import line_up
from fftrig.report.verdict import verdict
from fftrig.sweep import read_sweep
from samples import AWKWARD_NAME, DATA, SAMPLE_SWEEP, sweep_file, write_tree

MIX = [("", "scfo8*4", 1000), ("", "srfo4.16x16*2", 10), ("", "dcfo64", 1)]
QUICK = ("--out", "out", "--plot-formats", "svg")


def machine(name, times, suite=MIX, **context):
    return read_sweep(sweep_file(name, times, suite, device=name, **context))


def test_the_first_sentence_has_the_winner_its_lead_and_what_decides_it():
    # The mixes take 8 s, 4 s and 20 s. B gains 1 s and 4 s on A, and loses 1 s.
    a = machine("A", {"fftrig": [0.002, 0.5, 1]})
    b = machine("B", {"fftrig": [0.001, 0.1, 2]})
    c = machine("C", {"fftrig": [0.01, 0.5, 5]})
    assert verdict(line_up([c, a, b])) == [
        "B is fastest for this mix with fftrig, at 2.00× the speed of the next, A; 80% of the time "
        "it gains is in srfo4.16x16*2 (real to complex, 16×16, batch of 8), though it is slower "
        "in 1 of 3 transforms."
    ]


def test_machines_within_the_tie_have_no_winner():
    sweeps = [machine(name, {"fftrig": [t, t, t]}) for name, t in (("A", 1.02), ("B", 1))]
    assert verdict(line_up(sweeps))[0].startswith("B and A are level")


def test_the_best_library_must_run_the_whole_mix_and_can_turn_the_answer():
    a = machine("A", {"fftrig": [0.002, 0.1, 1], "vkfft": [1e-9, 1e-9, None]})
    b = machine("B", {"fftrig": [0.004, 0.2, 2], "cufft": [0.0005, 0.025, 0.25]})
    first, second = verdict(line_up([a, b]))
    assert first.startswith("A is fastest")
    assert "B with cufft is fastest, at 4.00× the speed of A with fftrig" in second


def test_machines_are_compared_by_a_common_library_or_else_each_by_its_own():
    times = [1, 1, 1]
    gpu = machine("gpu", {"cufft": times, "vkfft": times})
    assert line_up([gpu, machine("b", {"fftrig": times, "vkfft": times})]).library == "vkfft"
    apart = line_up([gpu, machine("cpu", {"fftw": times})])
    assert "cufft on gpu, fftw on cpu" in apart.caveats[0]


def test_labels_and_prices_reach_the_page_which_fits_a_phone(fftrig, browser):
    paths = []
    for name, seconds, joules in (("slow", 2e-3, 1), ("fast", 1e-3, 5)):
        tree = json.loads(sweep_file(name, {"fftrig": [seconds] * 3}, MIX, device=name).read_text())
        for case in tree["cases"]:
            case["results"][0]["energy_j"] = joules
        paths.append(write_tree(Path(f"{name}.json"), tree))
    labels = ("--label", "Ours", "--label", AWKWARD_NAME)
    reply = fftrig("report", *paths, *labels, "--price", 1000, "--price", "8e3", *QUICK)
    assert reply.out.startswith(f"{AWKWARD_NAME} is fastest")
    answer, ratios, overflow, plot_width = browser(
        Path("out/report.html"),
        """const texts = query => [...document.querySelectorAll(query)].map(e => e.textContent);
        return [texts("#answer p"), texts("#verdict b"),
            document.documentElement.scrollWidth - innerWidth,
            (document.images[0].click(), document.images[0].width)];""",
        width=500,
    )
    assert answer[0] == reply.out.splitlines()[0]
    assert answer[1:] == [
        f"Ours does the most work for the money, 4.00× that of {AWKWARD_NAME}.",
        f"Ours does the most work per joule, 5.00× that of {AWKWARD_NAME}.",
    ]
    assert ratios == ["2.00×", "0.25×", "0.20×"]
    assert (overflow <= 0, plot_width > 800) == (True, True)
    with Path("out/results.csv").open() as file:
        assert {row["machine"] for row in csv.DictReader(file)} == {"Ours", f"'{AWKWARD_NAME}"}
    plots = [path.read_text() for path in Path("out/plots").iterdir()]
    assert [("Ours (slow)" in plot, "(fast)" in plot) for plot in plots] == [(True, True)] * 5


def test_one_machine_takes_a_label_and_a_price(fftrig):
    results = sweep_file("s", {"fftrig": [480e-9]}, MIX[:1])  # 480 operations.
    reply = fftrig("report", results, "--label", "Ours", "--price", 4, *QUICK)
    assert reply.out.startswith("Ours (Test GPU)")
    assert "0.250 GFLOP/s per unit of price" in reply.out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--label a", "--label is given 1 time for 2 sets"),
        ("--price 1 --price 2 --price 3", "--price is given 3 times for 2 sets"),
        ("--label a --label a", "the same --label"),
        ("--baseline cufft --library vkfft", "different libraries"),
        ("--baseline mkl", "has no library 'mkl'"),
        *(
            (f"--price 1 --price={price}", "must be a positive number")
            for price in ("0", "-1", "nan", "inf", "1e-320", "2,49", "$5", "")
        ),
    ],
)
def test_bad_flags_are_refused_before_anything_is_written(fftrig, flags, cause):
    reply = fftrig("report", SAMPLE_SWEEP, SAMPLE_SWEEP, *flags.split(), *QUICK)
    assert (reply.status, cause in reply.err, Path("out").exists()) == (2, True, False)


@pytest.mark.parametrize("flag", ["--label", "--price"])
def test_a_study_of_plan_times_ignores_no_flag(fftrig, flag):
    reply = fftrig("report", DATA / "plan-time-v1.json", flag, 1, *QUICK)
    assert (reply.status, flag in reply.err) == (2, True)


@pytest.fixture
def installed(monkeypatch):
    monkeypatch.setattr(references, "FOLDER", Path("installed"))
    return references.FOLDER


def to_six_digits(record):
    return {
        key: pytest.approx(value, rel=1e-5, abs=0) if isinstance(value, float) else value
        for key, value in vars(record).items()
    }


def test_a_compact_file_keeps_every_figure_and_no_host(installed):
    make_reference.main(["card", str(SAMPLE_SWEEP)])
    whole, compact = read_sweep(SAMPLE_SWEEP), read_sweep(installed / "card.json")
    assert (compact.device, compact.libraries) == (whole.device, whole.libraries)
    assert {"host_name", "executable"}.isdisjoint(compact.context)
    assert (installed / "card.json").stat().st_size < SAMPLE_SWEEP.stat().st_size
    for ours, theirs in zip(compact.cases, whole.cases, strict=True):
        assert vars(ours) | {"results": None} == to_six_digits(replace(theirs, results=None))
        for library, result in theirs.results.items():
            single = replace(result, samples=min(result.samples, 1), spread=None)
            assert vars(ours.results[library]) == to_six_digits(single)


def test_a_reference_joins_sweeps_and_is_weighed_by_the_users_calls(fftrig, installed):
    once = [("", descriptor, 1) for _, descriptor, _ in MIX]
    apps = sweep_file("apps", {"fftrig": [0.002, 0.2]}, once[:2])
    panel = sweep_file("panel", {"fftrig": [9, 9]}, once[1:])
    make_reference.main(["card", str(apps), str(panel)])
    assert len(read_sweep(installed / "card.json").cases) == 3

    mine = sweep_file("mine", {"fftrig": [0.001, 0.1]}, MIX[:2])
    reply = fftrig("report", "reference:card", mine, *QUICK)
    assert "2.00× the speed of reference: Test GPU" in reply.out
    assert "4.00 s" in reply.out
    assert ("Left out" in reply.out, "differ in their calls" in reply.out) == (False, False)

    other = sweep_file("other", {"fftrig": [1]}, [("", "scfo3", 1)])
    assert "run the suite apps" in fftrig("report", "reference:card", other, *QUICK).err


def test_a_missing_reference_is_named_with_those_that_exist(fftrig, installed):
    reply = fftrig("report", "reference:h100", *QUICK)
    assert (reply.status, Path("out").exists()) == (2, False)
    assert "reference:h100: no such reference run; this installation has none" in reply.err
    make_reference.main(["card", str(SAMPLE_SWEEP)])
    assert "has reference:card" in fftrig("report", "reference:../installed/card", *QUICK).err
    assert references.locate(Path("reference:CARD")) == installed / "card.json"
    Path("reference:card").touch()
    assert references.locate(Path("reference:card")) == Path("reference:card")


@pytest.mark.parametrize(
    ("context", "cause"),
    [
        ({"device": "another"}, "mixed devices"),
        ({"launch": "graph"}, "cannot be mixed"),
        ({"commit": "abc"}, "differ in their commit"),
        ({"planned_cases": 9}, "cut short"),
    ],
)
def test_unlike_or_unfinished_sweeps_make_no_reference(installed, capsys, context, cause):
    times = {"fftrig": [1, 1, 1]}
    paths = sweep_file("a", times, MIX), sweep_file("b", times, MIX, **context)
    with pytest.raises(SystemExit, match="2"):
        make_reference.main(["card", *map(str, paths)])
    assert (cause in capsys.readouterr().err, installed.exists()) == (True, False)


@pytest.mark.parametrize("name", ["h100", "h200"])
def test_the_committed_references_are_whole_and_of_their_card(name):
    if not (path := references.FOLDER / f"{name}.json").exists():
        pytest.skip(f"reference:{name} is not in this tree")
    sweep = read_sweep(path)
    assert name.upper() in sweep.device
    assert (sweep.is_reference, sweep.has_own_faults) == (True, False)
    assert len(sweep.cases) == sweep.planned_cases
