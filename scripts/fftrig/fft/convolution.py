"""`scipy.signal.fftconvolve`, as a transform of the second array and one plan for the rest."""

import math
from typing import Any, Literal

from scipy.fft import next_fast_len

from fftrig.fft.arguments import hashable
from fftrig.fft.dispatch import run_job
from fftrig.fft.job import Array, Job, Shape, computed_dtype, is_complex
from fftrig.fft.libraries import Library, library_of


def fftconvolve(
    in1: Array, in2: Array, mode: Literal["full", "same", "valid"] = "full", axes: Any = None
) -> Any:
    """The linear convolution of two arrays. Along the other axes they broadcast."""
    library = _common_library(in1, in2)
    (in1, _), (in2, _) = library.identify(in1), library.identify(in2)
    if in1.ndim != in2.ndim:
        raise ValueError(f"in1 and in2 need the same dimensionality, not {in1.ndim} and {in2.ndim}")
    if in1.ndim == 0:
        return in1 * in2
    if 0 in (*in1.shape, *in2.shape):
        return library.zeros((0,), "float64", in1)
    if mode not in ("full", "same", "valid"):
        raise ValueError(f"mode is 'full', 'same' or 'valid', not {mode!r}")

    first, second = tuple(in1.shape), tuple(in2.shape)
    axes = _convolved_axes(axes, first, second)
    if mode == "valid" and len({first[a] > second[a] for a in axes if first[a] != second[a]}) > 1:
        raise ValueError("for mode 'valid', one array must be at least as large along every axis")
    pairs = list(enumerate(zip(first, second, strict=True)))
    full = tuple(m + n - 1 if axis in axes else max(m, n) for axis, (m, n) in pairs)
    result = _full_convolution(library, in1, in2, axes, full) if axes else in1 * in2
    if mode == "full":
        return result
    valid = tuple(abs(m - n) + 1 if axis in axes else max(m, n) for axis, (m, n) in pairs)
    wanted = zip(full, first if mode == "same" else valid, strict=True)
    return result[tuple(slice((whole - n) // 2, (whole - n) // 2 + n) for whole, n in wanted)]


def _common_library(in1: Array, in2: Array) -> Library:
    library = library_of(in1)
    if library is not library_of(in2):
        raise TypeError(f"in1 is a {type(in1).__name__}, but in2 is a {type(in2).__name__}")
    places = [library.device(library.identify(each)[0]) for each in (in1, in2)]
    if places[0] != places[1]:
        raise ValueError(f"in1 is on {places[0]}, but in2 is on {places[1]}")
    return library


def _convolved_axes(given: Any, first: Shape, second: Shape) -> Shape:
    """Along an axis where one array has one element, convolving is broadcasting."""
    rank = len(first)
    named = tuple(range(rank)) if given is None else hashable(given)
    named = (named,) if isinstance(named, int) else named
    if not isinstance(named, tuple) or not named or not all(-rank <= a < rank for a in named):
        raise ValueError(f"axes must name some of the {rank} axes, which {given!r} does not")
    if len({axis % rank for axis in named}) < len(named):
        raise ValueError(f"axes names one twice: {given!r}")
    long = [axis for axis in range(rank) if first[axis] > 1 and second[axis] > 1]
    axes = tuple(axis for axis in long if axis in named or axis - rank in named)
    if any(first[axis] != second[axis] for axis in long if axis not in axes):
        raise ValueError(f"incompatible shapes along the other axes: {first} and {second}")
    return axes


def _full_convolution(library: Library, in1: Array, in2: Array, axes: Shape, full: Shape) -> Array:
    dtypes = [library.dtype(each) for each in (in1, in2)]
    real = not any(map(is_complex, dtypes))
    dtype = max(
        (computed_dtype(each, real=real) for each in dtypes),
        key=lambda d: d in ("float64", "complex128"),
    )
    in1, in2 = (x if library.dtype(x) == dtype else library.convert(x, dtype) for x in (in1, in2))

    def padded(shape: Shape) -> Shape:
        return tuple(next_fast_len(full[i], real) if i in axes else n for i, n in enumerate(shape))

    spectrum = run_job(Job(padded(in2.shape), axes, real, False), in2)
    if library.needs_gradient(in1) or library.needs_gradient(in2):
        product = run_job(Job(padded(in1.shape), axes, real, False), in1) * spectrum
        scale = 1 / math.prod(padded(full)[axis] for axis in axes)
        whole = run_job(Job(padded(full), axes, False, real, True, scale), product)
        return whole[tuple(map(slice, full))]
    channels = tuple(axis for axis, n in enumerate(in2.shape) if axis not in axes and n > 1)
    batches = tuple(in1.shape[axis] if axis in axes else n for axis, n in enumerate(full))
    job = Job(padded(full), axes, real, real, kept=full, channel_axes=channels)
    return run_job(job, library.broadcast(in1, batches), spectrum)
