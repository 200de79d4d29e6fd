"""The fast Hankel transform: a reversed circular convolution between two weightings."""

from typing import Any

import numpy as np
import scipy.fft

from fftrig.fft.job import Array
from fftrig.fft.libraries import library_of
from fftrig.fft.transforms import irfft, rfft


def fht(a: Array, dln: float, mu: float, offset: float = 0.0, bias: float = 0.0) -> Any:
    """The fast Hankel transform along the last axis."""
    return _hankel(a, dln, mu, offset, bias, is_inverse=False)


def ifht(A: Array, dln: float, mu: float, offset: float = 0.0, bias: float = 0.0) -> Any:  # noqa: N803
    """The inverse of `fht`."""
    return _hankel(A, dln, mu, offset, bias, is_inverse=True)


def _hankel(
    x: Array, dln: float, mu: float, offset: float, bias: float, *, is_inverse: bool
) -> Array:
    library = library_of(x)
    x, _ = library.identify(x)
    n = x.shape[-1]
    logarithms = (np.arange(n) - (n - 1) / 2) * dln
    before, after = np.exp(-bias * logarithms), np.exp(-bias * (logarithms + offset))
    if is_inverse:
        before, after = 1 / after, 1 / before
    # SciPy's response to an impulse is the filter, with its care for singular orders.
    with scipy.fft.set_backend("scipy", only=True):
        theirs = scipy.fft.ifht if is_inverse else scipy.fft.fht
        response = theirs(np.eye(1, n)[0] / before, dln, mu, offset, bias) / after
    spectrum = rfft(x * library.from_host(before, x) if bias else x)
    gains = np.fft.rfft(response[::-1]).astype(library.dtype(spectrum))
    result = irfft(spectrum * library.from_host(gains, x), n)
    result = result[..., library.from_host(np.arange(n - 1, -1, -1), x)]
    return result * library.from_host(after, x) if bias else result
