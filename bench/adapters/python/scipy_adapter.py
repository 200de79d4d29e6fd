"""scipy.fft, on all cores."""

from functools import partial

import scipy.fft

from fftrig_adapter import Execution, Problem

VERSION = scipy.__version__


def plan(p: Problem) -> Execution:
    transform = getattr(scipy.fft, p.function)
    return partial(
        transform, p.input, p.lengths, p.axes, p.norm, overwrite_x=p.in_place, workers=p.threads
    )
