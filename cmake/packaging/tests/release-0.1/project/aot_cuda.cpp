// Runs a transform whose kernel was compiled, without a GPU, when this program was built. On the
// architectures of its bundle it never loads NVRTC.

#include <fftrig/aot_cache.hpp>
#include <fftrig/cuda/make_plan.hpp>
#include <fftrig/cuda/online_compiler.hpp>

#include <complex>
#include <iostream>
#include <vector>

extern "C" std::uint8_t const _binary_kernels_bin_start[], _binary_kernels_bin_end[];

namespace {

void check(CUresult status, std::string const& problem) {
    if (status != CUDA_SUCCESS) {
        throw std::runtime_error(problem + " (error " + std::to_string(status) + ")");
    }
}

} // namespace

int main() try {
    CUdevice device = 0;
    CUcontext context = nullptr;
    check(cuInit(0), "no CUDA device");
    check(cuDeviceGet(&device, 0), "no CUDA device");
    check(cuDevicePrimaryCtxRetain(&context, device), "no context");
    check(cuCtxSetCurrent(context), "no context");

    fftrig::aot_cache cache;
    cache.register_module(fftrig::cuda::create_aot_module(
        _binary_kernels_bin_start, _binary_kernels_bin_end - _binary_kernels_bin_start,
        fftrig::module_format::native, context, device));

    // The module serves every batch count.
    constexpr std::size_t n = 16;
    constexpr std::size_t batch = 7;
    auto plan =
        fftrig::make_plan({1, {1, n, batch}, fftrig::precision::f32}, CU_STREAM_LEGACY, &cache);

    std::vector<std::complex<float>> x(n * batch, 1.0F);
    std::size_t const bytes = x.size() * sizeof(x[0]);
    CUdeviceptr data = 0;
    check(cuMemAlloc(&data, bytes), "no memory");
    check(cuMemcpyHtoD(data, x.data(), bytes), "the upload failed");
    plan.execute(reinterpret_cast<void*>(data));
    check(cuMemcpyDtoH(x.data(), data, bytes), "the download failed");
    cuMemFree(data);

    std::cout << "bin 0 is " << x[0] << "; kernels from the module: " << cache.counts().hits
              << '\n';
    return x[0] == 16.0F && x[1] == 0.0F ? 0 : 1;
} catch (std::exception const& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
