"""Makes the gate follow the baseline, and says what that leaves out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fftrig import race
from fftrig.gate.policy import Policy
from fftrig.gate.verdicts import Judgement
from fftrig.gbench import Outcome, Results
from fftrig.units import counted

MOST_NAMED = 12


def following(policy: Policy, new: Results, *earlier: Results) -> Policy:
    """The user's own baseline goes before that of the results."""
    contexts = [context for results in (new, *earlier) for context in results.contexts]
    baseline = policy.baseline or race.gated_library(*contexts)
    race.require_benchmarks_of(baseline, new.trials, new.source)
    return replace(policy, baseline=baseline)


def on_peers(policy: Policy, results: Results) -> Iterator[str]:
    """A peer that fails is still worth knowing of, since the race is then against fewer."""
    failing = [
        name
        for name, trials in results.trials.items()
        if policy.is_peers(name) and policy.listed_thresholds(name)
        if any(trial.outcome is Outcome.FAILED for trial in trials)
    ]
    if failing:
        yield (
            f"{counted(len(failing), 'benchmark')} of {_libraries(failing)} failed, "
            f"which does not count, as only {policy.baseline} is judged."
        )


def on_no_baseline(policy: Policy, new: Results, judgements: Sequence[Judgement]) -> Iterator[str]:
    if policy.baseline or not (libraries := race.libraries_of(new.contexts[0])):
        return
    likely = race.baseline_among(libraries, {})
    failing = (each.name for each in judgements if each.verdict.fails_gate(strict=False))
    if others := [name for name in failing if race.library_of(name) != likely]:
        yield (
            f"No baseline is named, so the benchmarks of {_libraries(others)} count too; "
            f"--baseline {likely} judges {likely} alone."
        )


def _libraries(benchmarks: Sequence[str]) -> str:
    return ", ".join(list(dict.fromkeys(map(race.library_of, benchmarks)))[:MOST_NAMED])
