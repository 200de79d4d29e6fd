"""numpy.fft, which has one thread. Before NumPy 2 it computes in double precision only."""

from functools import partial

import numpy as np

from fftrig_adapter import Execution, Problem

VERSION = np.__version__


def plan(p: Problem) -> Execution:
    return partial(getattr(np.fft, p.function), p.input, p.lengths, p.axes, p.norm)
