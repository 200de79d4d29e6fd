"""What a study's figures mean for the application whose transforms it timed."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from fftrig.gbench import text
from fftrig.plan_study.start_up import StartUp, start_up_of
from fftrig.plan_study.study import Study
from fftrig.race import OURS
from fftrig.units import counted, duration, figure, percent

NEGLIGIBLE = 0.01  # The share of a run's time below which planning is not worth a thought.
WORTHWHILE = 2.0  # One way must be this many times as fast as another to be recommended over it.


@dataclass(frozen=True)
class Advice:
    mode: str | None  # The one to use.
    sentences: tuple[str, ...]  # The first is the answer.
    lead_in: str = ""  # What the commands do.
    commands: tuple[str, ...] = ()


def advise(study: Study) -> Advice:
    if not (start_up := start_up_of(study)):
        return Advice(None, tuple(_on_plans_alone(study)))
    mode = _simplest_that_serves(start_up)
    sentences = (
        _answer(start_up, mode),
        _on_the_first_run(study, start_up, mode),
        *_on_the_mix(study, start_up),
        *_on_repeated_plans(study),
        *_on_ranks(study),
        *_on_programs(study),
    )
    return Advice(mode, sentences, *_commands(study, start_up, mode))


def _on_plans_alone(study: Study) -> Iterator[str]:
    """Without executions there is no run of which start-up could be a share."""
    name = study.baseline
    first, later = study.times(name, "jit"), study.times(name, "default")
    if shared := first.keys() & later.keys():
        first_s, later_s = (sum(times[each] for each in shared) for times in (first, later))
        least = "at least " if study.first_run_exceeds_jit else ""
        yield (
            f"With nothing set, {name} makes {counted(len(shared), 'plan')} in "
            f"{duration(later_s)}, after {least}{duration(first_s)} in the first run on a machine."
        )
    elif first:
        yield (
            f"With every cache off, {name} makes {counted(len(first), 'plan')} in "
            f"{duration(sum(first.values()))}."
        )
    else:
        yield f"No first plan of {name} was timed."
    if name == OURS:
        yield f"No transform of {OURS} was timed in every mode, so there is nothing to advise."


def _simplest_that_serves(start_up: StartUp) -> str:
    """The disk cache is no step to take, since it is on already."""
    usual, seconds = start_up.usual_mode, start_up.planning_s
    is_worth_it = (
        start_up.share(usual) > NEGLIGIBLE and seconds[usual] > WORTHWHILE * seconds["aot"]
    )
    return "aot" if is_worth_it else usual


def _cost(start_up: StartUp, mode: str) -> str:
    return f"{duration(start_up.planning_s[mode])} ({percent(start_up.share(mode))} of the run)"


def _answer(start_up: StartUp, mode: str) -> str:
    usual = start_up.usual_mode
    if mode == usual and start_up.share(usual) > NEGLIGIBLE:
        return (
            "No other way gains much here: with nothing set, start-up takes "
            f"{_cost(start_up, usual)} after the first run."
        )
    if mode == usual:
        return (
            "You need set nothing: the disk cache is on by default, and after the first run "
            f"start-up takes {_cost(start_up, usual)}."
        )
    gain = figure(start_up.planning_s[usual] / start_up.planning_s[mode])
    return (
        f"Compile ahead of time: start-up falls from {_cost(start_up, usual)} with nothing set "
        f"to {_cost(start_up, mode)}, which is {gain} times as fast."
    )


def _on_the_first_run(study: Study, start_up: StartUp, mode: str) -> str:
    cost = _cost(start_up, "jit")
    if study.first_run_exceeds_jit:
        cost = (
            f"at least {cost}. That is with the caches off; to fill the disk cache, PoCL compiles "
            "three forms of each kernel, which can take three times as long"
        )
    fact = f"The first run on a machine compiles, and starts in {cost}."
    if start_up.share("jit") <= NEGLIGIBLE and not study.first_run_exceeds_jit:
        return fact
    if mode == "aot":
        return f"{fact} A bundle spares that too."
    return (
        f"{fact} Every run in a fresh container is a first run, unless FFTRIG_CACHE_DIR names a "
        "folder that lasts."
    )


def _on_the_mix(study: Study, start_up: StartUp) -> Iterator[str]:
    calls, transforms = sum(start_up.calls.values()), len(start_up.calls)
    yield (
        f"The run is taken to be {counted(transforms, 'plan')} and {counted(calls, 'call')}, which "
        f"execute in {duration(start_up.execution_s)}. Any other work makes the shares smaller."
    )
    if calls == transforms:
        yield "Each transform counts once. In a suite, calls=N after it says how often it runs."
    if left_out := len(study.descriptors) - transforms:
        yield f"Left out, as not timed in every mode: {counted(left_out, 'transform')}."
    if start_up.share("jit") > NEGLIGIBLE:
        enough = duration(float(f"{start_up.planning_s['jit'] / NEGLIGIBLE:.2g}"))
        about = "at least" if study.first_run_exceeds_jit else "about"
        yield f"The first start-up would be {NEGLIGIBLE:.0%} of a run of {about} {enough}."


def _commands(study: Study, start_up: StartUp, mode: str) -> tuple[str, tuple[str, ...]]:
    settings = [
        f"--{flag}={value}"
        for flag, key in (("device", "device_id"), ("tuning", "tuning"))
        if (value := text(study.context, key))
    ]
    # A name from a damaged file must not become a flag.
    end = ["--"] if any(descriptor.startswith("-") for descriptor in start_up.calls) else []
    arguments = shlex.join([*settings, *end, *start_up.calls])
    if mode == "aot":
        lead_in = "To make the bundle, which your program then registers with an aot_cache:"
        return lead_in, (f"fftrig aot --out=kernels.aot {arguments}",)
    lead_in = "To spare the first run its compiling, fill the cache beforehand:"
    return lead_in, (f"fftrig cache warm {arguments}",)


def _on_repeated_plans(study: Study) -> Iterator[str]:
    if memory := study.median_s(OURS, "memory"):
        yield (
            f"If a process makes a plan more than once, pass a jit_cache_all: the plan then takes "
            f"{duration(memory)}. Keeping the plan itself costs nothing."
        )


def _on_ranks(study: Study) -> Iterator[str]:
    by_cache = {ranks.cache: ranks for ranks in study.ranks if ranks.slowest_s}
    if (cold := by_cache.get("cold")) and (warm := by_cache.get("warm")):
        yield (
            f"The slowest of {counted(cold.count, 'rank')} plans for {duration(cold.slowest_s)} on "
            f"an empty cache and {duration(warm.slowest_s)} on a warm one. Before a large job, run "
            f"`fftrig cache warm` and name the folder in FFTRIG_CACHE_READ_ONLY."
        )


def _on_programs(study: Study) -> Iterator[str]:
    for programs in (each for each in study.programs if each.kind == "fft"):
        fewest, most = min(programs.seconds), max(programs.seconds)
        together, apart = programs.seconds[fewest], programs.seconds[most]
        verdict = (
            "so compile many transforms with one call of `fftrig aot`"
            if apart > WORTHWHILE * together
            else "so compiling them one by one, as plans do, costs at most twice as much"
        )
        yield (
            f"{counted(programs.kernels, 'FFT kernel')} compile in {duration(together)} as "
            f"{counted(fewest, 'program')} and {duration(apart)} as {most}, {verdict}."
        )
