"""Arrays of each library, and random calls."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pytest

SERIES = [f"{i}{kind}{n}" for i in ("", "i") for kind in ("dct", "dst") for n in ("", "n")]
FOURIER = [f"{i}{kind}fft{n}" for i in ("", "i") for kind in ("", "r", "h") for n in ("", "2", "n")]


class Library(NamedTuple):
    name: str
    make: Callable
    to_numpy: Callable = np.asarray


def library(name):
    package, _, place = name.partition("-")
    module = pytest.importorskip(package)
    if package == "numpy":
        return Library(name, np.asarray)
    if package == "cupy":
        if not module.cuda.is_available():
            pytest.skip("CuPy has no GPU")
        return Library(name, module.asarray, module.asnumpy)
    if package == "torch":
        if place and not module.cuda.is_available():
            pytest.skip("PyTorch has no GPU")
        return Library(
            name,
            lambda x: module.from_numpy(np.array(x)).to(place or "cpu"),
            lambda x: x.detach().cpu().numpy(),
        )
    module.config.update("jax_enable_x64", True)
    if place and module.default_backend() != "gpu":
        pytest.skip("JAX has no GPU")
    return Library(
        name, lambda x: module.device_put(np.array(x), module.devices(place or "cpu")[0])
    )


def noise(rng, shape, dtype):
    values = 20 * rng.random(shape) + (20j * rng.random(shape) if "complex" in dtype else 0)
    return (values if dtype[0] in "ub" else values - 10).astype(dtype)


def random_call(rng, function):
    """The input's shape and type, and the arguments."""
    rank = rng.integers(2 if function.endswith("2") else 1, 5)
    shape = tuple(int(n) for n in rng.integers(2, 40 // rank, rank))
    dtypes = ["float32", "float64", "float64", "float16", "int16", "int64", "uint8", "bool"]
    if not function.startswith(("rfft", "ihfft")):
        dtypes += ["complex64", "complex128"] * 4
    count = {"2": 2, "n": rng.integers(1, rank + 1)}.get(function[-1], 1)
    axes = [int(axis - rank * rng.integers(2)) for axis in rng.permutation(rank)[:count]]
    lengths = [int(n) for n in rng.integers(2, 20, count)]
    drawn = (
        {"s": lengths, "axes": axes} if function[-1] in "2n" else {"n": lengths[0], "axis": axes[0]}
    )
    drawn["norm"] = str(rng.choice(["backward", "ortho", "forward"]))
    if function in SERIES:
        drawn |= {"type": int(rng.integers(1, 5)), "orthogonalize": bool(rng.integers(2))}
    arguments = {name: value for name, value in drawn.items() if rng.random() < 0.7}
    return shape, str(rng.choice(dtypes)), arguments


def assert_same(found, wanted):
    assert (found.shape, found.dtype) == (wanted.shape, wanted.dtype)
    error = np.linalg.norm((found - wanted).ravel())
    assert error <= 20 * np.finfo(wanted.dtype).eps * np.linalg.norm(wanted.ravel())
