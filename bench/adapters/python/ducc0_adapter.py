"""ducc0.fft, on all cores and into the given output."""

from functools import partial

import ducc0

from fftrig_adapter import Execution, Problem

VERSION = ducc0.__version__


def plan(p: Problem) -> Execution:
    is_real = "r" in p.function
    # Only its complex transforms may share their input and output.
    out = None if is_real and p.in_place else p.output
    options = {"axes": p.axes, "forward": p.forward, "out": out, "nthreads": p.threads}
    if p.function == "irfftn":
        options |= {"lastsize": p.lengths[-1], "allow_overwriting_input": p.in_place}
        return partial(ducc0.fft.c2r, p.input, **options)
    return partial(ducc0.fft.r2c if is_real else ducc0.fft.c2c, p.input, **options)
