from pathlib import Path

import pytest

from samples import row, write


@pytest.fixture
def judge(fftrig):
    """The time stays, and the counter takes these values in its repetitions."""

    def call(counter, before, after, *flags):
        sides = [
            write(Path(name), [row("a", 1, **{counter: value}) for value in values])
            for name, values in (("base.json", before), ("new.json", after))
        ]
        return fftrig("compare", *sides, "--json", *flags)

    return call


def test_memory_is_gated_without_a_setting_unless_it_is_ignored(judge):
    grown = ("max_bytes_used", [1000] * 3, [10_000] * 3)
    reply = judge(*grown)
    [entry] = reply.json["benchmarks"]
    assert (reply.status, entry["verdict"]) == (1, "slower")
    assert entry["reason"] == "max_bytes_used rose from 1000 to 10000"
    assert [(c["base"], c["new"]) for c in entry["counters"]] == [(1000, 10_000)]
    assert judge("max_bytes_used", [1000] * 3, [1100] * 3).verdicts == {"a": "same"}

    Path("gate.toml").write_text("[[gate.counter]]\nname = 'max_bytes_used'\nignore = true")
    assert judge(*grown, "--config", "gate.toml").verdicts == {"a": "same"}


@pytest.mark.parametrize(("low", "high"), [(1, 2), (0, 1), (-5, -1), (-1e308, 1e308), (1e-320, 1)])
@pytest.mark.parametrize("better", ["lower", "higher"])
def test_any_counter_fails_in_its_bad_direction_alone(judge, better, low, high):
    Path("gate.toml").write_text(f"[[gate.counter]]\nname = 'a=b'\nbetter = '{better}'")
    for flags in (("--counter", f"a=b={better}"), ("--config", "gate.toml")):
        moves = ((low, high), (high, low), (low, low))
        rise, fall, stay = (judge("a=b", [a] * 3, [b] * 3, *flags).status for a, b in moves)
        assert (rise, fall, stay) == (better == "lower", better == "higher", 0)


def test_a_small_change_of_a_negative_counter_is_small(judge):
    assert judge("score", [-1000] * 3, [-999] * 3, "--counter", "score=lower").status == 0


def test_one_odd_repetition_and_a_counter_that_is_not_gated_do_not_count(judge):
    assert judge("misses", [5, 5, 5], [50, 5, 5], "--counter", "misses=lower").status == 0
    assert judge("misses", [5, 5, 5], [50, 50, 50]).status == 0


def test_a_counter_that_looks_worse_is_a_suspect(judge):
    reply = judge("misses", [100] * 3, [104] * 3, "--counter", "misses=lower")
    [entry] = reply.json["benchmarks"]
    assert (reply.status, entry["suspect"]) == (0, True)
    assert "misses rose from 100 to 104" in entry["reason"]


def test_a_misspelt_counter_is_warned_of_and_a_direction_is_required(judge):
    values = ("misses", [1], [1])
    assert "has the counter 'mises'" in judge(*values, "--counter", "mises=lower").err
    assert "NAME=lower or NAME=higher" in judge(*values, "--counter", "misses").err
    Path("gate.toml").write_text("[[gate.counter]]\nname = 'misses'")
    assert 'better must be "lower" or "higher"' in judge(*values, "--config", "gate.toml").err
