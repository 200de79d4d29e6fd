"""cupyx.scipy.fft, which unlike cupy.fft can work in place."""

from functools import partial
from typing import Any

import cupy
import cupyx.scipy.fft

from fftrig_adapter import CudaMemory, Execution, Problem

VERSION = cupy.__version__


def device_array(memory: CudaMemory) -> Any:
    cupy.cuda.Device(memory.device).use()
    cupy.cuda.ExternalStream(memory.stream, memory.device).use()
    return cupy.asarray(memory)


def plan(p: Problem) -> Execution:
    transform = getattr(cupyx.scipy.fft, p.function)
    return partial(transform, p.input, p.lengths, p.axes, p.norm, overwrite_x=p.in_place)
