"""The change detector on bare series."""

import math

import numpy as np
import pytest

from evidence.history_rates import LEAST, detect, read_series, simulated_rates
from fftrig.history.shifts import course_of
from outside import outside_file


def two_modes(random, nights, gap=1.0, share=0.5):
    return random.normal(0, 0.01, nights) + gap * (random.random(nights) < share)


def test_the_documented_rates_hold():
    *found, false = simulated_rates(series=150, seed=2, spike_share=0.02).values()
    assert min(found) >= 0.97
    assert false <= 0.02


@pytest.mark.parametrize("nights", [10, 20, 200])
@pytest.mark.parametrize("share", [0.25, 0.5, 0.75])
def test_jumps_between_two_modes_are_seldom_changes(nights, share):
    random = np.random.default_rng(nights)
    changed = sum(bool(detect(two_modes(random, nights, share=share))) for _ in range(100))
    # A short series can be all of one mode and then all of the other, which is a step.
    assert changed <= (10 if nights == 10 else 3)


def test_a_step_in_both_modes_is_found():
    for seed in range(10):
        logs = two_modes(np.random.default_rng(seed), 100) + math.log(1.1) * (np.arange(100) >= 60)
        course = course_of(logs, LEAST)
        assert course.modes
        assert [shift.start for shift in course.shifts] == [pytest.approx(60, abs=1)]


def test_the_loss_of_the_fast_mode_is_a_step_up():
    for seed in range(10):
        random = np.random.default_rng(seed)
        logs = np.concatenate([two_modes(random, 80), two_modes(random, 30, share=1)])
        [shift] = detect(logs)
        assert shift.after > shift.before
        assert 70 <= shift.start <= 80


def test_regressions_and_their_fixes_are_not_two_modes():
    logs = np.random.default_rng(1).normal(0, 0.01, 160) + 0.3 * (np.arange(160) // 20 % 2)
    assert [shift.start for shift in detect(logs)] == list(range(20, 160, 20))


@pytest.mark.parametrize("spike", [(1, 1, 0), (0, 1, 1, 0), (1, 0, 1)])
def test_a_finished_spike_is_not_mirrored_onto_either_end(spike):
    logs = np.random.default_rng(1).normal(0, 0.01, 40)
    logs[-len(spike) :] -= 0.4 * np.array(spike)
    assert detect(logs) == detect(logs[::-1]) == []


@pytest.mark.parametrize("name", ["gearshifft", "jmh"])
def test_real_unchanged_series_seldom_change(name):
    series = read_series(outside_file(f"timings/{name}.csv"))
    assert sum(bool(detect(logs)) for logs in series) <= 0.03 * len(series)
