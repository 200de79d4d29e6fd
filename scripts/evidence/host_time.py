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
    inputs = [torch.randn(shape, dtype=dtype, device="cuda") for _, shape, dtype in CASES]
    calls = [
        (getattr(module, name), x)
        for (name, _, _), x in zip(CASES, inputs, strict=True)
        for module in (fftrig.fft, torch.fft)
    ]
    # Each round times all calls, so that a drift of the host's speed meets them alike.
    rounds = [[microseconds(*call) for call in calls] for _ in range(41)]
    medians = list(map(statistics.median, zip(*rounds, strict=True)))
    for (name, shape, _), ours, theirs in zip(CASES, medians[::2], medians[1::2], strict=True):
        print(f"{name:6} {shape!s:10} fftrig {ours:5.1f} us   torch {theirs:5.1f} us")


if __name__ == "__main__":
    main()
