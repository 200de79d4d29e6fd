import random
from statistics import median

import numpy as np
import pytest
from scipy import stats

from evidence import calibrate
from fftrig.gate import noise, rule


def side(rng, level, processes=10):
    levels = [level * rng.uniform(0.98, 1.02) for _ in range(processes)]
    return [[each * rng.lognormvariate(0, 0.005) for _ in range(9)] for each in levels]


def estimate(base, new):
    """For a benchmark of which nothing else is known."""
    return rule.estimate_from(rule.observe(base, new), rule.Scatter(), allowance=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_estimate_is_students_test_on_the_logarithms_of_process_medians(seed):
    rng = random.Random(seed)
    base, new = side(rng, 1.0), side(rng, 1.05, processes=7)
    logs = [np.log([median(process) for process in each]) for each in (new, base)]
    expected = stats.ttest_ind(*logs, alternative="greater").pvalue
    assert estimate(base, new).p_value == pytest.approx(expected)


@pytest.mark.parametrize("processes", [1, 2, 3, 10])
def test_swapping_sides_inverts_the_ratio_and_units_do_not_matter(processes):
    rng = random.Random(processes)
    base, new = side(rng, 1.0, processes), side(rng, 1.2, processes)
    forward = estimate(base, new)
    backward = estimate(*(np.multiply(each, 1e-9).tolist() for each in (new, base)))
    assert backward.ratio == pytest.approx(1 / forward.ratio)
    assert backward.p_value == pytest.approx(forward.p_value)


def test_the_interval_covers_the_true_ratio_as_often_as_it_says():
    rng = random.Random(1)
    intervals = [estimate(side(rng, 1), side(rng, 1.1)).interval(0.95) for _ in range(600)]
    assert np.mean([low < 1.1 < high for low, high in intervals]) == pytest.approx(0.95, abs=0.025)


def test_a_disturbed_process_does_not_hide_a_slowdown():
    rng = random.Random(1)
    base = side(rng, 1.0, processes=9) + side(rng, 1.5, processes=1)
    assert estimate(base, side(rng, 1.06)).ratio == pytest.approx(1.06, abs=0.015)


def test_a_second_mode_is_not_dropped_as_a_disturbance():
    rng = random.Random(1)
    base, new = side(rng, 1, 8) + side(rng, 1.3, 2), side(rng, 1, 3) + side(rng, 1.3, 7)
    assert estimate(base, new).p_value > 0.005


@pytest.mark.parametrize(("slow_in_base", "slow_in_new"), [(0, 6), (1, 7), (2, 8), (7, 1)])
def test_two_modes_are_judged_by_fishers_exact_test(slow_in_base, slow_in_new):
    rng, counts = random.Random(1), [[slow, 8 - slow] for slow in (slow_in_base, slow_in_new)]
    base, new = (side(rng, 3, slow) + side(rng, 1, fast) for slow, fast in counts)
    expected = min(stats.fisher_exact(counts, way)[1] for way in ("less", "greater"))
    assert estimate(base, new).p_value == pytest.approx(expected)


def test_the_suites_prior_is_the_distribution_that_its_variances_were_drawn_from():
    rng = np.random.default_rng(1)
    variances = 4e-4 * 3 / rng.chisquare(3, 4000)
    sides = np.exp(np.sqrt(variances)[:, None, None, None] * rng.normal(size=(4000, 2, 3, 1)))
    prior = noise.suite_prior([rule.observe(*pair) for pair in sides.tolist()])
    assert (prior.variance, prior.freedom) == pytest.approx((4e-4, 3), rel=0.1)


def test_holm_steps_down_and_stops_at_the_first_failure():
    assert rule.holm([0.04, 0.005, 0.015, 0.03], 0.05) == [False, True, True, False]


def test_the_gate_is_quiet_and_awake_where_the_plain_test_is_not():
    ours = calibrate.score(calibrate.gate, calibrate.Runner("quiet", comparisons=25), seed=7)
    assert ours.false_alarms == 0
    assert ours.same >= 0.9
    assert ours.caught >= 0.95
    plain = calibrate.score(
        calibrate.mann_whitney, calibrate.Runner("quiet", comparisons=5), seed=7
    )
    assert plain.false_alarms == 1
