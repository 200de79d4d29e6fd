"""What fftrig needs of an array library. Each has a module, which loads with its first array."""

import importlib
import sys
from collections.abc import Collection, Hashable
from typing import Any, Protocol, cast

from numpy.typing import NDArray

from fftrig.fft.cache import Step
from fftrig.fft.job import Array, Job, Shape


class Library(Hashable, Protocol):
    def identify(self, x: Array) -> tuple[Array, Hashable]:
        """The array as the other functions take it, and a key to the steps that serve it."""

    def dtype(self, x: Array) -> str: ...

    def device(self, x: Array) -> Hashable: ...

    def readable_dtypes(self, x: Array) -> Collection[str]: ...

    def needs_gradient(self, x: Array) -> bool: ...

    def is_writable_and_packed(self, x: Array) -> bool: ...

    def convert(self, x: Array, dtype: str) -> Array: ...

    def zeros(self, shape: Shape, dtype: str, like: Array) -> Array: ...

    def from_host(self, values: NDArray[Any], like: Array) -> Array: ...

    def broadcast(self, x: Array, shape: Shape) -> Array: ...

    def prepare(self, job: Job, x: Array) -> Step:
        """Its `run` takes an array like `x`, and perhaps a filter's spectrum and the output."""


_CLASSES = {"torch": "Tensor", "cupy": "ndarray", "jax": "Array"}
_by_type: dict[type, Library] = {}


def library_of(x: Array) -> Library:
    library = _by_type.get(type(x))
    if library is None:
        loaded = (name for name in _CLASSES if name in sys.modules)
        name = next(
            (n for n in loaded if isinstance(x, getattr(sys.modules[n], _CLASSES[n]))), "numpy"
        )
        module = importlib.import_module(f"fftrig.fft.on_{name}")
        library = _by_type[type(x)] = cast(Library, module)
    return library
