"""Which plot the data gets, and what it says."""

import json
from dataclasses import replace

import pytest
from matplotlib.collections import QuadMesh
from matplotlib.text import Text

from fftrig.report import hardware_plots, labels, plots, speedups
from fftrig.report.groups import by_transform
from fftrig.report.hardware import line_up
from fftrig.report.outliers import largest_ordinary
from fftrig.sweep import read_sweep
from samples import sweep_file, write_tree

SHAPES = ["srfo96x96x96", "scfo4096*56", "dcfo72x72x72", "scfo16.8*100"]
GRID = [f"scfo{size}*{batch}" for size in (8, 16, 32, 64) for batch in (1, 4, 16)]
DIAGONAL = [f"scfo{2**power}*{2 ** (40 - power)}" for power in range(2, 14)]
SIZES = [f"scfo{size}" for size in range(100, 112)]


def results(name, descriptors, **times):
    suite = [("", descriptor, 1) for descriptor in descriptors]
    return sweep_file(name, times or {"fftrig": [1] * len(suite)}, suite, device=name)


def texts(figure):
    return [text.get_text() for text in figure.findobj(Text)]


@pytest.mark.parametrize(
    ("descriptors", "is_map"), [(SHAPES, False), (DIAGONAL, False), (SIZES, False), (GRID, True)]
)
def test_only_a_grid_gets_a_heat_map_and_other_transforms_get_a_labelled_bar(descriptors, is_map):
    count = len(descriptors)
    paths = results("a", descriptors), results("b", descriptors, fftrig=[0.5] * count)
    figure = speedups.between_machines(line_up(list(map(read_sweep, paths))))
    assert bool(figure.findobj(QuadMesh)) == is_map
    assert texts(figure).count("2.00") == count
    assert is_map or all(any(t.startswith(d) for t in texts(figure)) for d in descriptors)


def test_a_few_transforms_get_bars_with_their_values_and_a_key():
    sweep = read_sweep(results("card", SHAPES, fftrig=[2, 2, 2, 2], vkfft=[4, 4, 4, None]))
    said = texts(plots.speed_by_case(sweep))
    assert (said.count("0.50  fftrig"), said.count("0.25  vkfft")) == (4, 3)
    assert "scfo16.8*100 is 16 interleaved transforms of size 8, in a batch of 100" in " ".join(
        said
    )


@pytest.mark.parametrize(("seconds", "shows_the_copy"), [(1.25, True), (5, False)])
def test_the_marks_of_the_speed_plot_fill_its_height(seconds, shows_the_copy):
    figure = plots.speed_by_case(read_sweep(results("card", SIZES, fftrig=[seconds] * len(SIZES))))
    low, high = figure.axes[0].get_ylim()
    assert low == 0
    assert 0.7 * high < 1 / seconds < high
    assert (high > 1) == ("device copy" in texts(figure)) == shows_the_copy


def test_slanted_labels_keep_the_ends_in_which_long_descriptors_differ():
    long = [f"scfo16.1024x1024x1024*{batch}" for batch in (100, 200)]
    figure = plots.speed_by_case(read_sweep(results("card", [*SIZES, *long])))
    said = [label.get_text() for label in figure.axes[0].get_xticklabels()]
    assert said[: len(SIZES)] == SIZES
    assert said[-2:] == ["scfo16.1024…4x1024*100", "scfo16.1024…4x1024*200"]


def test_a_host_loop_of_the_baseline_gets_no_stem():
    descriptors = [*SIZES, "scfo16.8*100"]
    figure = plots.speed_by_case(read_sweep(results("card", descriptors, cufft=[2] * 13)))
    [stems] = figure.axes[0].collections
    assert len(stems.get_segments()) == len(SIZES)


def test_a_short_label_does_not_read_as_a_decimal():
    cases = read_sweep(results("card", SHAPES)).cases
    assert labels.short_labels(cases) == ["r2c 96×96×96", "4096", "72×72×72", "8 M=16"]
    assert "M=16 means 16 interleaved transforms" in labels.short_key(cases)


def test_a_transform_of_another_kind_is_not_mixed_up_with_the_plain_one():
    [plain] = read_sweep(results("card", ["scfo64*8"], fftrig=[1], cufft=[1])).cases
    names = [
        "scfo64*8+convolve",
        "scfo64:in9*8",
        "scfo64x5:batchx1*8",
        "scfo64x5:channels*8+convolve",
    ]
    cases = [plain, *(replace(plain, descriptor=name) for name in names)]
    assert labels.short_labels(cases[:3]) == ["64", "64+convolve", "64:in9"]
    interleaved = replace(plain, descriptor="scfo8.64x5:batch*8", m=8)
    assert labels.short_labels([interleaved]) == ["64×5:batch M=8"]
    assert len(by_transform([*cases, replace(plain, descriptor="scfo64*9i1,1,70")])) == 5
    assert [case.batch for case in cases] == [8, 8, 8, 40, 40]
    assert [case.is_looped("cufft") for case in cases] == [False, False, False, True, False]


@pytest.mark.parametrize("descriptors", [GRID[:2], GRID])
def test_every_plot_of_a_sweep_names_its_device(descriptors):
    times = [1] * len(descriptors)
    sweep = replace(read_sweep(results("card", descriptors, fftrig=times, fftw=times)), label="A")
    for draw in (
        *(plots.speed_by_case, plots.speedup_by_case, plots.bandwidth_by_size),
        *(plots.gflops_by_size, plots.throughput_by_batch, plots.error_by_size, plots.plan_times),
    ):
        assert draw(sweep).texts[0].get_text().endswith(" on A (card)"), draw.__name__


@pytest.mark.parametrize(
    ("values", "largest"),
    [([], 0), ([1, 99], 99), ([1, 2, 99], 2), ([1, 2, 5], 5), ([1] * 38 + [50, 99], 1)],
)
def test_an_outlier_stands_far_above_the_rest(values, largest):
    assert largest_ordinary(values) == largest


@pytest.mark.parametrize("descriptors", [SIZES[:4], SIZES])
def test_one_outlier_leaves_the_scale_to_the_others_and_keeps_its_value(descriptors):
    ones = [1] * len(descriptors)
    calm = read_sweep(results("calm", descriptors, fftrig=ones, fftw=ones))
    path = results("wild", descriptors, fftrig=[1e-3, *ones[1:]], fftw=ones)
    tree = json.loads(path.read_text())
    tree["cases"][1]["results"][1] |= {"status": "wrong", "rel_l2_error": 0.5}
    wild = read_sweep(write_tree(path, tree))

    def against_calm(draw):
        return lambda sweep: draw(line_up([calm, calm, sweep]))

    for draw, value in (
        (plots.speed_by_case, "1000.0"),
        (plots.speedup_by_case, "▲ 1000"),
        (plots.bandwidth_by_size, "0.00160"),
        (plots.error_by_size, "▲ 5e-01"),
        (against_calm(speedups.between_machines), "► 1000"),
    ):
        figure = draw(wild)
        assert figure.axes[-1].axis() == pytest.approx(draw(calm).axes[-1].axis()), value
        assert value in " ".join(texts(figure))

    slow = read_sweep(results("slow", descriptors, fftrig=[1000] * len(ones)))
    figure = hardware_plots.mix_time(line_up([calm, calm, slow]))
    assert figure.axes[0].get_xlim()[1] < 2 * len(ones)
    assert f"{1000 * len(ones)} s, off the scale" in " ".join(texts(figure))
