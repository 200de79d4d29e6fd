// A C++17 program that knows only bbfft's names. It exits with 0 if its transform is right.
#include "bbfft/aot_cache.hpp"
#include "bbfft/bad_configuration.hpp"
#include "bbfft/cl/device.hpp"
#include "bbfft/cl/error.hpp"
#include "bbfft/cl/make_plan.hpp"
#include "bbfft/cl/online_compiler.hpp"
#include "bbfft/configuration.hpp"
#include "bbfft/generator.hpp"
#include "bbfft/jit_cache_all.hpp"
#include "bbfft/parser.hpp"
#include "bbfft/tensor_indexer.hpp"

#include <cmath>
#include <complex>
#include <iostream>

using namespace bbfft;

namespace {

constexpr std::size_t N = 12;
constexpr std::size_t K = 5;

cl_device_id first_device() {
    std::array<cl_platform_id, 16> platforms{};
    CL_CHECK(clGetPlatformIDs(platforms.size(), platforms.data(), nullptr));
    for (cl_platform_id platform : platforms) {
        cl_device_id device = nullptr;
        if (platform != nullptr &&
            clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) == CL_SUCCESS) {
            return device;
        }
    }
    throw cl::error("there is no device", CL_DEVICE_NOT_FOUND);
}

/// Row k holds a sine of k + 1 periods, so its spectrum has one bin.
bool transform_is_right(cl_context context, cl_device_id device, cl_command_queue queue) {
    configuration const cfg = {
        1, {1, N, K}, to_precision_v<float>, direction::forward, transform_type::r2c};
    tensor_indexer<std::size_t, 3, layout::col_major> const x(fit_array<3>(cfg.shape),
                                                              fit_array<3>(cfg.istride));
    tensor_indexer<std::size_t, 3, layout::col_major> const X({1, N / 2 + 1, K},
                                                              fit_array<3>(cfg.ostride));
    std::vector<float> data(x.size());
    for (std::size_t k = 0; k < K; ++k) {
        for (std::size_t n = 0; n < N; ++n) {
            data[x(0, n, k)] = static_cast<float>(std::sin(2 * M_PI * double((k + 1) * n) / N));
        }
    }
    std::size_t const bytes = data.size() * sizeof(float);
    cl_int status = CL_SUCCESS;
    shared_handle<cl_mem> const buffer(
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, data.data(), &status),
        clReleaseMemObject);
    CL_CHECK(status);

    jit_cache_all cache;
    opencl_plan plan = make_plan(cfg, queue, context, device, &cache);
    cl_event done = plan.execute(buffer.get());
    CL_CHECK(clEnqueueReadBuffer(queue, buffer.get(), CL_TRUE, 0, bytes, data.data(), 1, &done,
                                 nullptr));
    CL_CHECK(clReleaseEvent(done));

    bool right = !cache.kernel_names().empty();
    for (std::size_t k = 0; k < K; ++k) {
        for (std::size_t n = 0; n < X.shape(1); ++n) {
            std::complex<float> const bin(data[2 * X(0, n, k)], data[2 * X(0, n, k) + 1]);
            std::complex<float> const expected(0, n == k + 1 ? -0.5F * N : 0);
            right = right && std::abs(bin - expected) < 1e-5F;
        }
    }
    std::cout << cfg << " on " << get_device_info(device)
              << (right ? " is right\n" : " is wrong\n");
    return right;
}

} // namespace

int main() try {
    cl_device_id device = first_device();
    cl_int status = CL_SUCCESS;
    shared_handle<cl_context> const context(
        clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status), clReleaseContext);
    CL_CHECK(status);
    shared_handle<cl_command_queue> const queue(
        clCreateCommandQueueWithProperties(context.get(), device, nullptr, &status),
        clReleaseCommandQueue);
    CL_CHECK(status);
    return transform_is_right(context.get(), device, queue.get()) ? 0 : 1;
} catch (std::exception const& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
