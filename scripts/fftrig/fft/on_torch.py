"""PyTorch's tensors. On CUDA they are transformed where they lie, on the current stream."""

from collections.abc import Collection, Hashable
from typing import Any

import torch
from numpy.typing import NDArray
from torch.autograd import forward_ad

from fftrig.fft import on_numpy
from fftrig.fft.cache import Step
from fftrig.fft.job import Array, Job, Shape
from fftrig.fft.planning import DTYPES, WIDE_DTYPES, plan_job


def identify(x: Array) -> tuple[Array, Hashable]:
    if x.layout is not torch.strided or not (x.is_cuda or x.device.type == "cpu"):
        raise TypeError(
            f"fftrig takes dense tensors on the CPU or CUDA, not {x.layout} on {x.device}"
        )
    if x.is_conj() or x.is_neg():
        x = x.resolve_conj().resolve_neg()
    may_need_gradient = x.requires_grad or forward_ad._current_level >= 0
    return x, (
        x.shape,
        x.stride(),
        x.dtype,
        x.get_device(),
        may_need_gradient and needs_gradient(x),
    )


def dtype(x: Array) -> str:
    return str(x.dtype).removeprefix("torch.")


def device(x: Array) -> Hashable:
    return str(x.device)


def readable_dtypes(x: Array) -> Collection[str]:
    return DTYPES if x.is_cuda and not needs_gradient(x) else WIDE_DTYPES


def needs_gradient(x: Array) -> bool:
    if x.requires_grad and torch.is_grad_enabled():
        return True
    return bool(forward_ad._current_level >= 0 and forward_ad.unpack_dual(x).tangent is not None)


def is_writable_and_packed(x: Array) -> bool:
    return bool(x.is_contiguous() and not (x.is_conj() or x.is_neg() or x.requires_grad))


def convert(x: Array, dtype: str) -> Array:
    return x.to(getattr(torch, dtype))


def zeros(shape: Shape, dtype: str, like: Array) -> Array:
    return like.new_zeros(shape, dtype=getattr(torch, dtype))


def from_host(values: NDArray[Any], like: Array) -> Array:
    return torch.from_numpy(values).to(like.device)


def broadcast(x: Array, shape: Shape) -> Array:
    return x.expand(shape)


def prepare(job: Job, x: Array) -> Step:
    return _on_cuda(job, x) if x.is_cuda else _on_host(job, x)


def _on_host(job: Job, x: Array) -> Step:
    step = on_numpy.prepare(job, x.detach().numpy())

    def run(x: Array, spectrum: Array = None, out: Array = None) -> Array:
        arrays = (None if each is None else each.detach().numpy() for each in (x, spectrum, out))
        result = step.run(*arrays)
        return torch.from_numpy(result) if out is None else out

    return Step(run, step.plan)


def _on_cuda(job: Job, x: Array) -> Step:
    plan, scale, output_dtype = plan_job(job, str(x.device), tuple(x.shape), dtype(x), x.stride())
    place, number, scratch_bytes = x.device, x.device.index, plan.workspace_bytes
    # These are the quickest ways to a new tensor and to the stream, which counts in a small call.
    pattern = torch.empty((), dtype=getattr(torch, output_dtype), device=place).expand(
        job.output_shape
    )
    current_stream, execute = torch._C._cuda_getCurrentRawStream, plan.execute

    def run(x: Array, spectrum: Array = None, out: Array = None) -> Array:
        out = torch.empty_like(pattern) if out is None else out
        scratch = (
            torch.empty(scratch_bytes, dtype=torch.uint8, device=place) if scratch_bytes else None
        )
        execute(
            current_stream(number),
            x.data_ptr(),
            out.data_ptr(),
            scale,
            0 if scratch is None else scratch.data_ptr(),
            0 if spectrum is None else spectrum.data_ptr(),
        )
        return out

    return Step(run, plan)
