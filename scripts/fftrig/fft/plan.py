"""The reusable form of a transform."""

import inspect
from collections.abc import Callable
from typing import Any

from fftrig.fft import transforms
from fftrig.fft.arguments import Request, hashable
from fftrig.fft.cache import Step
from fftrig.fft.dispatch import step_for, transform
from fftrig.fft.job import Array
from fftrig.fft.libraries import library_of


class Plan:
    """One function of `fftrig.fft` with fixed arguments, for arrays of one shape, type and device.

        plan = fftrig.Plan("rfft2", x, norm="ortho")
        y = plan(x)
        plan(x, out=y)

    Making it transforms `like` once, so that all its kernels are compiled. Threads may share it.
    """

    def __init__(
        self, function: str | Callable[..., Any], like: Array, *args: Any, **kwargs: Any
    ) -> None:
        name = function if isinstance(function, str) else function.__name__
        if name not in transforms.NAMES:
            raise ValueError(f"{name!r} is not one of {', '.join(transforms.NAMES)}")
        call = inspect.signature(getattr(transforms, name)).bind(like, *args, **kwargs)
        call.apply_defaults()
        given = call.arguments
        lengths, axes = (
            given.get(one, given.get(many)) for one, many in (("n", "s"), ("axis", "axes"))
        )
        self._request = Request(
            name,
            *(None if each is None else hashable(each) for each in (lengths, axes)),
            *map(given.get, ("norm", "workers", "plan", "type", "orthogonalize")),
        )
        self._library = library_of(like)
        like, self._layout = self._library.identify(like)
        self._input = self._traits(like)
        self._step = step_for(self._request, self._library, like)
        self._output = self._traits(self._step.run(like))

    def __call__(self, x: Array, out: Array = None) -> Any:
        """`out` is a packed array that the result is written to. It may not overlap `x`."""
        library = self._library
        x, layout = library.identify(x) if library_of(x) is library else (x, None)
        step = self._step
        if layout != self._layout:
            self._require("x", x, self._input)
            step = Step(lambda x: transform(x, *self._request))  # Other strides, or a gradient.
        if out is None:
            return step.run(x)
        self._require("out", out, self._output)
        if out is x or not library.is_writable_and_packed(out):
            raise ValueError("out must be a writable, packed array apart from x")
        if step.plan:
            return step.run(x, None, out)
        out[...] = step.run(x)
        return out

    def describe(self) -> str:
        """The transform's descriptor and its passes."""
        plan = self._step.plan
        if not plan:
            return f"{self._request.function}, with conversions or gradients around its plan"
        return f"{plan.descriptor}\n{plan.passes}"

    def _traits(self, x: Array) -> dict[str, object]:
        library = self._library
        return {"shape": tuple(x.shape), "dtype": library.dtype(x), "device": library.device(x)}

    def _require(self, name: str, x: Array, wanted: dict[str, object]) -> None:
        if library_of(x) is not self._library or not hasattr(x, "shape"):
            raise TypeError(f"{name} is a {type(x).__name__}, unlike the plan's arrays")
        for trait, value in self._traits(x).items():
            if value != wanted[trait]:
                error = TypeError if trait == "dtype" else ValueError
                raise error(f"the {trait} of {name} is {value}, but the plan's is {wanted[trait]}")
