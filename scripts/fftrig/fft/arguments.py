"""From the arguments of a function of `scipy.fft` to a job."""

import operator
import os
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
import scipy.fft

from fftrig.fft.job import Job, Shape, is_complex


class Request(NamedTuple):
    function: str
    lengths: Any
    axes: Any
    norm: Any
    workers: Any
    plan: Any
    type: Any
    orthogonalize: Any

    @property
    def family(self) -> str:
        return self.function.rstrip("2n")


def hashable(numbers: Any) -> Any:
    """Equal only for arguments that mean the same, which 4 and 4.0 do not."""
    try:
        if isinstance(numbers, Number):
            return operator.index(numbers)  # type: ignore[arg-type]
        if getattr(numbers, "ndim", 1) == 0:
            return operator.index(numbers)
        return tuple(map(operator.index, numbers))
    except TypeError:
        return _Invalid(numbers)


class _Invalid:
    def __init__(self, given: object) -> None:
        self.given = given


def job_of(request: Request, shape: Shape, dtype: str) -> Job | None:
    """None if no axis is named, where SciPy returns the input."""
    try:
        return _checked_job(request, shape, dtype)
    except (ValueError, TypeError, IndexError) as error:
        fault = str(error)
    _let_scipy_raise(request, shape, dtype)
    raise NotImplementedError(f"{request.function}: {fault}")


def _let_scipy_raise(request: Request, shape: Shape, dtype: str) -> None:
    """Its errors differ between versions, so the installed one is asked, on an array of no size."""
    stand_in = np.broadcast_to(np.zeros((), "complex64" if is_complex(dtype) else "float32"), shape)
    lengths, axes = (getattr(each, "given", each) for each in (request.lengths, request.axes))
    common = (lengths, axes, request.norm, False, request.workers)
    function = getattr(scipy.fft, request.function)
    with scipy.fft.set_backend("scipy", only=True):
        if request.family.endswith("fft"):
            function(stand_in, *common, plan=request.plan)
        else:
            function(stand_in, request.type, *common, orthogonalize=request.orthogonalize)


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise ValueError(f"fftrig does not take {what}")


def _lengths_by_axis(request: Request, shape: Shape) -> dict[int, int]:
    """In the order in which the axes were named."""
    lengths, axes = request.lengths, request.axes
    if request.function == request.family:
        _require(isinstance(axes, int) and isinstance(lengths, int | None), "this n or axis")
        _require(lengths != -1, "a length of -1")
    lengths, axes = ((each,) if isinstance(each, int) else each for each in (lengths, axes))
    if axes is None:
        axes = range(len(shape)) if lengths is None else range(-len(lengths), 0)
    axes = [range(len(shape))[axis] for axis in axes]
    _require(len(set(axes)) == len(axes), "an axis twice")
    named = {
        axis: shape[axis] if length == -1 else length
        for axis, length in zip(axes, [-1] * len(axes) if lengths is None else lengths, strict=True)
    }
    if lengths is None and axes and request.family in ("irfft", "hfft"):
        named[axes[-1]] = 2 * (named[axes[-1]] - 1)
    _require(all(length > 0 for length in named.values()), "a length below 1")
    return named


def _kind(request: Request) -> str:
    if request.family.endswith("fft"):
        return "fourier"
    number = operator.index(request.type)
    _require(1 <= number <= 4, "this type")
    is_swapped = request.family.startswith("i") and number in (2, 3)
    return f"{request.family[-3:]}{5 - number if is_swapped else number}"


def _checked_job(request: Request, shape: Shape, dtype: str) -> Job | None:
    family, workers = request.family, request.workers
    _require(request.plan is None, "a plan here; use fftrig.Plan")
    _require(request.norm in (None, "backward", "ortho", "forward"), "this norm")
    if workers is not None:
        _require(
            operator.index(workers) != 0 and workers >= -(os.cpu_count() or 1), "these workers"
        )
    lengths = _lengths_by_axis(request, shape)
    kind = _kind(request)
    is_real_series = kind != "fourier" and not is_complex(dtype)
    takes_reals = family in ("rfft", "ihfft") or is_real_series
    gives_reals = family in ("irfft", "hfft") or is_real_series
    _require(not (takes_reals and is_complex(dtype)), "complex data here")
    if not lengths:
        _require(takes_reals == gives_reals, "a real transform of no axis")
        return None
    # For complex data, SciPy goes by `norm` alone.
    is_told = request.orthogonalize is not None and not is_complex(dtype)
    orthogonalize = request.orthogonalize if is_told else request.norm == "ortho"
    job = Job(
        shape=tuple(lengths.get(axis, extent) for axis, extent in enumerate(shape)),
        axes=tuple(lengths),
        takes_reals=takes_reals,
        gives_reals=gives_reals,
        is_backward=family in ("ifft", "irfft", "hfft"),
        kind=kind,
        is_orthogonal=kind != "fourier" and bool(orthogonalize),
    )
    _require(job.period > 0, "a DCT of type I on one point")
    is_divided = (request.norm == "forward") != family.startswith("i")
    power = 0.5 if request.norm == "ortho" else 1 if is_divided else 0
    return job._replace(scale=job.period**-power)
