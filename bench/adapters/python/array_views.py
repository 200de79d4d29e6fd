"""Turns a problem of the C interface into arrays and NumPy's arguments."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np

import c_interface as c
from fftrig_adapter import CudaMemory, Problem


def problem_of(given: c.Problem, device_array: Callable[[CudaMemory], Any] | None) -> Problem:
    """The arrays are on the host unless there is a `device_array` to make them."""
    dimensions = given.batch[: given.batch_rank] + given.axes[: given.rank]
    # In the order of memory, as a user would hold them.
    order = sorted(range(len(dimensions)), key=lambda i: -dimensions[i].input_stride)
    axes = tuple(order.index(i) for i in range(given.batch_rank, len(dimensions)))

    def view(side: str, is_real: bool) -> Any:
        size = (8 if given.is_double else 4) * (1 if is_real else 2)
        dtype = np.dtype(f"{'f' if is_real else 'c'}{size}")
        shape = [dimensions[i].length for i in order]
        if given.type != c.C2C and not is_real:
            shape[axes[-1]] = shape[axes[-1]] // 2 + 1
        strides = tuple(getattr(dimensions[i], f"{side}_stride") * size for i in order)
        address = getattr(given, side)
        if device_array is None:
            memory = (ctypes.c_char * getattr(given, f"{side}_bytes")).from_address(address)
            return np.ndarray(shape, dtype, memory, strides=strides)
        interface = {
            "version": 3,
            "shape": tuple(shape),
            "strides": strides,
            "typestr": dtype.str,
            "data": (address, False),
        }
        return device_array(CudaMemory(interface, given.device or 0, given.queue or 0))

    return Problem(
        descriptor=given.descriptor.decode(),
        function=("i" if given.sign > 0 else "") + ("fftn" if given.type == c.C2C else "rfftn"),
        lengths=tuple(axis.length for axis in dimensions[given.batch_rank :]),
        axes=axes,
        input=view("input", is_real=given.type == c.R2C),
        output=view("output", is_real=given.type == c.C2R),
        in_place=given.input == given.output,
        threads=given.threads,
    )
