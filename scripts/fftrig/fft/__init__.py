"""The transforms of `scipy.fft`, with its arguments, result types and errors, on a GPU.

Arrays of NumPy, CuPy, PyTorch and JAX come back as their own kind. `overwrite_x` and `workers` have
no effect. docs/python.md has the rest.
"""

from scipy.fft import fftfreq, fftshift, fhtoffset, ifftshift, next_fast_len, rfftfreq

from fftrig.fft.cache import plan_cache
from fftrig.fft.convolution import fftconvolve
from fftrig.fft.hankel import fht, ifht
from fftrig.fft.transforms import (
    dct,
    dctn,
    dst,
    dstn,
    fft,
    fft2,
    fftn,
    hfft,
    hfft2,
    hfftn,
    idct,
    idctn,
    idst,
    idstn,
    ifft,
    ifft2,
    ifftn,
    ihfft,
    ihfft2,
    ihfftn,
    irfft,
    irfft2,
    irfftn,
    rfft,
    rfft2,
    rfftn,
)

__all__ = [
    "dct",
    "dctn",
    "dst",
    "dstn",
    "fft",
    "fft2",
    "fftconvolve",
    "fftfreq",
    "fftn",
    "fftshift",
    "fht",
    "fhtoffset",
    "hfft",
    "hfft2",
    "hfftn",
    "idct",
    "idctn",
    "idst",
    "idstn",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ifht",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "next_fast_len",
    "plan_cache",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]
