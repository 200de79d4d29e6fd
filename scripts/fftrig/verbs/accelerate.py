"""Runs an unchanged cuFFT program with its transforms on fftrig. What fftrig does not cover goes on
to cuFFT, and a summary says what ran where."""

from collections.abc import Sequence

from fftrig import console, preloading
from fftrig.errors import InputError
from fftrig.units import counted
from fftrig.verbs import options

_MOST_ROWS = 10  # For each library.


def main(arguments: Sequence[str]) -> int:
    _, command = preloading.parse(options.parser_for("accelerate", __doc__), arguments)
    if not preloading.knows_cufft():
        raise InputError(
            "this fftrig was built without cuFFT's header; build it where the CUDA toolkit is"
        )
    done = preloading.run(command, accelerates=True)
    if not done.counts:
        console.progress(
            f"fftrig: nothing was accelerated: {preloading.why_nothing(done, 'cuFFT')}"
        )
        return done.status
    for library in ("fftrig", "cuFFT"):
        own = [(calls, count) for calls, count in done.counts.items() if calls.library == library]
        total = sum(count for _, count in own)
        console.progress(f"fftrig: {counted(total, 'call')} ran on {library}")
        for calls, count in own[:_MOST_ROWS]:
            console.progress(
                f"{count:>10}  {calls.descriptor}  {console.abridged(calls.remark)}".rstrip()
            )
        if len(own) > _MOST_ROWS:
            console.progress(f"{'':>10}  and {len(own) - _MOST_ROWS} more")
    return done.status
