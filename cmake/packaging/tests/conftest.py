import os
from pathlib import Path

import pytest

from as_user import run


@pytest.fixture(scope="session")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The build at hand, installed and then moved."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", os.environ["FFTRIG_BUILD_DIR"], "--prefix", "first", cwd=folder)
    return (folder / "first").rename(folder / "moved here")
