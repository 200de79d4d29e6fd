"""A back end for `scipy.fft.set_backend`. SciPy itself runs whatever this declines."""

import functools
import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import scipy.fft

from fftrig.fft import transforms

__ua_domain__ = "numpy.scipy.fft"


def __ua_function__(  # noqa: N807
    method: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> Any:
    if method.__name__ not in transforms.NAMES:  # SciPy's Hankel transforms come back for `rfft`.
        return NotImplemented
    function = getattr(transforms, method.__name__)
    if (
        "dst" in method.__name__
        and _scipy_has_its_old_dst()
        and _is_affected(function, args, kwargs)
    ):
        return NotImplemented
    try:
        return function(*args, **kwargs)
    except NotImplementedError:
        return NotImplemented
    except (RuntimeError, MemoryError) as error:
        warnings.warn(f"fftrig leaves this transform to SciPy: {error}", RuntimeWarning, 2)
        return NotImplemented


@functools.cache
def _scipy_has_its_old_dst() -> bool:
    """Older versions weigh the wrong end of an orthogonal DST. A back end changes no result."""
    with scipy.fft.set_backend("scipy", only=True):
        return bool(abs(scipy.fft.dst([1.0, 0.0], norm="ortho")[1] - 0.5**0.5) > 0.01)


def _is_affected(
    function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> bool:
    given = inspect.signature(function).bind(*args, **kwargs).arguments
    may_be_orthogonal = bool(given.get("orthogonalize")) or given.get("norm") == "ortho"
    return may_be_orthogonal and given.get("type", 2) in (2, 3)
