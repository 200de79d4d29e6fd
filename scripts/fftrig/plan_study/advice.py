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
        cause = "No plan of fftrig was timed in every mode, so there is nothing to advise."
        return Advice(None, (cause,))
    mode = _simplest_that_serves(start_up)
    sentences = (
        _answer(start_up, mode),
        *_on_the_mix(study, start_up),
        *_on_repeated_plans(study),
        *_on_ranks(study),
        *_on_programs(study),
    )
    return Advice(mode, sentences, *_commands(study, start_up, mode))


def _simplest_that_serves(start_up: StartUp) -> str:
    chosen, seconds = "jit", start_up.planning_s
    for mode in ("disk", "aot"):
        if start_up.share(chosen) > NEGLIGIBLE and seconds[chosen] > WORTHWHILE * seconds[mode]:
            chosen = mode
    return chosen


def _answer(start_up: StartUp, mode: str) -> str:
    def cost(way: str) -> str:
        return f"{duration(start_up.planning_s[way])} ({percent(start_up.share(way))} of the run)"

    if mode == "jit" and start_up.share(mode) <= NEGLIGIBLE:
        return f"You need no cache: with JIT, start-up takes {cost('jit')}."
    if mode == "jit":
        return (
            f"No cache gains much here: start-up takes {cost('jit')} with JIT, and "
            f"{cost('disk')} with a disk cache."
        )
    gain = figure(start_up.planning_s["jit"] / start_up.planning_s[mode])
    return (
        f"{'Use the disk cache' if mode == 'disk' else 'Compile ahead of time'}: start-up falls "
        f"from {cost('jit')} with JIT to {cost(mode)}, which is {gain} times as fast."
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
        enough = float(f"{start_up.planning_s['jit'] / NEGLIGIBLE:.2g}")
        yield f"JIT would be {NEGLIGIBLE:.0%} of a run of about {duration(enough)}."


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
    lead_in = "To fill a disk cache" + (" all the same" if mode == "jit" else "")
    return f"{lead_in}, which programs started from this shell then use:", (
        'export FFTRIG_CACHE_DIR="$HOME/.cache/fftrig"',
        f"fftrig cache warm {arguments}",
    )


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
