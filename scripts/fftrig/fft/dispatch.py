"""Finds the step for a call, in the cache or by planning it."""

import math
from functools import partial
from typing import Any

from fftrig.fft.arguments import Request, hashable, job_of
from fftrig.fft.cache import Step, plan_cache
from fftrig.fft.job import Array, Job, computed_dtype, is_complex
from fftrig.fft.libraries import Library, library_of


def transform(
    x: Array,
    function: str,
    lengths: Any,
    axes: Any,
    norm: Any,
    workers: Any,
    plan: Any,
    number: Any = None,
    orthogonalize: Any = None,
) -> Array:
    """A small transform takes less time than this call, so a hit in the cache does little."""
    library = library_of(x)
    x, layout = library.identify(x)
    if lengths is not None and type(lengths) is not int:
        lengths = hashable(lengths)
    if axes is not None and type(axes) is not int:
        axes = hashable(axes)
    request = (function, lengths, axes, norm, workers, plan, number, orthogonalize)
    key: Any = (request, type(workers), type(number), library, layout)
    try:
        step = plan_cache.find(key)
    except TypeError:  # SciPy also takes an array for a number, which can be part of no key.
        step = step_for(Request(*request), library, x)
    step = step or plan_cache.keep(key, step_for(Request(*request), library, x))
    return step.run(x)


def step_for(request: Request, library: Library, x: Array) -> Step:
    job = job_of(request, tuple(x.shape), library.dtype(x))
    if job is None:
        return Step(lambda x: x)
    if request.family == "hfft":
        return Step(lambda x: run_job(job, x.conj() if is_complex(library.dtype(x)) else x))
    if request.family == "ihfft":
        return Step(lambda x: library.identify(run_job(job, x).conj())[0])
    return _step_of(job, library, x)


def run_job(job: Job, x: Array, *spectrum: Array) -> Array:
    library = library_of(x)
    x, layout = library.identify(x)
    key = (job, library, layout)
    step = plan_cache.find(key) or plan_cache.keep(key, _step_of(job, library, x))
    return step.run(x, *spectrum)


def _step_of(job: Job, library: Library, x: Array) -> Step:
    dtype = library.dtype(x)
    wanted = computed_dtype(dtype, real=job.takes_reals)
    if math.prod(x.shape) == 0:
        result_type = computed_dtype(dtype, real=job.gives_reals)
        return Step(lambda x: library.zeros(job.output_shape, result_type, x))
    if dtype not in library.readable_dtypes(x) or is_complex(dtype) == job.takes_reals:
        return Step(lambda x: run_job(job, library.convert(x, wanted)))
    if library.needs_gradient(x):
        from fftrig.fft.gradients import differentiably  # It needs PyTorch.

        return Step(partial(differentiably, run_job, job))
    return library.prepare(job, x)
