"""Derivatives for PyTorch. A job is linear, so it is its own derivative, and gradients flow back
through its adjoint. That is made of jobs too, which gives the higher derivatives."""

from collections.abc import Callable
from typing import Any

import torch

from fftrig.fft.job import Array, Job, Shape

Runner = Callable[[Job, Array], Array]

_TRANSPOSED = {"dct2": "dct3", "dct3": "dct2", "dst2": "dst3", "dst3": "dst2"}
# An unorthogonalised series weighs these ends of its input half as much as the rest.
_LIGHT_ENDS = {"dct1": (0, -1), "dct3": (0,), "dst3": (-1,)}


def differentiably(run: Runner, job: Job, x: Array) -> Array:
    return _Transform.apply(x, run, job)


class _Transform(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, x: Array, run: Runner, job: Job) -> Array:
        context.run, context.job, context.shape = run, job, tuple(x.shape)
        return run(job, x.detach())

    @staticmethod
    def jvp(context: Any, tangent: Array, *_: None) -> Array:
        return context.run(context.job, tangent)

    @staticmethod
    def backward(context: Any, gradient: Array) -> tuple[Array, None, None]:
        return _resized(_adjoint(context.run, context.job, gradient), context.shape), None, None


def _adjoint(run: Runner, job: Job, gradient: Array) -> Array:
    if job.kind != "fourier":
        transposed = job._replace(kind=_TRANSPOSED.get(job.kind, job.kind))
        if job.is_orthogonal:
            return run(transposed, gradient)
        before = _weighed(gradient, job.axes, _LIGHT_ENDS.get(transposed.kind, ()), 2)
        return _weighed(run(transposed, before), job.axes, _LIGHT_ENDS.get(job.kind, ()), 0.5)
    reverse = job._replace(
        is_backward=not job.is_backward, takes_reals=job.gives_reals, gives_reals=False
    )
    if job.gives_reals:  # Each bin also stands for its conjugate, unless it is its own.
        ends = (0, -1) if job.shape[job.axes[-1]] % 2 == 0 else (0,)
        return _weighed(
            run(reverse._replace(scale=2 * job.scale), gradient), job.axes[-1:], ends, 0.5
        )
    return run(reverse, gradient).real if job.takes_reals else run(reverse, gradient)


def _weighed(x: Array, axes: Shape, ends: Shape, weight: float) -> Array:
    for axis in axes if ends else ():
        weights = torch.ones(x.shape[axis], device=x.device)
        weights[list(ends)] = weight
        x = x * weights.reshape(-1, *[1] * (x.ndim - 1 - axis))
    return x


def _resized(x: Array, shape: Shape) -> Array:
    """Negative padding cuts."""
    changes = [n for now, wanted in zip(x.shape, shape, strict=True) for n in (wanted - now, 0)]
    return torch.nn.functional.pad(x, changes[::-1]) if any(changes) else x
