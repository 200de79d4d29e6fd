// Runs a transform whose kernel was compiled when this program was built.

#include <fftrig/aot_cache.hpp>
#include <fftrig/cl/error.hpp>
#include <fftrig/cl/make_plan.hpp>
#include <fftrig/cl/online_compiler.hpp>

#include <complex>
#include <iostream>
#include <vector>

extern "C" std::uint8_t const _binary_kernels_bin_start[], _binary_kernels_bin_end[];

int main() try {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    cl_int status = CL_SUCCESS;
    FFTRIG_CL_CHECK(clGetPlatformIDs(1, &platform, nullptr));
    FFTRIG_CL_CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    FFTRIG_CL_CHECK(status);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, &status);
    FFTRIG_CL_CHECK(status);

    fftrig::aot_cache cache;
    cache.register_module(fftrig::cl::create_aot_module(
        _binary_kernels_bin_start, _binary_kernels_bin_end - _binary_kernels_bin_start,
        fftrig::module_format::native, context, device));

    // The module serves every batch count.
    constexpr std::size_t n = 16;
    constexpr std::size_t batch = 7;
    auto plan = fftrig::make_plan({1, {1, n, batch}, fftrig::precision::f32}, queue, &cache);

    std::vector<std::complex<float>> x(n * batch, 1.0F);
    std::size_t const bytes = x.size() * sizeof(x[0]);
    cl_mem data = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, x.data(), &status);
    FFTRIG_CL_CHECK(status);
    cl_event done = plan.execute(data);
    FFTRIG_CL_CHECK(
        clEnqueueReadBuffer(queue, data, CL_TRUE, 0, bytes, x.data(), 1, &done, nullptr));

    clReleaseEvent(done);
    clReleaseMemObject(data);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    std::cout << "bin 0 is " << x[0] << "; kernels from the module: " << cache.counts().hits
              << '\n';
    return x[0] == 16.0F && x[1] == 0.0F ? 0 : 1;
} catch (std::exception const& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
