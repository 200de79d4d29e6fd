"""The signatures of `scipy.fft`'s Fourier, cosine and sine transforms."""

# ruff: noqa: A002

from collections.abc import Iterable
from typing import Any, Literal, SupportsIndex

from fftrig.fft.dispatch import transform
from fftrig.fft.job import Array

NAMES = (
    *(
        f"{i}{kind}fft{axes}"
        for i in ("", "i")
        for kind in ("", "r", "h")
        for axes in ("", "2", "n")
    ),
    *(f"{i}{kind}{axes}" for i in ("", "i") for kind in ("dct", "dst") for axes in ("", "n")),
)

Norm = Literal["backward", "ortho", "forward"] | None
Length = SupportsIndex | None
Numbers = Iterable[SupportsIndex] | SupportsIndex | None


def fft(
    x: Array,
    n: Length = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The Fourier transform, along one axis."""
    return transform(x, "fft", n, axis, norm, workers, plan)


def fft2(
    x: Array,
    s: Numbers = None,
    axes: Numbers = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The Fourier transform, over two axes."""
    return transform(x, "fft2", s, axes, norm, workers, plan)


def fftn(
    x: Array,
    s: Numbers = None,
    axes: Numbers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The Fourier transform, over any axes."""
    return transform(x, "fftn", s, axes, norm, workers, plan)


def ifft(
    x: Array,
    n: Length = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The inverse Fourier transform, along one axis."""
    return transform(x, "ifft", n, axis, norm, workers, plan)


def ifft2(
    x: Array,
    s: Numbers = None,
    axes: Numbers = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The inverse Fourier transform, over two axes."""
    return transform(x, "ifft2", s, axes, norm, workers, plan)


def ifftn(
    x: Array,
    s: Numbers = None,
    axes: Numbers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The inverse Fourier transform, over any axes."""
    return transform(x, "ifftn", s, axes, norm, workers, plan)


def rfft(
    x: Array,
    n: Length = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The Fourier transform of reals, along one axis."""
    return transform(x, "rfft", n, axis, norm, workers, plan)


def rfft2(
    x: Array,
    s: Numbers = None,
    axes: Numbers = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The Fourier transform of reals, over two axes."""
    return transform(x, "rfft2", s, axes, norm, workers, plan)


def rfftn(
    x: Array,
    s: Numbers = None,
    axes: Numbers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The Fourier transform of reals, over any axes."""
    return transform(x, "rfftn", s, axes, norm, workers, plan)


def irfft(
    x: Array,
    n: Length = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The inverse of `rfft`, along one axis."""
    return transform(x, "irfft", n, axis, norm, workers, plan)


def irfft2(
    x: Array,
    s: Numbers = None,
    axes: Numbers = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The inverse of `rfft2`, over two axes."""
    return transform(x, "irfft2", s, axes, norm, workers, plan)


def irfftn(
    x: Array,
    s: Numbers = None,
    axes: Numbers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The inverse of `rfftn`, over any axes."""
    return transform(x, "irfftn", s, axes, norm, workers, plan)


def hfft(
    x: Array,
    n: Length = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The Fourier transform of a Hermitian signal, along one axis."""
    return transform(x, "hfft", n, axis, norm, workers, plan)


def hfft2(
    x: Array,
    s: Numbers = None,
    axes: Numbers = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The Fourier transform of a Hermitian signal, over two axes."""
    return transform(x, "hfft2", s, axes, norm, workers, plan)


def hfftn(
    x: Array,
    s: Numbers = None,
    axes: Numbers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The Fourier transform of a Hermitian signal, over any axes."""
    return transform(x, "hfftn", s, axes, norm, workers, plan)


def ihfft(
    x: Array,
    n: Length = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The inverse of `hfft`, along one axis."""
    return transform(x, "ihfft", n, axis, norm, workers, plan)


def ihfft2(
    x: Array,
    s: Numbers = None,
    axes: Numbers = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The inverse of `hfft2`, over two axes."""
    return transform(x, "ihfft2", s, axes, norm, workers, plan)


def ihfftn(
    x: Array,
    s: Numbers = None,
    axes: Numbers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Any:
    """The inverse of `hfftn`, over any axes."""
    return transform(x, "ihfftn", s, axes, norm, workers, plan)


def dct(
    x: Array,
    type: int = 2,
    n: Length = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The cosine transform, along one axis."""
    return transform(x, "dct", n, axis, norm, workers, None, type, orthogonalize)


def dctn(
    x: Array,
    type: int = 2,
    s: Numbers = None,
    axes: Numbers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The cosine transform, over any axes."""
    return transform(x, "dctn", s, axes, norm, workers, None, type, orthogonalize)


def idct(
    x: Array,
    type: int = 2,
    n: Length = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The inverse cosine transform, along one axis."""
    return transform(x, "idct", n, axis, norm, workers, None, type, orthogonalize)


def idctn(
    x: Array,
    type: int = 2,
    s: Numbers = None,
    axes: Numbers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The inverse cosine transform, over any axes."""
    return transform(x, "idctn", s, axes, norm, workers, None, type, orthogonalize)


def dst(
    x: Array,
    type: int = 2,
    n: Length = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The sine transform, along one axis."""
    return transform(x, "dst", n, axis, norm, workers, None, type, orthogonalize)


def dstn(
    x: Array,
    type: int = 2,
    s: Numbers = None,
    axes: Numbers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The sine transform, over any axes."""
    return transform(x, "dstn", s, axes, norm, workers, None, type, orthogonalize)


def idst(
    x: Array,
    type: int = 2,
    n: Length = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The inverse sine transform, along one axis."""
    return transform(x, "idst", n, axis, norm, workers, None, type, orthogonalize)


def idstn(
    x: Array,
    type: int = 2,
    s: Numbers = None,
    axes: Numbers = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The inverse sine transform, over any axes."""
    return transform(x, "idstn", s, axes, norm, workers, None, type, orthogonalize)
