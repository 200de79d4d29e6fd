"""The gate on noise that is not its own assumption: real timings, two modes, and histories."""

import math
import random
from pathlib import Path

import numpy as np
import pytest
from scipy import integrate, stats

from evidence import calibrate, splits
from evidence.timings import as_results, read_timings
from fftrig.gate import jumps, rule
from fftrig.gate.judge import compare
from fftrig.gate.policy import Policy, Thresholds
from fftrig.gbench import Outcome, Results, Trial
from outside import outside_file
from samples import ROOT, noisy_rows, write

GPU_NOISE = ROOT / "reports/gpu/noise.csv"


def rough_timings(benchmarks=50, processes=20):
    """Scatter that differs tenfold, heavy tails, and a second mode in every fifth benchmark."""
    rng = np.random.default_rng(1)
    shape = (benchmarks, processes, 1)
    scatter = rng.lognormal(np.log(0.015), 1, (benchmarks, 1, 1)) * rng.standard_t(4, shape)
    modes = (rng.random(shape) < 0.4) * rng.uniform(0.3, 1.5, (benchmarks, 1, 1))
    modes[np.arange(benchmarks) % 5 > 0] = 0
    return np.exp(scatter + modes + rng.normal(0, 0.01, (benchmarks, processes, 3)))


def verdicts_of(base, new, pasts=None):
    comparison = compare(as_results(base), as_results(new), Policy(), pasts)
    return {int(each.name): each.verdict for each in comparison.judgements}


def quiet_pair(benchmarks, processes=1):
    return np.random.default_rng(1).lognormal(0, 0.005, (2, benchmarks, processes, 9))


@pytest.mark.parametrize("processes", [1, 2, 3])
def test_few_processes_seldom_raise_a_false_alarm(processes):
    rough = splits.score(rough_timings(), splits.Trial("compare", processes), [], 60, seed=1)
    trial = splits.Trial("compare", processes, whole_processes=True)
    gpu = splits.score(read_timings(GPU_NOISE), trial, [], 60, seed=1)
    assert max(rough.false_alarms, gpu.false_alarms) <= 0.1


@pytest.mark.parametrize("method", ["ab", "nightly"])
def test_rounds_are_quiet_on_rough_noise_and_still_catch_a_slowdown(method):
    found = splits.score(rough_timings(), splits.Trial(method, 10), [0.5], 25, seed=1)
    assert found.false_alarms == 0
    assert found.caught[0] >= 0.6  # The benchmarks with one mode are 80%.


def test_ten_processes_catch_two_percent_on_the_gpu():
    policy = Policy(Thresholds(min_effect=0.01))
    trial = splits.Trial("compare", 10, policy=policy, whole_processes=True)
    found = splits.score(read_timings(GPU_NOISE), trial, [0.02], 30, seed=1)
    assert found.false_alarms == 0
    assert found.caught[0] >= 0.85


@pytest.mark.parametrize(
    ("name", "method", "processes", "most"),
    [
        (name, method, processes, most)
        for name, all_processes in (("jmh", 5), ("gearshifft", 10))
        for method, processes, most in (
            *(("compare", few, 0.1) for few in (1, 2, 3, 4)),
            ("compare", 5, 0.015),
            ("ab", all_processes, 0.01),
            ("nightly", all_processes, 0.01),
        )
    ],
)
def test_false_alarms_on_other_peoples_timings(name, method, processes, most):
    timings = read_timings(outside_file(f"timings/{name}.csv"))
    found = splits.score(timings, splits.Trial(method, processes), [], 400, seed=1)
    assert found.false_alarms <= most


@pytest.mark.parametrize(("processes", "slowdown", "least"), [(5, 0.1, 0.55), (3, 0.5, 0.9)])
def test_slowdowns_in_other_peoples_timings(processes, slowdown, least):
    timings = read_timings(outside_file("timings/jmh.csv"))
    found = splits.score(timings, splits.Trial("compare", processes), [slowdown], 300, seed=1)
    assert found.caught[0] >= least


def test_one_quiet_process_a_side_catches_half_as_slow_again():
    runner = calibrate.Runner("quiet", comparisons=20, processes=1, slowdown=1.5)
    found = calibrate.score(calibrate.gate, runner, seed=7)
    assert found.false_alarms == 0
    assert found.caught >= 0.95


@pytest.mark.parametrize("slowed", [2, 5, 7, 15, 24, 50])
def test_regressions_do_not_hide_each_other(slowed):
    base, new = quiet_pair(50)
    new[:slowed] *= 2
    verdicts = verdicts_of(base, new)
    assert {index for index in verdicts if verdicts[index] == "slower"} == set(range(slowed))


def test_a_jump_counts_in_a_calm_suite_but_not_where_others_jump_too():
    base, new = quiet_pair(50, processes=2)
    new[0] *= 2
    assert verdicts_of(base, new)[0] == "slower"
    base[1:10, 0] *= 2
    assert verdicts_of(base, new)[0] == "inconclusive"


@pytest.mark.parametrize(("n", "m"), [(1, 1), (2, 2), (5, 3)])
def test_the_chance_of_a_split_is_that_of_drawing_modes_at_random(n, m):
    expected, _ = integrate.quad(
        lambda s: stats.binom.pmf(0, n, s) * stats.binom.pmf(m, m, s), 0, 1
    )
    seen = rule.Observation([0.0] * n, [1.0] * m, rule.Scatter(), 0.0, widest_gap=1.0)
    assert jumps.chances(seen, np.zeros(len(rule.JUMP_SIZES)))[0] == pytest.approx(expected)


def test_the_order_of_benchmarks_and_processes_and_the_unit_change_nothing():
    rng = np.random.default_rng(2)
    for processes in (1, 3, 6):
        base, new = np.split(rough_timings(20, 2 * processes), 2, axis=1)
        new[1] *= 3
        order = rng.permutation(20)
        mixed = verdicts_of(*(1e-6 * side[order, ::-1] for side in (base, new)))
        assert {order[index]: verdict for index, verdict in mixed.items()} == verdicts_of(base, new)


def test_a_step_in_the_past_is_no_noise_but_a_second_mode_is():
    base, new = quiet_pair(20)
    new[:2] *= 1.5
    pasts = np.random.default_rng(3).lognormal(0, 0.003, (20, 40))
    pasts[0, :20] *= 1.5
    pasts[1, ::4] *= 1.5
    verdicts = verdicts_of(base, new, {str(index): past for index, past in enumerate(pasts)})
    assert (verdicts[0], verdicts[1]) == ("slower", "inconclusive")


def test_compare_with_a_history_trusts_the_steady_and_doubts_the_jumpy(fftrig):
    rng, usual = random.Random(1), dict.fromkeys(["steady", "jumpy", *map(str, range(18))], 1.0)

    def measure(name, **times):
        return write(Path(name), noisy_rows(rng, usual | times, 0.003, 0.003, repetitions=3))

    for night in range(1, 21):
        results = measure("night.json", jumpy=2 if night % 3 == 0 else 1)
        stamp = ("--commit", f"c{night}", "--date", f"2026-01-{night:02}")
        assert fftrig("history", "add", results, "--db", "h.db", *stamp).status == 0
    stored = Path("h.db").read_bytes()
    sides = measure("base.json"), measure("new.json", steady=1.12, jumpy=2)
    alone, helped = (fftrig("compare", *sides, "--json", *db) for db in ((), ("--db", "h.db")))
    assert (alone.verdicts["steady"], alone.verdicts["jumpy"]) == ("inconclusive", "slower")
    assert (helped.verdicts["steady"], helped.verdicts["jumpy"]) == ("slower", "inconclusive")
    assert helped.json["warnings"] == []
    assert Path("h.db").read_bytes() == stored

    unknown = measure("other.json", fresh=1)
    assert "runs of 1 of 21 benchmarks" in fftrig("compare", unknown, unknown, "--db", "h.db").err
    for flags in (("--db", "no.db"), ("--db", "h.db", "--machine", "no"), ("--machine", "a")):
        assert fftrig("compare", *sides, *flags).status == 2


@pytest.mark.filterwarnings("error")
def test_extreme_and_ragged_timings_give_finite_figures_in_order():
    rng = random.Random(1)
    pools = ([1.0], [1.0, 2.0], [5e-324, 1e-300, 1.0, 1e300], [1.0, 1.001, 1.002, 7.0])

    def times(pool, most):
        return tuple(rng.choices(pool, k=rng.randint(1, most)))

    for _ in range(150):
        pool, names, most = rng.choice(pools), range(rng.choice([1, 2, 6, 12])), rng.choice([1, 7])
        sides = [
            {
                str(name): tuple(Trial(Outcome.OK, times(pool, 3), {}) for _ in times(pool, most))
                for name in names
            }
            for _ in range(2)
        ]
        pasts = {str(name): times(pool, 12) for name in names} if rng.random() < 0.5 else None
        comparison = compare(*(Results(Path(), ({},), side) for side in sides), Policy(), pasts)
        for time in (judgement.time for judgement in comparison.judgements):
            assert 0 <= time.low <= time.ratio <= time.high < math.inf
            assert 0 <= time.p_value <= 1
