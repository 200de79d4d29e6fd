"""With FFTRIG_PACKAGE_DIR these test a build, and otherwise the installed package."""

import os
import sys

import pytest

if folder := os.environ.get("FFTRIG_PACKAGE_DIR"):
    sys.path.insert(0, folder)
    os.environ["PYTHONPATH"] = folder

import arrays


@pytest.fixture(params=["numpy", "torch", "jax", "torch-cuda", "cupy", "jax-cuda"])
def library(request):
    return arrays.library(request.param)


@pytest.fixture(params=["torch", "torch-cuda"])
def torch_device(request):
    return arrays.library(request.param).make([0.0]).device
