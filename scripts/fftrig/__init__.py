"""GPU FFTs, and the command that benchmarks them.

`fftrig.fft` has the transforms of `scipy.fft`, `fftrig.scipy_backend` puts them behind SciPy's own
functions, and `fftrig.Plan` is their reusable form. The other modules serve the command.
"""

import importlib
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from fftrig import fft as fft
    from fftrig import scipy_backend as scipy_backend
    from fftrig.fft.plan import Plan as Plan
else:

    def __getattr__(name: str) -> object:
        """The command starts without NumPy, so these load when they are first used."""
        if name in ("fft", "scipy_backend"):
            return importlib.import_module(f"fftrig.{name}")
        if name == "Plan":
            return importlib.import_module("fftrig.fft.plan").Plan
        raise AttributeError(f"module 'fftrig' has no attribute {name!r}")
