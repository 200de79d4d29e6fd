"""Exit statuses, and the error that stands for bad input."""

from enum import IntEnum


class Exit(IntEnum):
    FINE = 0
    FOUND_FAULT = 1  # A wrong result or a regression.
    BAD_INPUT = 2
    INTERRUPTED = 130


class InputError(Exception):
    """Bad usage or unreadable input. The message gives the place, the cause and what would work."""
