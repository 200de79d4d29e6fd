"""The structures of adapter.h, field for field. A problem ends before its features."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char_p,
    c_int,
    c_size_t,
    c_ssize_t,
    c_uint,
    c_void_p,
)

VERSION = 1
MESSAGE_SIZE = 1024
OK, UNSUPPORTED, FAILED = range(3)
C2C, R2C, C2R = range(3)


class Axis(Structure):
    _fields_ = (("length", c_ssize_t), ("input_stride", c_ssize_t), ("output_stride", c_ssize_t))


class Problem(Structure):
    _fields_ = (
        ("descriptor", c_char_p),
        ("type", c_int),
        ("is_double", c_int),
        ("sign", c_int),
        ("rank", c_int),
        ("axes", POINTER(Axis)),
        ("batch_rank", c_int),
        ("batch", POINTER(Axis)),
        ("is_packed", c_int),
        ("input", c_void_p),
        ("output", c_void_p),
        ("input_bytes", c_size_t),
        ("output_bytes", c_size_t),
        ("context", c_void_p),
        ("device", c_void_p),
        ("queue", c_void_p),
        ("threads", c_int),
        ("store_to", c_char_p),
        ("load_from", c_char_p),
    )


class Request(Structure):
    _fields_ = (
        ("version", c_int),
        ("name", c_char_p),
        ("back_end", c_char_p),
        ("library", c_char_p),
    )


Open = CFUNCTYPE(c_void_p, POINTER(Request), c_void_p)
Plan = CFUNCTYPE(c_int, c_void_p, POINTER(Problem), POINTER(c_void_p), c_void_p)
Step = CFUNCTYPE(c_int, c_void_p, c_void_p)
Destroy = CFUNCTYPE(None, c_void_p)


class Adapter(Structure):
    _fields_ = (
        ("version", c_int),
        ("library_version", c_char_p),
        ("back_end", c_char_p),
        ("stores_plans", c_int),
        ("plan", Plan),
        ("execute", Step),
        ("deliver", Step),
        ("destroy", Destroy),
        ("features", c_uint),
    )
