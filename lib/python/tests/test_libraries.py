"""What is particular to PyTorch, CuPy and JAX."""

import numpy as np
import pytest

import arrays
import fftrig


@pytest.mark.parametrize(
    ("function", "is_complex", "arguments"),
    [
        ("fft", True, {"n": 5, "norm": "ortho"}),
        ("ifft", False, {"n": 3}),
        ("rfft2", False, {"s": (4, 3)}),
        ("irfft2", True, {"s": (2, 8)}),
        ("irfft", True, {"n": 5, "axis": 0}),
        ("hfft", True, {}),
        ("ihfft", False, {}),
        ("dct", True, {"type": 2, "norm": "ortho"}),
        *(
            (name, False, {"type": t, "s": (4, 3)})
            for name in ("dctn", "dstn")
            for t in (1, 2, 3, 4)
        ),
    ],
)
def test_gradients_agree_with_finite_differences(torch_device, function, is_complex, arguments):
    torch = pytest.importorskip("torch")
    values = arrays.noise(
        np.random.default_rng(4), (3, 4), "complex128" if is_complex else "float64"
    )
    x = torch.from_numpy(values).to(torch_device).requires_grad_()

    def call(x):
        return getattr(fftrig.fft, function)(x, **arguments)

    assert torch.autograd.gradcheck(call, x, check_forward_ad=True)
    assert torch.autograd.gradgradcheck(call, x)


def test_a_convolution_is_differentiable_in_both_arrays(torch_device):
    torch = pytest.importorskip("torch")
    torch.manual_seed(5)
    a, b = (
        torch.randn(shape, dtype=torch.float64, device=torch_device, requires_grad=True)
        for shape in ((2, 5), (1, 2))
    )
    assert torch.autograd.gradcheck(lambda a, b: fftrig.fft.fftconvolve(a, b, "same"), (a, b))


def test_a_tensor_without_plain_memory_is_refused(torch_device):
    torch = pytest.importorskip("torch")
    x = torch.ones(4, 4, device=torch_device)
    for odd in (x.to_sparse(), x.to("meta")):
        with pytest.raises(TypeError, match="dense tensors on the CPU or CUDA"):
            fftrig.fft.fft(odd)
    assert fftrig.fft.rfft(x.bfloat16())[0].tolist() == [4, 0, 0]


def test_torch_work_keeps_the_order_of_its_stream_and_can_be_captured():
    arrays.library("torch-cuda")
    torch = pytest.importorskip("torch")
    x = torch.zeros(3, 100003, dtype=torch.complex64, device="cuda")
    fftrig.fft.fft(x)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        x[:, 0] = 1
        assert torch.allclose(fftrig.fft.fft(x), torch.ones_like(x), atol=1e-5)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = fftrig.fft.ifft(x, norm="forward")
    fftrig.fft.plan_cache.clear()
    x[:, 0] = 2
    graph.replay()
    assert torch.allclose(y, torch.full_like(x, 2), atol=1e-5)
    with pytest.raises(ValueError, match="in2 is on cpu"):
        fftrig.fft.fftconvolve(x, x.cpu())


def test_cupy_work_keeps_the_order_of_its_stream():
    arrays.library("cupy")
    cupy = pytest.importorskip("cupy")
    x = cupy.zeros(1 << 26, "complex64")
    with cupy.cuda.Stream(non_blocking=True):
        for value in range(1, 30):
            x.fill(value)
        assert fftrig.fft.ifft(x.reshape(-1, 64))[-1, 0] == 29


def test_jax_is_told_of_tracing_and_keeps_its_single_precision():
    jax = pytest.importorskip("jax")
    with pytest.raises(TypeError, match=r"inside jax\.jit"):
        jax.jit(fftrig.fft.fft)(jax.numpy.ones(4))
    jax.config.update("jax_enable_x64", False)
    assert fftrig.fft.rfft(jax.numpy.arange(4)).dtype == "complex64"
