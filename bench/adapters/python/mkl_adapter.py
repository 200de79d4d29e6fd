"""oneMKL's own DFTI interface, from Intel's packages `mkl` and `mkl-service`.

Its NumPy-like fronts would plan again and copy, which a C or Fortran program does not.
"""

import ctypes
import weakref
from ctypes import byref, c_char_p, c_long, c_void_p
from typing import Any

import mkl  # It finds the library, and makes its functions global.

from fftrig_adapter import Execution, Problem

VERSION = "{MajorVersion}.{UpdateVersion}".format(**mkl.get_version())

LIBRARY = ctypes.CDLL(None)
LIBRARY.DftiErrorMessage.restype = c_char_p

# From mkl_dfti.h.
NUMBER_OF_TRANSFORMS, CONJUGATE_EVEN_STORAGE, PLACEMENT = 7, 10, 11
INPUT_STRIDES, OUTPUT_STRIDES, INPUT_DISTANCE, OUTPUT_DISTANCE = 12, 13, 14, 15
COMPLEX, REAL, SINGLE, DOUBLE, COMPLEX_COMPLEX, INPLACE, NOT_INPLACE = 32, 33, 35, 36, 39, 43, 44
INCONSISTENT_CONFIGURATION, UNIMPLEMENTED = 3, 6


def check(status: int) -> None:
    if status != 0:
        is_refusal = status in (INCONSISTENT_CONFIGURATION, UNIMPLEMENTED)
        text = LIBRARY.DftiErrorMessage(c_long(status)).decode()
        raise NotImplementedError(text) if is_refusal else RuntimeError(text)


def longs(*values: int) -> Any:
    return (c_long * len(values))(*values)


def plan(p: Problem) -> Execution:
    batch, *others = (axis for axis in range(p.input.ndim) if axis not in p.axes)
    if others:
        raise NotImplementedError("oneMKL has one batch axis")
    handle = c_void_p()
    precision = DOUBLE if p.input.real.itemsize == 8 else SINGLE
    domain = REAL if "r" in p.function else COMPLEX
    rank = len(p.lengths)
    lengths = c_long(*p.lengths) if rank == 1 else longs(*p.lengths)
    check(LIBRARY.DftiCreateDescriptor(byref(handle), precision, domain, c_long(rank), lengths))

    settings: dict[int, Any] = {
        NUMBER_OF_TRANSFORMS: c_long(p.input.shape[batch]),
        PLACEMENT: INPLACE if p.in_place else NOT_INPLACE,
        CONJUGATE_EVEN_STORAGE: COMPLEX_COMPLEX,
    }
    sides = (p.input, INPUT_STRIDES, INPUT_DISTANCE), (p.output, OUTPUT_STRIDES, OUTPUT_DISTANCE)
    for array, strides, distance in sides:
        settings[strides] = longs(0, *(array.strides[axis] // array.itemsize for axis in p.axes))
        settings[distance] = c_long(array.strides[batch] // array.itemsize)

    compute = LIBRARY.DftiComputeForward if p.forward else LIBRARY.DftiComputeBackward
    arguments = handle, c_void_p(p.input.ctypes.data), c_void_p(p.output.ctypes.data)

    def execute() -> None:
        check(compute(*arguments))

    weakref.finalize(execute, LIBRARY.DftiFreeDescriptor, byref(handle))
    for name, value in settings.items():
        check(LIBRARY.DftiSetValue(handle, name, value))
    check(LIBRARY.DftiCommitDescriptor(handle))
    return execute
