from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

class Device:
    def __init__(self, name: str | None) -> None: ...
    @property
    def name(self) -> str: ...
    def finish(self, stream: int) -> None: ...

class Plan:
    def __init__(
        self,
        device: Device,
        shape: Sequence[int],
        axes: Sequence[int],
        input: int,  # noqa: A002
        output: int,
        direction: int,
        normalization: int,
        kinds: Sequence[int],
        input_strides: Sequence[int],
        input_shape: Sequence[int],
        output_shape: Sequence[int],
        filtering: int,
        channel_axes: Sequence[int],
    ) -> None: ...
    def execute(
        self, stream: int, source: int, result: int, scale: float, workspace: int, spectrum: int, /
    ) -> None: ...
    def execute_host(
        self,
        source: NDArray[Any],
        result: NDArray[Any],
        scale: float,
        spectrum: NDArray[Any] | None,
        /,
    ) -> None: ...
    @property
    def descriptor(self) -> str: ...
    @property
    def passes(self) -> str: ...
    @property
    def workspace_bytes(self) -> int: ...
    @property
    def table_bytes(self) -> int: ...

def unpack_dlpack(capsule: object) -> tuple[int, list[int]]:
    """The address and the strides, in elements."""
