"""`cmake --install` of the build at hand. test_packages.py has the ways that build afresh."""

import os
import shutil
from pathlib import Path

import pytest

from as_user import CHECKOUT, check_command, check_consumer, check_pkg_config


def test_no_installed_text_leads_back_to_the_build(prefix: Path) -> None:
    texts = [path.read_bytes() for path in prefix.rglob("*") if path.is_file()]
    texts = [text for text in texts if b"\0" not in text]
    assert len(texts) > 50
    for origin in (f"{CHECKOUT}/", f"{os.environ['FFTRIG_BUILD_DIR']}/"):
        assert not [text[:200] for text in texts if origin.encode() in text]


def test_find_package(prefix: Path, tmp_path: Path) -> None:
    check_consumer(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert b"_binary_ffts_bin_start" in (tmp_path / "build/kernels").read_bytes()


@pytest.mark.skipif(not shutil.which("pkg-config"), reason="pkg-config is not installed")
def test_pkg_config(prefix: Path, tmp_path: Path) -> None:
    check_pkg_config(prefix, tmp_path)


def test_the_command(prefix: Path, tmp_path: Path) -> None:
    check_command(prefix / "bin/fftrig", tmp_path, "scfo4*3", "--library", "fftrig")
