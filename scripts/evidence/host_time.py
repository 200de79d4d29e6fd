"""The host's time for a small, cached call of fftrig.fft and of torch.fft, on a CUDA tensor."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import torch

import fftrig

CALLS = 500  # Fewer than a stream queues, so that no call waits for the device.
CASES = (
    ("fft", (8, 64), torch.complex64),
    ("rfft", (8, 400), torch.float32),
    ("irfft", (8, 257), torch.complex64),
    ("fft2", (32, 32), torch.complex64),
)


def microseconds(function: Callable[[Any], Any], x: Any) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(CALLS):
        function(x)
    return (time.perf_counter() - start) / CALLS * 1e6


def main() -> None:
    print(torch.cuda.get_device_name())
    for name, shape, dtype in CASES:
        x = torch.randn(shape, dtype=dtype, device="cuda")
        both = [getattr(module, name) for module in (fftrig.fft, torch.fft)]
        rounds = [[microseconds(function, x) for function in both] for _ in range(21)]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        print(f"{name:6} {shape!s:10} fftrig {ours:5.1f} us   torch {theirs:5.1f} us")


if __name__ == "__main__":
    main()
