"""Reports of a dozen plug-ins, whose names, versions and reasons are their users' text."""

import csv
from pathlib import Path

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

import samples
from fftrig import charts
from fftrig.report import plots
from fftrig.report.hardware import line_up
from fftrig.report.summary import summarise
from fftrig.sweep import read_sweep

LONG = "my_experimental_fft_build_2026_"
DOZEN = (
    *("_mine", f"{LONG}a", f"{LONG}b", "old", "new", "+v1.2-x"),
    *("numpy", "scipy", "ducc0", "mkl", "torch", "fftw"),
)
SIZES = [("powers" if n % 2 else "others", f"scfo{16 * n}*64", 1) for n in range(1, 13)]
LOG = f"{samples.AWKWARD_NAME}\n" + "x" * 3000


def race(name="race", libraries=DOZEN, suite=SIZES, **context):
    def seconds(library, case):
        return 1 + ("copy", *libraries).index(library) / 10

    tree = samples.sweep(suite, seconds, libraries, **context)
    tree["context"]["libraries"][libraries[-1]] = context.get("version", LOG)
    tree["cases"][0]["results"][-1] |= {"status": "failed", "reason": LOG}
    return samples.write_tree(Path(f"{name}.json"), tree)


def looks(libraries):
    styles = {name: charts.library_style(name, libraries, libraries[0]) for name in libraries}
    return {name: (style["color"], style["marker"]) for name, style in styles.items()}


def test_each_of_a_dozen_has_a_colour_and_a_mark_of_its_own_in_any_order():
    colours, marks = zip(*looks(DOZEN).values(), strict=True)
    assert len(set(colours)) == len(set(marks)) == 12
    assert looks(DOZEN) == looks(DOZEN[::-1])
    assert looks(["mkl", "numpy"]).items() <= looks(DOZEN).items()
    assert looks(["old", "new"]).items() <= looks(["fftrig", "old", "new", "cufft"]).items()


def test_the_baseline_is_the_one_that_is_filled():
    fills = [charts.library_style(n, DOZEN, "old")["markerfacecolor"] for n in ("old", "fftw")]
    assert [fill == "none" for fill in fills] == [False, True]


@pytest.mark.parametrize("draw", [plots.speed_by_case, plots.error_by_size, plots.plan_times])
def test_a_legend_names_every_library_and_covers_nothing(draw):
    figure = draw(read_sweep(race()))
    FigureCanvasAgg(figure).draw()
    [legend] = figure.legends
    assert {text.get_text().strip() for text in legend.texts} >= set(DOZEN)
    box = legend.get_window_extent()
    assert box.x0 >= 0
    assert not any(box.overlaps(axes.get_tightbbox()) for axes in figure.axes)


def test_the_labels_of_bars_stay_inside_the_plot():
    figure = plots.speed_by_case(read_sweep(race(libraries=DOZEN[1:], suite=SIZES[:2])))
    FigureCanvasAgg(figure).draw()
    assert max(text.get_window_extent().x1 for text in figure.axes[0].texts) < figure.bbox.x1


def test_the_terminal_the_table_and_a_phone_hold_a_dozen(fftrig, browser):
    out = fftrig("report", race(), "--out", "out", "--plot-formats", "svg").out
    [reason] = (line for line in out.splitlines() if line.startswith("failed: fftw"))
    assert len(reason) < 400
    assert max(len(line) for line in out.splitlines() if "×" in line) <= 80
    assert all(f"\n{peer} " in out for peer in DOZEN[1:])
    with Path("out/results.csv").open(newline="") as file:
        assert {row["library"].lstrip("'") for row in csv.DictReader(file)} == set(DOZEN)
    probe = "return [document.title, document.documentElement.scrollWidth <= innerWidth]"
    assert browser(Path("out/report.html"), probe, width=390) == ["FFTs on Test GPU", True]


def test_a_host_loop_is_known_by_its_adapter_and_not_by_its_name():
    suite = [("", "scfo8", 1), ("", "scfo4.8*4", 1)]
    adapters = {"old": "cufft", "new": "cufft", "cufft": "mine.so"}
    libraries = ("fftrig", "old", "new", "cufft", "fftw")
    summary = summarise(read_sweep(race("r", libraries, suite, adapters=adapters)))
    assert [summary.overall.peers[peer].count for peer in ("old", "new", "cufft")] == [1, 1, 2]
    assert "against old or new alone leave out 1 case" in summary.host_loops


def test_machines_without_fftrig_are_doubted_for_their_versions_and_not_its_commit():
    sweeps = [read_sweep(race(n, ("mkl",), commit=n, version=n, device=n)) for n in "ab"]
    caveats = " ".join(line_up(sweeps).caveats)
    assert ("versions of mkl" in caveats, "commits of fftrig" in caveats) == (True, False)
