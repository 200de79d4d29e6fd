"""CuPy's arrays, which are transformed where they lie, on the current stream."""

from collections.abc import Collection, Hashable
from typing import Any

import cupy
from numpy.typing import NDArray

from fftrig.fft import on_numpy
from fftrig.fft.cache import Step
from fftrig.fft.job import Array, Job, Shape
from fftrig.fft.planning import DTYPES, plan_job

dtype = on_numpy.dtype
needs_gradient = on_numpy.needs_gradient
convert = on_numpy.convert


def identify(x: Array) -> tuple[Array, Hashable]:
    return x, (x.shape, x.strides, x.dtype, x.data.device_id)


def device(x: Array) -> Hashable:
    return f"cuda:{x.data.device_id}"


def readable_dtypes(x: Array) -> Collection[str]:
    return DTYPES


def is_writable_and_packed(x: Array) -> bool:
    return bool(x.flags.c_contiguous)


def zeros(shape: Shape, dtype: str, like: Array) -> Array:
    with like.device:
        return cupy.zeros(shape, dtype)


def from_host(values: NDArray[Any], like: Array) -> Array:
    with like.device:
        return cupy.asarray(values)


def broadcast(x: Array, shape: Shape) -> Array:
    return cupy.broadcast_to(x, shape)


def prepare(job: Job, x: Array) -> Step:
    if any(stride % x.itemsize for stride in x.strides):  # As in a view of records.
        packed = prepare(job, x.copy())
        return Step(lambda x, *rest: packed.run(x.copy(), *rest), packed.plan)
    strides = [stride // x.itemsize for stride in x.strides]
    plan, scale, output_dtype = plan_job(job, str(device(x)), x.shape, dtype(x), strides)
    shape, scratch_bytes, number = job.output_shape, plan.workspace_bytes, x.data.device_id
    result_type = cupy.dtype(output_dtype)

    def run(x: Array, spectrum: Array = None, out: Array = None) -> Array:
        if cupy.cuda.runtime.getDevice() != number:
            with x.device:
                return run(x, spectrum, out)
        out = cupy.empty(shape, result_type) if out is None else out
        scratch = cupy.cuda.alloc(scratch_bytes) if scratch_bytes else None
        plan.execute(
            cupy.cuda.get_current_stream().ptr,
            x.data.ptr,
            out.data.ptr,
            scale,
            0 if scratch is None else scratch.ptr,
            0 if spectrum is None else spectrum.data.ptr,
        )
        return out

    return Step(run, plan)
