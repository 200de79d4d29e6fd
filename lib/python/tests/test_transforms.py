"""fftrig.fft beside scipy.fft."""

import inspect
import itertools
import subprocess
import sys

import numpy as np
import pytest
import scipy.fft
import scipy.signal

import fftrig
from arrays import FOURIER, SERIES, assert_same, noise, random_call

HAS_OLD_DST = not np.isclose(np.linalg.norm(scipy.fft.dst([1.0, 0, 0], norm="ortho")), 1)


def check(library, function, x, given=None, **arguments):
    given = library.make(x) if given is None else given
    result = getattr(fftrig.fft, function)(given, **arguments)
    assert type(result) is type(given)
    assert_same(library.to_numpy(result), getattr(scipy.fft, function)(x, **arguments))
    assert np.array_equal(library.to_numpy(given), x)
    assert library.name != "torch-cuda" or result.is_contiguous()


@pytest.mark.parametrize("function", [*FOURIER, *SERIES, "fht", "ifht"])
def test_the_signature_is_scipys(function):
    def parameters(module):
        found = inspect.signature(getattr(module, function)).parameters.values()
        return [(each.name, each.default) for each in found]

    assert parameters(fftrig.fft) == parameters(scipy.fft)


@pytest.mark.parametrize("function", FOURIER + SERIES)
def test_random_calls_give_scipys_results(library, function):
    rng = np.random.default_rng(list(function.encode()))
    for _ in range(1 if library.name in ("torch", "jax") else 3):
        shape, dtype, arguments = random_call(rng, function)
        if "dst" in function and arguments.get("type", 2) in (2, 3) and HAS_OLD_DST:
            arguments |= {"orthogonalize": False, "norm": "forward"}
        check(library, function, noise(rng, shape, dtype), **arguments)


@pytest.mark.parametrize("number", [2, 3])
def test_an_orthogonal_dst_is_orthogonal_and_the_back_end_never_changes_scipys(number):
    matrix = fftrig.fft.dst(np.eye(5), number, norm="ortho")
    assert np.allclose(matrix @ matrix.T, np.eye(5))
    theirs = scipy.fft.dst(np.eye(5), number, norm="ortho")
    with scipy.fft.set_backend(fftrig.scipy_backend):
        assert_same(scipy.fft.dst(np.eye(5), number, norm="ortho"), theirs)


def test_views_are_read_where_they_lie(library):
    x = noise(np.random.default_rng(1), (6, 10, 7), "complex64")
    views = [lambda a: a[1:, ::3], lambda a: a.swapaxes(0, 2), lambda a: a.imag, lambda a: a.conj()]
    if not library.name.startswith("torch"):
        views.append(lambda a: a[::-1, :, ::-2])
    for view in views:
        given = view(library.make(x))
        result = fftrig.fft.fftn(given, axes=(0, 2))
        assert_same(library.to_numpy(result), scipy.fft.fftn(view(x), axes=(0, 2)))
    given = library.make(x).real[:, :, 1:]
    assert_same(library.to_numpy(fftrig.fft.rfft(given)), scipy.fft.rfft(x.real[:, :, 1:]))


def test_numpy_arrays_may_be_odd_in_any_way():
    x = np.arange(24.0).reshape(3, 8)
    records = np.zeros((3, 8), [("flag", "u1"), ("value", "f8")])
    records["value"] = x
    read_only = np.broadcast_to(x[0], (3, 8))
    for odd in (
        records["value"],
        read_only,
        x.astype(">f8"),
        x.tolist(),
        x.astype(object),
        np.ma.array(x),
    ):
        assert_same(fftrig.fft.rfft(odd), scipy.fft.rfft(odd))


@pytest.mark.parametrize("name", ["type", "n", "workers", "orthogonalize"])
def test_an_array_may_stand_for_a_number(name):
    x, arguments = np.arange(4.0), {name: np.array(2)}
    assert_same(fftrig.fft.dct(x, **arguments), scipy.fft.dct(x, **arguments))


@pytest.mark.parametrize("function", ["fft", "rfft", "irfft", "ihfft", "dct"])
def test_empty_arrays_and_single_points(library, function):
    check(library, function, np.zeros((0, 4), "float32"))
    check(library, function, np.zeros((3, 0)), n=4)
    check(library, function, np.arange(3.0)[:, None], n=1)


def hard_signals(n):
    """Resampling errs most at the highest bins, and wraps around at the first and last samples."""
    j = np.arange(n)
    tones = [np.cos(2 * np.pi * (j * k % n) / n + 1) for k in (0, 1, n // 3, n // 2 - 1, n // 2)]
    impulses = [j == at for at in (0, 1, n // 2, n - 1)]
    return np.array([*tones, *impulses, j / n, np.exp(-(((j - n / 2) / 50) ** 2))])


@pytest.mark.parametrize(("n", "dtype"), [(100391, "f4"), (200782, "f4"), (111697, "f8")])
def test_a_long_real_row_with_a_large_prime_keeps_the_error_bound_for_any_signal(n, dtype):
    bound = 2 * np.finfo(dtype).eps * np.sqrt(np.log2(n))
    x = hard_signals(n).astype(dtype)
    bins = scipy.fft.rfft(x.astype(np.longdouble))
    rounded = bins.astype(np.result_type(dtype, 1j))
    for ours, exact in [
        (fftrig.fft.rfft(x), bins),
        (fftrig.fft.irfft(rounded, n), scipy.fft.irfft(rounded.astype(np.clongdouble), n)),
    ]:
        errors = np.linalg.norm(ours - exact, axis=1) / np.linalg.norm(exact, axis=1)
        assert errors.max() < bound, errors / bound


def outcome(function, *args, **kwargs):
    try:
        return function(*args, **kwargs).shape
    except Exception as error:
        return type(error), str(error)[:25]


@pytest.mark.parametrize("function", FOURIER + SERIES)
def test_doubtful_arguments_have_scipys_outcome(function):
    """The batch is empty, so no kernel is compiled."""
    if function[-1] in "2n":
        lengths = [
            None,
            3,
            (3, 4),
            (-1, 1),
            (0, 2),
            (2.0, 2),
            (2, 2, 2, 2),
            (),
            np.array([2, 3]),
            "ab",
        ]
        axes = [(1, 2), 1, (2, -1), (3,), (-4, 1), (), (1.0, 2), [[1, 2]], range(1, 3)]
        calls = [{"s": s, "axes": a} for s, a in itertools.product(lengths, axes)]
    else:
        lengths = [None, 4, 4.0, 1, 0, -1, (4,), np.int8(3)]
        calls = [
            {"n": n, "axis": a} for n, a in itertools.product(lengths, [-1, 1, 3, -4, 1.0, None])
        ]
    usual = {"axes": (1, 2)} if function[-1] in "2n" else {}
    others = {"norm": ["", "none", 1, []], "workers": [0, 2, -1, -999, 2.0]}
    others |= {"type": [0, 1, 5, 1.0, "2"]} if function in SERIES else {"plan": [1, []]}
    calls += [usual | {name: value} for name, values in others.items() for value in values]
    lenient = 0
    for arguments, x in itertools.product(
        calls, (np.zeros((0, 5, 1)), np.zeros((0, 5, 2), "complex64"))
    ):
        ours, theirs = (
            outcome(getattr(module, function), x, **arguments) for module in (fftrig.fft, scipy.fft)
        )
        # SciPy lets a few invalid calls through, which the back end then declines.
        is_lenient = isinstance(theirs[0], int) and ours[0] is NotImplementedError
        assert ours == theirs or is_lenient, (arguments, x.shape)
        lenient += is_lenient
    assert lenient < len(calls) / 5


@pytest.mark.parametrize("x", [[], 3.0, ["a"], [[1], [1, 2]], None])
def test_what_is_no_array_of_numbers_has_scipys_error(x):
    assert outcome(fftrig.fft.fft, x)[0] is outcome(scipy.fft.fft, x)[0]


@pytest.mark.parametrize(
    ("x", "cause"), [(np.ones(4, np.longdouble), "no GPU"), (np.ones([2] * 9), "8 axes")]
)
def test_what_no_device_can_do_is_refused_and_the_back_end_declines_it(x, cause):
    with pytest.raises(NotImplementedError, match=cause):
        fftrig.fft.fftn(x)
    with scipy.fft.set_backend(fftrig.scipy_backend):
        assert scipy.fft.fftn(x).flat[0] == x.size


def test_the_back_end_runs_scipys_functions():
    fftrig.fft.plan_cache.clear()
    with scipy.fft.set_backend(fftrig.scipy_backend, only=True):
        assert np.allclose(
            scipy.fft.rfft([1, 2, 3, 4], None, 0, norm="forward"), [2.5, -0.5 + 0.5j, -0.5]
        )
    assert len(fftrig.fft.plan_cache) > 0


def test_without_a_device_the_back_end_warns_and_leaves_it_to_scipy(monkeypatch):
    monkeypatch.setenv("FFTRIG_DEVICE", "cuda:99")
    script = """import fftrig, scipy.fft
with scipy.fft.set_backend(fftrig.scipy_backend): print(scipy.fft.dct([1.0]))
fftrig.fft.dct([1.0])"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "[2.]\n"
    assert "RuntimeWarning" in done.stderr
    assert "RuntimeError: there is no device 'cuda:99'" in done.stderr


@pytest.mark.parametrize("bias", [0.0, 0.3])
def test_hankel_transforms(library, bias):
    x = noise(np.random.default_rng(2), (3, 16), "float64")
    for function in ("fht", "ifht"):
        check(library, function, x, dln=0.2, mu=0.5, offset=0.1, bias=bias)


@pytest.mark.parametrize("seed", range(12))
def test_random_convolutions_are_the_direct_sum(library, seed):
    rng = np.random.default_rng(seed)
    rank = rng.integers(1, 4)
    axes = [int(axis) for axis in rng.permutation(rank)[: rng.integers(1, rank + 1)]]
    first, second = rng.integers(6, 12, rank), rng.integers(1, 6, rank)
    for axis in set(range(rank)) - set(axes):
        first[axis], second[axis] = [(3, 3), (1, 3), (3, 1)][rng.integers(3)]
    dtypes = rng.choice(["float32", "float64", "complex64", "int16"], 2)
    a, b = (
        noise(rng, shape, str(dtype)) for shape, dtype in zip((first, second), dtypes, strict=True)
    )
    a, b = (b, a) if seed % 2 else (a, b)
    mode = ["full", "same", "valid"][seed % 3]
    wanted = scipy.signal.fftconvolve(a, b, mode, axes)
    found = library.to_numpy(fftrig.fft.fftconvolve(library.make(a), library.make(b), mode, axes))
    assert (found.shape, found.dtype) == (wanted.shape, wanted.dtype)
    assert np.allclose(found, wanted, atol=1e-5 * abs(wanted).max())
    if len(axes) == rank:
        assert np.allclose(
            found, scipy.signal.convolve(a + 0j, b, mode, "direct"), atol=1e-5 * abs(wanted).max()
        )


def test_doubtful_convolutions_have_scipys_outcome():
    shapes = [(), (0,), (1,), (4,), (1, 3), (3, 1), (3, 2), (2, 3)]
    for a, b, mode, axes in itertools.product(
        shapes, shapes, ("valid", "x"), (None, (), 5, (0, 0), 0, 0.5)
    ):
        ours, theirs = (
            outcome(module.fftconvolve, np.ones(a), np.ones(b), mode, axes)
            for module in (fftrig.fft, scipy.signal)
        )
        assert ours == theirs or ours[0] is theirs[0], (a, b, mode, axes)
