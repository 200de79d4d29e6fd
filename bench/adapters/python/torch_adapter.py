"""torch.fft: on a CUDA device's memory and stream, and beside any other device on the host."""

from functools import partial
from typing import Any

import torch

from fftrig_adapter import CudaMemory, Execution, Problem

VERSION = torch.__version__


def device_array(memory: CudaMemory) -> Any:
    torch.cuda.set_stream(torch.cuda.ExternalStream(memory.stream, memory.device))
    return torch.as_tensor(memory, device=f"cuda:{memory.device}")


def plan(p: Problem) -> Execution:
    torch.set_num_threads(p.threads)
    transform = getattr(torch.fft, p.function)
    return partial(transform, torch.as_tensor(p.input), p.lengths, p.axes, p.norm)
