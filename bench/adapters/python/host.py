"""Runs fftrig-bench inside this Python, and serves Python adapters through the C interface."""

import ctypes
import importlib.util
import itertools
import os
import signal
import sys
import traceback
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import c_interface as c
from fftrig_adapter import Execution, Problem


def explain(error: BaseException, message: int) -> int:
    """Writes the error into the C interface's message, and returns its status."""
    if isinstance(error, NotImplementedError):
        status, text = c.UNSUPPORTED, str(error)
    elif isinstance(error, ModuleNotFoundError):
        status = c.FAILED
        text = f"{error} in {sys.executable}; install it, or set FFTRIG_PYTHON to another Python"
    else:
        status, text = c.FAILED, f"{type(error).__name__}: {error}"
        frames = traceback.extract_tb(error.__traceback__)
        if theirs := [f for f in frames if f.filename != __file__ and f.filename[0] != "<"]:
            text += f" ({theirs[0].filename}:{theirs[0].lineno})"
    encoded = text.encode(errors="replace")[: c.MESSAGE_SIZE - 1] + b"\0"
    ctypes.memmove(message, encoded, len(encoded))
    return status


def load_file(path: Path, name: str) -> ModuleType:
    # Last in the path, so that it finds its neighbours, but hides no package by its own name.
    sys.path.append(str(path.parent))
    specification = importlib.util.spec_from_file_location(f"fftrig_adapter_{name}", path)
    assert specification is not None
    assert specification.loader is not None
    module = sys.modules[specification.name] = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    if not callable(getattr(module, "plan", None)):
        raise TypeError(f"{path} is not an adapter: it defines no plan(problem)")
    return module


@dataclass
class LivePlan:
    problem: Problem
    execution: Execution
    result: Any = None


class ServedAdapter:
    """No exception may leave a callback, as ctypes would report success."""

    def __init__(self, request: c.Request) -> None:
        from array_views import problem_of  # Here, a missing NumPy becomes a message.

        module = load_file(Path(os.fsdecode(request.library)), request.name.decode())
        device_array = (
            getattr(module, "device_array", None) if request.back_end == b"cuda" else None
        )
        self.make_problem = partial(problem_of, device_array=device_array)
        self.make_execution = module.plan
        self.plans: dict[int, LivePlan] = {}
        self.handles = itertools.count(1)
        self.interface = c.Adapter(
            version=c.VERSION,
            library_version=str(getattr(module, "VERSION", "unknown")).encode(errors="replace"),
            back_end=b"cuda" if device_array is not None else b"host",
            plan=c.Plan(self.plan),
            execute=c.Step(self.execute),
            deliver=c.Step(self.deliver),
            destroy=c.Destroy(self.destroy),
        )

    def plan(self, _: int, given: Any, handle: Any, message: int) -> int:
        try:
            problem = self.make_problem(given.contents)
            execution = self.make_execution(problem)
            if not callable(execution):
                raise TypeError("plan(problem) must return a function that runs the transform")
        except BaseException as error:
            return explain(error, message)
        handle[0] = next(self.handles)
        self.plans[handle[0]] = LivePlan(problem, execution)
        return c.OK

    def execute(self, handle: int, message: int) -> int:
        try:
            plan = self.plans[handle]
            plan.result = None  # So that the library can use that memory again.
            plan.result = plan.execution()
        except BaseException as error:
            return explain(error, message)
        return c.OK

    def deliver(self, handle: int, message: int) -> int:
        try:
            plan = self.plans[handle]
            result, output = plan.result, plan.problem.output
            if result is not None and result is not output:
                if tuple(result.shape) != tuple(output.shape):
                    raise ValueError(f"the result's shape is {result.shape}, not {output.shape}")
                output[...] = result
        except BaseException as error:
            return explain(error, message)
        return c.OK

    def destroy(self, handle: int) -> None:
        del self.plans[handle]


def main(arguments: list[str]) -> int:
    served: list[ServedAdapter] = []

    def open_adapter(request: Any, message: int) -> int | None:
        try:
            served.append(ServedAdapter(request.contents))
        except BaseException as error:
            explain(error, message)
            return None
        return ctypes.addressof(served[-1].interface)

    # Python's handlers would not run while the program does.
    for stop in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(stop, signal.SIG_DFL)
    program = ctypes.CDLL(str(Path(__file__).with_name("bench.so")))
    argv = (ctypes.c_char_p * (len(arguments) + 1))(*map(os.fsencode, arguments))
    return int(program.fftrig_bench_in_python(len(arguments), argv, c.Open(open_adapter)))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
