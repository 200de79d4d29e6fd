"""NumPy's arrays, which go to the best device and back."""

from collections.abc import Collection, Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fftrig.fft.cache import Step
from fftrig.fft.job import Array, Job, Shape
from fftrig.fft.planning import WIDE_DTYPES, plan_job


def identify(x: Array) -> tuple[Array, Hashable]:
    x = np.asarray(x)
    return x, (x.shape, x.dtype)


def dtype(x: Array) -> str:
    return str(x.dtype.name)


def device(x: Array) -> Hashable:
    return "the host"


def readable_dtypes(x: Array) -> Collection[str]:
    return WIDE_DTYPES


def needs_gradient(x: Array) -> bool:
    return False


def is_writable_and_packed(x: Array) -> bool:
    return bool(x.flags.c_contiguous and x.flags.writeable and x.dtype.isnative)


def convert(x: Array, dtype: str) -> Array:
    return x.astype(dtype)


def zeros(shape: Shape, dtype: str, like: Array) -> Array:
    return np.zeros(shape, dtype)


def from_host(values: NDArray[Any], like: Array) -> Array:
    return values


def broadcast(x: Array, shape: Shape) -> Array:
    return np.broadcast_to(x, shape)


def _bytes_of(x: Array) -> Array:
    return np.ascontiguousarray(x, x.dtype.name).reshape(-1).view(np.uint8)


def prepare(job: Job, x: Array) -> Step:
    used = tuple(map(slice, job.whole_input_shape))
    plan, scale, output_dtype = plan_job(job, None, x[used].shape, dtype(x))
    shape = job.output_shape

    def run(x: Array, spectrum: Array = None, out: Array = None) -> Array:
        out = np.empty(shape, output_dtype) if out is None else out
        spectrum = None if spectrum is None else _bytes_of(spectrum)
        plan.execute_host(_bytes_of(x[used]), _bytes_of(out), scale, spectrum)
        return out

    return Step(run, plan)
