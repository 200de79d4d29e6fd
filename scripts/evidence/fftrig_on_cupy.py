"""An adapter: fftrig.fft on CuPy's arrays, to race cupyx.scipy.fft. That may work in place."""

from functools import partial

import fftrig
from cupy_adapter import device_array as device_array
from fftrig_adapter import Execution, Problem

VERSION = fftrig.__version__


def plan(p: Problem) -> Execution:
    return partial(getattr(fftrig.fft, p.function), p.input, p.lengths, p.axes, p.norm)
