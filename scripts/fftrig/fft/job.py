"""What one plan computes, apart from where its arrays lie."""

import math
from typing import Any, NamedTuple

Array = Any  # Of NumPy, CuPy, PyTorch or JAX, or whatever NumPy can make an array of.
Shape = tuple[int, ...]

KINDS = ("fourier", "dct1", "dct2", "dct3", "dct4", "dst1", "dst2", "dst3", "dst4")


class Job(NamedTuple):
    shape: Shape  # Of the transform: the input's, once it is padded or cut. Real data has it whole.
    axes: Shape  # Real data halves the last.
    takes_reals: bool
    gives_reals: bool
    is_backward: bool = False
    scale: float = 1.0
    kind: str = "fourier"
    is_orthogonal: bool = False
    # For a convolution: the part of the result that is wanted, and the axes with several filters.
    kept: Shape | None = None
    channel_axes: Shape = ()

    @property
    def spectrum_shape(self) -> Shape:
        if self.kind != "fourier" or not (self.takes_reals or self.gives_reals):
            return self.shape
        return tuple(n // 2 + 1 if i == self.axes[-1] else n for i, n in enumerate(self.shape))

    @property
    def whole_input_shape(self) -> Shape:
        return self.shape if self.takes_reals else self.spectrum_shape

    @property
    def output_shape(self) -> Shape:
        return self.kept or (self.shape if self.gives_reals else self.spectrum_shape)

    @property
    def period(self) -> int:
        """The factor of an unscaled round trip."""
        if self.kind == "fourier":
            return math.prod(self.shape[axis] for axis in self.axes)
        ends = {"dct1": -1, "dst1": 1}.get(self.kind, 0)
        return math.prod(2 * (self.shape[axis] + ends) for axis in self.axes)


def is_complex(dtype: str) -> bool:
    return dtype.startswith("complex")


def computed_dtype(dtype: str, *, real: bool) -> str:
    """In the precision that SciPy takes for an input of this type."""
    if dtype in ("float96", "float128", "complex192", "complex256"):
        raise NotImplementedError(f"no GPU computes in {dtype}; convert it to double precision")
    if dtype in ("float16", "bfloat16", "float32", "complex32", "complex64"):
        return "float32" if real else "complex64"
    return "float64" if real else "complex128"
