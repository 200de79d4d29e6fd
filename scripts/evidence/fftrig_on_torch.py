"""An adapter: fftrig.fft on PyTorch's tensors, to race torch.fft."""

from functools import partial

import torch

import fftrig
from fftrig_adapter import Execution, Problem
from torch_adapter import device_array as device_array

VERSION = fftrig.__version__


def plan(p: Problem) -> Execution:
    transform = getattr(fftrig.fft, p.function)
    return partial(transform, torch.as_tensor(p.input), p.lengths, p.axes, p.norm)
