"""The plans that the functions of `fftrig.fft` have made."""

import itertools
import os
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

_BYTES_OF_CODE = 256 << 10  # An allowance, as no driver tells what a plan's kernels take.


@dataclass(slots=True)
class Step:
    """Something ready to run on arrays of one layout."""

    run: Callable[..., Any]
    plan: Any = None  # The native one, if `run` is no more than its execution.
    last_use: int = 0

    @property
    def bytes(self) -> int:
        return _BYTES_OF_CODE + (self.plan.table_bytes if self.plan else 0)


class PlanCache:
    """Keeps the plans used last, up to `max_bytes` of device memory. Threads may share it."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._bytes = 0
        self._steps: dict[Hashable, Step] = {}
        self._clock = itertools.count()
        self._lock = threading.Lock()
        os.register_at_fork(
            before=self._lock.acquire,
            after_in_parent=self._lock.release,
            after_in_child=self._lock.release,
        )

    def __len__(self) -> int:
        return len(self._steps)

    @property
    def bytes(self) -> int:
        return self._bytes

    @property
    def max_bytes(self) -> int:
        return self._max_bytes

    @max_bytes.setter
    def max_bytes(self, limit: int) -> None:
        if not limit >= 0:
            raise ValueError(f"max_bytes cannot be {limit}")
        self._max_bytes = limit
        self._shrink_to(limit)

    def clear(self) -> None:
        self._shrink_to(0)

    def find(self, key: Hashable) -> Step | None:
        """It takes no lock, as one look-up in a dictionary is atomic."""
        step = self._steps.get(key)
        if step:
            step.last_use = next(self._clock)
        return step

    def keep(self, key: Hashable, step: Step) -> Step:
        with self._lock:
            if key not in self._steps and step.bytes <= self._max_bytes:
                step.last_use = next(self._clock)
                self._steps[key] = step
                self._bytes += step.bytes
        self._shrink_to(self._max_bytes)
        return step

    def _shrink_to(self, limit: int) -> None:
        with self._lock:
            while self._bytes > limit:
                oldest, _ = min(self._steps.items(), key=lambda each: each[1].last_use)
                self._bytes -= self._steps.pop(oldest).bytes


plan_cache = PlanCache(256 << 20)
