"""Exit statuses, and the error that stands for bad input."""

from enum import IntEnum


class Exit(IntEnum):
    FINE = 0
    FOUND_FAULT = 1  # A wrong result or a regression.
    BAD_INPUT = 2
    INTERRUPTED = 130


class InputError(Exception):
    """Bad usage or unreadable input. The message gives the place, the cause and what would work."""


def message_of(error: InputError | OSError) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def cause_of(error: InputError | OSError) -> str:
    """The first line of its message. The end of a log may follow that."""
    return message_of(error).partition("\n")[0]
