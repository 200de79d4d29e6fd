"""Other people's data, which the repository does not hold; docs/gate.md names the sources."""

import os
from pathlib import Path

import pytest

_FOLDER = os.environ.get("FFTRIG_OUTSIDE_DATA")


def outside_file(name):
    if not _FOLDER or not Path(_FOLDER, name).exists():
        pytest.skip(f"set FFTRIG_OUTSIDE_DATA to the absolute path of a folder with {name}")
    return Path(_FOLDER, name)
