"""What a Python adapter is given. docs/adapters.md says what it must define."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Execution = Callable[[], Any]
"""Runs the transform once. It returns the result, or None if it wrote that to the output."""


@dataclass(frozen=True)
class Problem:
    """A transform without scaling, and the arrays that it will always run on."""

    descriptor: str
    function: str  # NumPy's name for it: fftn, ifftn, rfftn or irfftn.
    lengths: tuple[int, ...]  # NumPy's `s`.
    axes: tuple[int, ...]  # A real transform halves the last.
    input: Any  # A NumPy array on the host. On CUDA, what the adapter's `device_array` made.
    output: Any
    in_place: bool
    threads: int

    @property
    def forward(self) -> bool:
        return not self.function.startswith("i")

    @property
    def norm(self) -> str:
        """The `norm` with which NumPy does not scale."""
        return "backward" if self.forward else "forward"


@dataclass(frozen=True)
class CudaMemory:
    """A view of device memory, and where work on it must run."""

    interface: dict[str, Any]
    device: int
    stream: int

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return self.interface
