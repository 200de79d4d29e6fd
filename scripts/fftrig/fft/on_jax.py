"""JAX's arrays. JAX shows no stream, so on a GPU a call waits for its result."""

from collections.abc import Collection, Hashable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

from fftrig import _native
from fftrig.fft import on_numpy, planning
from fftrig.fft.cache import Step
from fftrig.fft.job import Array, Job, Shape

_DEFAULT_STREAM = 1  # To DLPack and to the driver alike.

dtype = on_numpy.dtype
needs_gradient = on_numpy.needs_gradient


def identify(x: Array) -> tuple[Array, Hashable]:
    if isinstance(x, jax.core.Tracer):
        raise TypeError("fftrig cannot run inside jax.jit, jax.grad or jax.vmap")
    if len(x.devices()) > 1 or device(x).platform not in ("cpu", "gpu"):
        raise TypeError("fftrig takes JAX arrays that lie on one CPU or one GPU")
    strides = tuple(_unpacked(x)[1]) if _is_on_gpu(x) and x.size else ()
    return x, (x.shape, strides, x.dtype, device(x))


def device(x: Array) -> Any:
    return next(iter(x.devices()))


def readable_dtypes(x: Array) -> Collection[str]:
    return planning.WIDE_DTYPES


def is_writable_and_packed(x: Array) -> bool:
    return False


def convert(x: Array, dtype: str) -> Array:
    """Double precision becomes single unless JAX has it turned on."""
    return x.astype(jax.dtypes.canonicalize_dtype(dtype))


def zeros(shape: Shape, dtype: str, like: Array) -> Array:
    return jnp.zeros(shape, jax.dtypes.canonicalize_dtype(dtype), device=device(like))


def from_host(values: NDArray[Any], like: Array) -> Array:
    return jax.device_put(values, device(like))


def broadcast(x: Array, shape: Shape) -> Array:
    return jnp.broadcast_to(x, shape)


def _is_on_gpu(x: Array) -> bool:
    return bool(device(x).platform == "gpu")


def _unpacked(x: Array) -> tuple[int, list[int]]:
    """It also makes our stream wait for the array."""
    return _native.unpack_dlpack(x.__dlpack__(stream=_DEFAULT_STREAM))


def prepare(job: Job, x: Array) -> Step:
    return _on_gpu(job, x) if _is_on_gpu(x) else _on_host(job, x)


def _on_host(job: Job, x: Array) -> Step:
    step = on_numpy.prepare(job, np.asarray(x))

    def run(x: Array, spectrum: Array = None) -> Array:
        return from_host(
            step.run(np.asarray(x), None if spectrum is None else np.asarray(spectrum)), x
        )

    return Step(run, step.plan)


def _on_gpu(job: Job, x: Array) -> Step:
    name = f"cuda:{device(x).local_hardware_id}"
    plan, scale, output_dtype = planning.plan_job(job, name, x.shape, dtype(x), _unpacked(x)[1])

    def run(x: Array, spectrum: Array = None) -> Array:
        # Nobody has seen these new arrays yet, so they may be written.
        out = zeros(job.output_shape, output_dtype, x)
        scratch = zeros((plan.workspace_bytes,), "uint8", x) if plan.workspace_bytes else None
        source, result, *rest = (
            0 if a is None else _unpacked(a)[0] for a in (x, out, scratch, spectrum)
        )
        plan.execute(_DEFAULT_STREAM, source, result, scale, *rest)
        planning.device(name).finish(_DEFAULT_STREAM)
        return out

    return Step(run, plan)
