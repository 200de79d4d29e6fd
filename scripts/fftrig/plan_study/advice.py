"""What a study's figures mean for someone who has to choose a cache."""

from collections.abc import Iterator

from fftrig.plan_study.study import MODES, Study
from fftrig.sweep import OURS
from fftrig.units import counted, duration, figure

NEGLIGIBLE = 0.01  # The share of a run's time below which planning is not worth a thought.
WORTHWHILE = 2.0  # One way must be this many times as fast as another to be recommended over it.


def advise(study: Study) -> list[str]:
    jit, memory, disk, aot = (study.median_s(OURS, mode) for mode in MODES)
    if not (jit and memory and disk and aot):
        return ["No plan of fftrig was timed in every mode, so there is nothing to advise."]
    return [
        *_on_jit(jit, study.median_break_even("jit")),
        _on_disk(jit, disk),
        _on_aot(jit, disk, aot),
        f"If a process makes a plan more than once, pass a jit_cache_all: the plan then takes "
        f"{duration(memory)}. Keeping the plan itself costs nothing.",
        *_on_ranks(study),
        *_on_programs(study),
    ]


def _on_jit(jit: float, break_even: float | None) -> Iterator[str]:
    if break_even:
        enough = float(f"{break_even / NEGLIGIBLE:.2g}")
        yield (
            f"A JIT plan takes {duration(jit)}, as long as {figure(break_even)} executions. A "
            f"process that runs each plan about {enough:,.0f} times spends "
            f"{NEGLIGIBLE:.0%} on planning, and needs no cache."
        )


def _on_disk(jit: float, disk: float) -> str:
    if jit < WORTHWHILE * disk:
        return f"A disk cache gains little here: {duration(disk)} a plan, against {duration(jit)}."
    return (
        f"For shorter runs set FFTRIG_CACHE_DIR. From the second run on a plan takes "
        f"{duration(disk)}, which is {figure(jit / disk)} times as fast as JIT."
    )


def _on_aot(jit: float, disk: float, aot: float) -> str:
    if disk > WORTHWHILE * aot and disk > NEGLIGIBLE * jit:
        return f"If the transforms are known in advance, AOT is faster still: {duration(aot)}."
    return (
        f"AOT takes {duration(aot)}, no great gain over the disk cache. Choose it if the first run "
        f"must be quick too, or if the machine has no compiler or no folder to write to."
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
