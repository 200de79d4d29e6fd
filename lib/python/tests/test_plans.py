"""fftrig.Plan, and the cache behind the functions."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.fft

import fftrig
from arrays import assert_same, noise
from fftrig.fft import plan_cache

X = noise(np.random.default_rng(3), (6, 6), "float32")


@pytest.fixture
def cache():
    limit = plan_cache.max_bytes
    plan_cache.clear()
    yield plan_cache
    plan_cache.max_bytes = limit


@pytest.mark.parametrize("function", ["rfft2", "fft2"])
def test_a_plan_serves_arrays_like_its_first(library, function):
    plan = fftrig.Plan(function, library.make(X), norm="ortho")
    theirs = getattr(scipy.fft, function)
    assert_same(library.to_numpy(plan(library.make(2 * X))), theirs(2 * X, norm="ortho"))
    out = plan(library.make(X).T)
    assert_same(library.to_numpy(out), theirs(X.T, norm="ortho"))
    if library.name.startswith("jax"):
        with pytest.raises(ValueError, match="writable"):
            plan(library.make(X), out=out)
    else:
        assert plan(library.make(X), out=out) is out
        assert_same(library.to_numpy(out), theirs(X, norm="ortho"))


def test_a_wrong_array_is_a_clear_error(library):
    x = library.make(X)
    plan = fftrig.Plan(fftrig.fft.dct, x, 3, axis=0)
    assert plan.describe().startswith("srfo6.6:dct3\npass 1")
    for arguments, error, cause in [
        ((x[1:],), ValueError, r"shape of x is \(5, 6\)"),
        ((library.make(X.astype("float64")),), TypeError, "dtype of x"),
        ((X.tolist() if library.name != "numpy" else None,), (TypeError, ValueError), "x is"),
        ((x, x[1:]), ValueError, "shape of out"),
        ((x, X.tolist()), TypeError, "out is a list"),
        ((x, x), ValueError, "apart from x"),
    ]:
        with pytest.raises(error, match=cause):
            plan(*arguments)
    with pytest.raises(ValueError, match="not one of"):
        fftrig.Plan("fftshift", x)
    if library.name != "numpy":
        with pytest.raises(TypeError, match="in2 is a ndarray"):
            fftrig.fft.fftconvolve(x, X)


def test_the_cache_keeps_the_plans_used_last_within_its_bytes(cache):
    fftrig.fft.rfft(X)
    one = cache.bytes
    fftrig.fft.rfft(X + 1)
    assert (len(cache), cache.bytes) == (1, one)
    fftrig.fft.fft(np.ones(4099, "complex64"))
    assert cache.bytes - 2 * one > 4099 * 8
    fftrig.fft.rfft(X)
    cache.max_bytes = cache.bytes - 1
    assert (len(cache), cache.bytes) == (1, one)
    cache.max_bytes = 0
    assert_same(fftrig.fft.rfft(X), scipy.fft.rfft(X))
    assert (len(cache), cache.bytes) == (0, 0)


def test_threads_share_a_cache_that_keeps_dropping_plans(cache):
    kept = [fftrig.Plan("rfft", X)]  # So that no kernel is compiled again.
    cache.max_bytes = 600_000

    def work(seed):
        x = noise(np.random.default_rng(seed), (1 + seed % 5, 6), "float32")
        assert_same(fftrig.fft.rfft(x), scipy.fft.rfft(x))
        assert_same(kept[0](X * seed), scipy.fft.rfft(X * seed))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(200)))
    assert 0 < cache.bytes <= 600_000


def test_a_forked_child_is_right_or_is_told():
    script = """
import os, sys, fftrig.fft
def in_child():
    if os.fork() == 0:
        try: print(fftrig.fft.rfft([1.0, 2.0]).real)
        except RuntimeError as error: print(error)
        sys.exit()
    print(os.wait()[1], flush=True)
in_child()
fftrig.fft.rfft([1.0, 2.0])
in_child()"""
    said = subprocess.check_output(
        [sys.executable, "-c", script], text=True, timeout=120
    ).splitlines()
    assert [said[0], said[1], said[3]] == ["[ 3. -1.]", "0", "0"]
    assert "was forked" in said[2]
