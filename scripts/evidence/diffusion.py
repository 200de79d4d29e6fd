"""Spectral diffusion that knows nothing of fftrig, for `fftrig accelerate` and `fftrig record`.

python3 diffusion.py torch|cupy|jax RESULT.npy
"""

import importlib
import sys
import time
from typing import Any

import numpy as np

STEPS = 300
SHAPE = (160, 160, 160)


def main(library: str, result: str) -> None:
    xp = importlib.import_module("jax.numpy" if library == "jax" else library)
    place = {"device": "cuda"} if library == "torch" else {}
    field = xp.asarray(np.random.default_rng(1).random(SHAPE, np.float32), **place)
    decay = xp.asarray(np.exp(-0.01 * np.fft.rfftfreq(SHAPE[-1]) ** 2, dtype=np.float32), **place)

    def advanced(u: Any, steps: int) -> Any:
        for _ in range(steps):
            u = xp.fft.irfftn(xp.fft.rfftn(u) * decay, SHAPE)
        float(u[0, 0, 0])  # Waits for the device.
        return u

    advanced(field, 3)
    start = time.perf_counter()
    field = advanced(field, STEPS)
    print(f"{library}: {(time.perf_counter() - start) / STEPS * 1e6:.0f} us a step")
    np.save(result, np.from_dlpack(field, device="cpu"))


if __name__ == "__main__":
    main(*sys.argv[1:])
