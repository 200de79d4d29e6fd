// Gives each of the manual's fragments the names that it takes for granted. Those for OpenCL run,
// and their results are checked. The others need a GPU, and are only compiled and linked.

// A fragment's own includes are inside a function, where they must add nothing.
#include <fftrig/aot_cache.hpp>
#include <fftrig/cl/fft_plan.hpp>
#include <fftrig/cl/make_plan.hpp>
#include <fftrig/cl/tune.hpp>
#include <fftrig/disk_cache.hpp>
#include <fftrig/jit_cache_all.hpp>
#include <fftrig/layered_cache.hpp>
#include <fftrig/parser.hpp>
#ifdef FFTRIG_HAS_CUDA
#include <fftrig/cuda/fft_plan.hpp>
#include <fftrig/cuda/make_plan.hpp>
#include <fftrig/cuda/online_compiler.hpp>
#endif
#ifdef FFTRIG_HAS_LEVEL_ZERO
#include <fftrig/ze/fft_plan.hpp>
#endif
#ifdef FFTRIG_HAS_SYCL
#include <fftrig/sycl/fft_plan.hpp>
#endif

#include <cassert>
#include <fstream>
#include <iterator>

#include "declarations.hpp"

#ifdef FFTRIG_HAS_CUDA
void readme(CUstream stream, void const* in, void* out) {
#include "README/fftrig.cpp"
}

void library(CUstream stream, void const* in, void* out) {
#include "library/the-library.cpp"
}

void executing(fftrig::cuda::fft_plan const& plan, CUstream stream, void* in, void* out,
               void* mine) {
#include "library/executing.cpp"
}

void configurations(CUstream stream, void const* in, void* out) {
#include "descriptors/plans-with-a-queue-of-their-own.cpp"
}

void ahead_of_time(CUcontext context, CUdevice device) {
#include "caching/ahead-of-time.cpp"
}
#endif

#ifdef FFTRIG_HAS_LEVEL_ZERO
void level_zero(fftrig::transform_spec const& transform, ze_command_list_handle_t command_list,
                ze_context_handle_t context, ze_device_handle_t device, fftrig::jit_cache& cache,
                void const* in, void* out, ze_event_handle_t signal_event,
                ze_event_handle_t input_is_ready) {
#include "level-zero-and-sycl/level-zero.cpp"
}
#endif

#ifdef FFTRIG_HAS_SYCL
void on_sycl(fftrig::transform_spec const& transform, sycl::queue& queue, fftrig::jit_cache& cache,
             void const* in, void* out, sycl::event const& input_is_ready) {
#include "level-zero-and-sycl/sycl.cpp"
}
#endif

void caches(cl_context context, cl_device_id device, cl_command_queue queue) {
    std::vector const configurations{fftrig::parse_fft_descriptor("scfo4*3")};
#include "caching/caches-aot-and-overrides.cpp"
    assert(plan && memory.counts().hits > 0 && disk.counts().stores == 1);
}

void callbacks(cl_context context, cl_command_queue queue) {
    std::ifstream prototypes("callbacks/callbacks.c");
    assert(prototypes);
    std::string const source = std::string(std::istreambuf_iterator<char>(prototypes), {}) + R"(
        float2 load(global float2* in, size_t offset) { return (float2)(1, 0); }
        void store(global float2* out, size_t offset, float2 value) { out[offset] = 10 * value; })";
    fftrig::transform_spec transform{{4}, {0}, fftrig::dtype::complex64};
#include "callbacks/callbacks.cpp"

    cl_mem data = clCreateBuffer(context, CL_MEM_READ_WRITE, 8 * sizeof(float), nullptr, nullptr);
    auto plan = fftrig::make_plan(fftrig::to_configuration(transform), queue);
    plan.execute(data);
    float sum = 0;
    clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof(sum), &sum, 0, nullptr, nullptr);
    assert(sum == 40);
}

void features() {
#include "features/beyond-the-plain-transform.cpp"
    assert(fftrig::any_transform(columns).to_string().find("dct2") != std::string::npos);
}

void tuning(cl_context context, cl_device_id device) {
    std::vector const x(4096, 3.0F);
    std::vector const doubled(4096, 6.0F);
    std::string const source = R"(
        kernel void scale(global float* x, float factor) {
            for (int i = 0; i < UNROLL; ++i) {
                x[get_global_id(0) * UNROLL + i] *= factor;
            }
        })";
    fftrig::tune::search_options options;
    options.stop.candidates = 2;
#include "tuning/tuning-your-own-kernels.cpp"
    assert(best && tuner.results().size() == 2);
}

int main() {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
    caches(context, device, queue);
    callbacks(context, queue);
    features();
    tuning(context, device);
}
