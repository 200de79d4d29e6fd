import copy
import csv
import json
import random
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure

import samples
from fftrig import charts
from fftrig.errors import InputError
from fftrig.gbench import read_document
from fftrig.report.hardware import line_up
from fftrig.report.summary import summarise
from fftrig.sweep import read_sweep, sweep_of
from samples import AWKWARD_NAME, SAMPLE_SWEEP, write_tree

SUITE = [("a", "scfo8*1", 1000), ("a", "scfo8*4096", 10), ("b", "dcfo64*4096", 1)]
QUICK = ("--plot-formats", "svg")


def sweep_file(name, times, suite=SUITE, **context):
    return samples.sweep_file(name, times, suite, **context)


def blank_plot():
    return charts.panels("", 1, columns=1)[0]


def csv_rows(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def test_the_version_1_sample_gives_every_file(fftrig):
    reply = fftrig("report", SAMPLE_SWEEP, "--out", "out")
    assert reply.status == 0
    assert "wrong: cufft srbo16.8*524288" in reply.out

    rows = csv_rows("out/results.csv")
    assert [row["status"] for row in rows] == [*["ok"] * 5, "failed", "ok", "wrong", "unsupported"]
    assert [bool(row["median_s"]) for row in rows] == [row["status"] == "ok" for row in rows]
    assert float(rows[0]["median_s"]) == 364.63e-6
    assert float(rows[0]["gflops"]) == pytest.approx(5 * 64 * 6 * 2**20 / 364.63e3, rel=1e-5)
    assert float(rows[0]["copy_fraction"]) == pytest.approx(359.8 / 364.63, rel=1e-5)

    for extension, mark in (("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")):
        assert Path(f"out/plots/speed.{extension}").read_bytes().startswith(mark)
    addresses = re.findall(r'(?:src|href)="(.{5})', Path("out/report.html").read_text())
    assert set(addresses) == {"data:"}


def test_means_are_geometric_over_common_cases_and_losses_are_counted():
    times = {"fftrig": [1, 4, 2], "cufft": [8, 2, None], "vkfft": [2, 16, 2]}
    summary = summarise(read_sweep(sweep_file("s", times)))
    cufft, fastest = summary.overall.peers["cufft"], summary.overall.fastest_peer
    assert (cufft.mean, cufft.count, cufft.worst) == (pytest.approx(2), 2, 0.5)
    assert (fastest.mean, fastest.worst_case) == (pytest.approx(1), "scfo8*4096")
    assert (fastest.wins, fastest.ties, fastest.losses) == (1, 1, 1)
    assert summary.overall.copy.mean == pytest.approx(0.5)
    assert summary.families["b"].peers["cufft"] is None


DOUBLE_BATCHED = [("", name, 1) for name in ("scfo8*4", "scfo4.8*1", "scfo4.8*4", "scfo4.16*4")]


def test_a_host_loop_around_cufft_counts_only_beside_another_peer():
    times = {"fftrig": [1, 4, 1, 1], "cufft": [8, 2, 100, 3], "vkfft": [None, None, None, 5]}
    sweep = read_sweep(sweep_file("s", times, DOUBLE_BATCHED))
    summary = summarise(sweep)
    cufft, fastest = summary.overall.peers["cufft"], summary.overall.fastest_peer
    assert (cufft.mean, cufft.count) == (pytest.approx(2), 2)
    assert (fastest.mean, fastest.count) == (pytest.approx(12 ** (1 / 3)), 3)
    assert summary.libraries["cufft"].copy.mean == pytest.approx(1 / 4)
    assert summarise(sweep.judging("cufft")).overall.fastest_peer.mean == pytest.approx(1 / 2)


def test_a_summary_counts_the_losses_and_the_host_loops(fftrig):
    times = {"fftrig": [1, 4, 1, 2], "cufft": [8, 2, 100, 1], "vkfft": [0.5, 8, None, None]}
    reply = fftrig("report", sweep_file("s", times, DOUBLE_BATCHED), "--out", "out", *QUICK)
    assert "3%: 1 of 2 to cufft, 1 of 2 to vkfft, 2 of 2 to the fastest peer." in reply.out
    page = Path("out/report.html").read_text()
    assert "0 won, 0 level, 2 lost" in page
    assert page.count("<small>in a host loop") == 2
    for text in (reply.out, page):
        assert re.search("leave out 2 cases .* host loop. fftrig loses 1 of those too", text)


@pytest.mark.parametrize(
    ("suite", "times"),
    [
        ([], {"fftrig": []}),
        (SUITE[:1], {"fftrig": [None], "cufft": [None]}),
        (SUITE[:1], {"fftw": [1]}),
        ([("", "scfo1", 1)], {"fftrig": [1]}),
        (DOUBLE_BATCHED[2:], {"cufft": [1, 2]}),
    ],
    ids=["no case", "nothing supported", "a peer alone", "one point", "host loops alone"],
)
def test_sparse_sweeps_still_get_a_report_and_no_stale_plot(fftrig, suite, times):
    charts.save({"batch": charts.render(blank_plot, ["png"])}, Path("out/plots"))
    results = sweep_file("s", times, suite, planned_cases=5)
    assert fftrig("report", results, "--out", "out", *QUICK).status == 0
    assert f"stopped after {len(suite)} of 5 cases" in Path("out/report.html").read_text()
    assert not Path("out/plots/batch.png").exists()


def test_the_users_plots_are_neither_removed_nor_replaced(fftrig):
    plots = Path("out/plots")
    plots.mkdir(parents=True)
    for name in ("batch.pdf", "batch.svg", "speed.svg"):
        blank_plot().savefig(plots / name)
    Figure().savefig(plots / "batch.png")
    (plots / "speed.pdf").touch()
    before = {path: path.read_bytes() for path in plots.iterdir()}
    reply = fftrig("report", sweep_file("s", {"fftw": [1]}, SUITE[:1]), "--out", "out", *QUICK)
    assert reply.status == 0
    assert "speed.svg was not written by fftrig" in reply.err
    assert {path: path.read_bytes() for path in before} == before


def test_plots_of_version_0_1_0_are_known_as_ours():
    no_date = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": None}
    for extension, metadata in no_date.items():
        blank_plot().savefig(f"batch.{extension}", dpi=130, metadata=metadata)
    charts.save({"batch": None}, Path())
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name", ["results.csv", "report.html"])
def test_a_table_or_page_of_the_user_is_refused_and_our_own_is_replaced(fftrig, name):
    empty = sweep_file("s", {"fftrig": []}, [])
    assert [fftrig("report", empty, "--out", "out", *QUICK).status for _ in range(2)] == [0, 0]
    Path("out", name).write_text("mine")
    reply = fftrig("report", empty, "--out", "out", *QUICK)
    assert (reply.status, Path("out", name).read_text()) == (2, "mine")
    assert f"{name} was not written by fftrig" in reply.err


@pytest.mark.parametrize("flag", ["--library", "--baseline"])
def test_one_set_of_results_is_judged_for_the_library_that_is_asked_for(fftrig, flag):
    results = sweep_file("s", {"fftrig": [1], "fftw": [4]}, SUITE[:1])
    reply = fftrig("report", results, flag, "fftw", "--out", "out", *QUICK)
    assert re.search(r"Speed of fftw(?s:.*)vs fftrig(?s:.*)0\.25 \(0\.25\) +0\.25×", reply.out)
    page = Path("out/report.html").read_text()
    assert ("figures of fftw" in page, "Against fftrig" in page) == (True, True)
    assert "fftw against the fastest of fftrig" in Path("out/plots/speedup.svg").read_text()

    reply = fftrig("report", results, flag, "cufft", "--out", "out")
    assert (reply.status, "there are fftrig, fftw" in reply.err) == (2, True)
    study = samples.DATA / "plan-time-v1.json"
    assert fftrig("report", study, flag, "cufft", "--out", "out").status == 2


def test_without_fftrig_the_first_library_is_judged():
    sweep = read_sweep(sweep_file("s", {"mkl": [1, 1, 1], "ducc0": [2, 2, 2], "numpy": [8, 8, 8]}))
    means = {peer: own.mean for peer, own in summarise(sweep).overall.peers.items()}
    assert (sweep.baseline, means) == ("mkl", pytest.approx({"ducc0": 2, "numpy": 8}))
    assert read_sweep(sweep_file("s", {"mkl": [1] * 3, "fftrig": [1] * 3})).baseline == "fftrig"


def test_a_peer_beyond_the_bound_is_timed_but_not_counted_as_verified(fftrig):
    tree = json.loads(sweep_file("s", {"fftrig": [1, 1], "vkfft": [2, 8]}, SUITE[:2]).read_text())
    for case, times in zip(tree["cases"], (1, 30), strict=True):
        case["results"][1]["rel_l2_error"] = times * case["error_bound"]
    results = write_tree(Path("s.json"), tree)
    reply = fftrig("report", results, "--out", "out", *QUICK)
    beyond = "1 beyond the error bound (at worst 30.0 times the bound)"
    assert f"vkfft 1.0: 1 of 2 verified, {beyond}" in reply.out
    assert "4.00× (2.00)" in reply.out
    page = Path("out/report.html").read_text()
    assert (f"vkfft has {beyond}" in page, page.count(">beyond the bound <")) == (True, 1)
    assert [row["excess_error"] for row in csv_rows("out/results.csv")] == ["", "", "", "30.0"]

    sweep = read_sweep(results)
    assert summarise(sweep.judging("vkfft")).overall.verified == 1
    assert "vkfft is beyond the error bound in 1" in line_up([sweep, sweep], "vkfft").caveats[0]


def test_a_kind_with_one_size_gets_no_panel_beside_a_series(fftrig):
    suite = [("", "srfo8", 1), *(("", f"scfo{size}", 1) for size in range(2, 10))]
    fftrig("report", sweep_file("s", {"fftrig": range(1, 10)}, suite), "--out", "out", *QUICK)
    picture = Path("out/plots/bandwidth.svg").read_text()
    assert ("1D complex" in picture, "1D real" in picture) == (True, False)


def test_a_damaged_case_is_refused_or_read_but_never_a_crash():
    rng, clean, refused = random.Random(1), json.loads(SAMPLE_SWEEP.read_text()), 0
    for _ in range(300):
        tree = copy.deepcopy(clean)
        case = rng.choice(tree["cases"])
        part = rng.choice([tree["context"], case, case["copy"], rng.choice(case["results"])])
        part[rng.choice(list(part))] = rng.choice([None, "x", [], {}, -1, 0, [[]], float("inf")])
        try:
            summarise(sweep_of(read_document(write_tree(Path("damaged.json"), tree))))
        except InputError:
            refused += 1
    assert 0 < refused < 300


def test_names_stay_text_and_the_table_sorts_and_filters(fftrig, browser):
    suite = [(AWKWARD_NAME, "scfo8*1", 1), *SUITE[1:]]
    times = {"fftrig": [2e-3, 900e-6, 1], "cufft": [10e-3, None, 3e-6]}
    fftrig("report", sweep_file("s", times, suite, device=AWKWARD_NAME), "--out", "out", *QUICK)
    assert csv_rows("out/results.csv")[0]["family"] == f"'{AWKWARD_NAME}"
    drawn = ElementTree.parse("out/plots/speed.svg").getroot().itertext()
    assert f"Speed on {AWKWARD_NAME}" in drawn

    seen = browser(
        Path("out/report.html"),
        """const table = document.querySelector("#results");
        const column = () => [...table.tBodies[0].rows].filter(row => row.offsetHeight)
            .map(row => row.cells[4].textContent);
        const sort = () => (table.querySelectorAll("button")[4].click(), column());
        const [rising, falling] = [sort(), sort()];
        const input = document.querySelector("input");
        input.value = "CUFFT dcfo";
        input.dispatchEvent(new Event("input"));
        return {title: document.title, rising, falling, filtered: column(),
            images: [...document.images].filter(image => image.naturalWidth).length};""",
    )
    ordered = ["3.00 µs", "900 µs", "2.00 ms", "10.0 ms", "1.00 s"]
    assert seen == {
        "title": f"FFTs on {AWKWARD_NAME}",
        "rising": [*ordered, "–"],
        "falling": [*reversed(ordered), "–"],
        "filtered": ["3.00 µs"],
        "images": 7,
    }


def test_the_mix_weighs_by_calls_over_the_cases_that_every_machine_ran():
    first = sweep_file("first", {"fftrig": [0.001, 0.1, 7], "cufft": [0.0005, 0.2, 1]})
    second = sweep_file("second", {"fftrig": [0.004, 0.05, None]})
    lineup = line_up([read_sweep(first), read_sweep(second)], "fftrig")
    assert [machine.mix_s for machine in lineup.machines] == pytest.approx([2.0, 4.5])
    assert lineup.reference.best_mix_s == pytest.approx(1.5)
    assert lineup.left_out == {"dcfo64*4096": ["second: Test GPU"]}


def test_machines_side_by_side(fftrig, browser):
    old = sweep_file("old", {"fftrig": [0.002, 0.2, 2]}, device=AWKWARD_NAME)
    new = sweep_file("new", {"fftrig": [0.001, 0.1, 1]}, device="_new", peak_flops_single=1e12)
    tree = json.loads(new.read_text())
    for case in tree["cases"]:
        case["results"][0]["energy_j"] = 0.5
    assert fftrig("report", old, write_tree(new, tree), "--out", "out", *QUICK).status == 0
    totals, images = browser(
        Path("out/report.html"),
        """return [[...document.querySelectorAll("#verdict strong")].map(e => e.textContent),
            [...document.images].filter(image => image.naturalWidth).length];""",
    )
    assert (totals, images) == (["6.00 s", "3.00 s"], 5)
    assert "2.00" in ElementTree.parse("out/plots/heat.svg").getroot().itertext()


def test_machines_that_cannot_be_compared_are_refused(fftrig):
    cold = sweep_file("cold", {"fftrig": [1, 1, None]}, residency="cold")
    warm = sweep_file("warm", {"fftrig": [1, 1, 1]})
    apart = sweep_file("apart", {"fftrig": [None, None, 1]}, residency="cold")
    assert "cannot be mixed" in fftrig("report", cold, warm, "--out", "out").err
    assert "no transform was timed" in fftrig("report", cold, apart, "--out", "out").err
    assert not Path("out").exists()
