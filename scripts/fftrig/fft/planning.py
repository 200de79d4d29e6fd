"""Makes the library's plan for a job."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

from fftrig.fft.job import KINDS, Job, Shape, computed_dtype

try:
    from fftrig import _native
except ImportError as error:
    raise ImportError(
        "fftrig.fft needs its compiled module, which this install lacks; "
        "`pip install` a wheel or the source, without wheel.cmake=false"
    ) from error

# Those of <fftrig/fftrig.h> that the array libraries have.
DTYPES = {
    "float32": 1,
    "float64": 2,
    "float16": 3,
    "bfloat16": 4,
    "int8": 5,
    "uint8": 6,
    "int16": 7,
    "uint16": 8,
    "complex64": 9,
    "complex128": 10,
    "complex32": 11,
}
WIDE_DTYPES = ("float32", "float64", "complex64", "complex128")
_ORTHO = 3


class Planned(NamedTuple):
    plan: _native.Plan
    scale: float
    output_dtype: str


@functools.cache
def device(name: str | None) -> _native.Device:
    """None stands for the best one."""
    return _native.Device(name)


def plan_job(
    job: Job, device_name: str | None, shape: Shape, dtype: str, strides: Sequence[int] = ()
) -> Planned:
    """For an input of this shape and type. Strides count elements."""
    output_dtype = computed_dtype(dtype, real=job.gives_reals)
    plan = _native.Plan(
        device(device_name),
        shape=job.shape,
        axes=job.axes,
        input=DTYPES[dtype],
        output=DTYPES[output_dtype],
        direction=1 if job.is_backward else -1,
        normalization=_ORTHO if job.is_orthogonal else 0,
        kinds=[KINDS.index(job.kind)] * len(job.axes),
        input_strides=strides,
        input_shape=shape,
        output_shape=job.output_shape,
        filtering=int(job.kept is not None),
        channel_axes=job.channel_axes,
    )
    scale = job.scale * math.sqrt(job.period) if job.is_orthogonal else job.scale
    return Planned(plan, scale, output_dtype)
