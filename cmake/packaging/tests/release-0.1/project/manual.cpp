// The manual's fragments, each with the names that it takes for granted. Those for OpenCL run, and
// their results are checked. The others need a GPU, and are only compiled and linked.
#undef NDEBUG

#include <fftrig/aot_cache.hpp>
#include <fftrig/cl/make_plan.hpp>
#include <fftrig/cl/tune.hpp>
#include <fftrig/disk_cache.hpp>
#include <fftrig/jit_cache_all.hpp>
#include <fftrig/layered_cache.hpp>
#include <fftrig/parser.hpp>
#ifdef FFTRIG_HAS_CUDA
#include <fftrig/cuda/make_plan.hpp>
#include <fftrig/cuda/online_compiler.hpp>
#endif
#ifdef FFTRIG_HAS_LEVEL_ZERO
#include <fftrig/ze/make_plan.hpp>
#endif
#ifdef FFTRIG_HAS_SYCL
#include <fftrig/sycl/make_plan.hpp>
#endif

#include <cassert>

extern "C" std::uint8_t const _binary_kernels_bin_start[], _binary_kernels_bin_end[];

#ifdef FFTRIG_HAS_CUDA
void readme(CUstream stream, void const* in, void* out) {
    fftrig::configuration cfg = {1, {1, 64, 1000}, fftrig::precision::f32}; // 1000 of length 64
    auto plan = fftrig::make_plan(cfg, stream);
    plan.execute(in, out);
}

void library(CUstream stream, void const* in, void* out) {
    // 1000 transforms of length 64, in single precision.
    fftrig::configuration cfg = {1, {1, 64, 1000}, fftrig::precision::f32};
    fftrig::cuda_plan plan = fftrig::make_plan(cfg, stream);
    plan.execute(in, out);
}

void ahead_of_time(CUcontext context, CUdevice device) {
    fftrig::aot_cache cache;
    cache.register_module(fftrig::cuda::create_aot_module(
        _binary_kernels_bin_start, _binary_kernels_bin_end - _binary_kernels_bin_start,
        fftrig::module_format::native, context, device));
}
#endif

#ifdef FFTRIG_HAS_LEVEL_ZERO
void level_zero(fftrig::configuration const& cfg, ze_command_list_handle_t command_list,
                ze_context_handle_t context, ze_device_handle_t device, fftrig::jit_cache& cache,
                void const* in, void* out, ze_event_handle_t signal_event,
                std::uint32_t num_wait_events, ze_event_handle_t* wait_events) {
    auto plan = fftrig::make_plan(cfg, command_list, context, device, &cache);
    plan.execute(in, out, signal_event, num_wait_events, wait_events);
}
#endif

#ifdef FFTRIG_HAS_SYCL
void on_sycl(fftrig::configuration const& cfg, sycl::queue& queue, fftrig::jit_cache& cache,
             void const* in, void* out, sycl::event const& input_is_ready) {
    auto plan = fftrig::make_plan(cfg, queue, &cache);
    sycl::event done = plan.execute(in, out, input_is_ready);
}
#endif

void caches(cl_command_queue queue) {
    std::vector const configurations{fftrig::parse_fft_descriptor("scfo4*3")};
    fftrig::jit_cache_all memory;
    fftrig::disk_cache disk("kernels");
    fftrig::layered_cache cache{&memory, &disk};

    fftrig::warm_cache(configurations, queue, &cache); // Compiles on all cores.
    auto plan = fftrig::make_plan(configurations[0], queue, &cache);
    assert(plan && memory.counts().hits > 0 && disk.counts().stores > 0);
}

void callbacks(cl_context context, cl_command_queue queue) {
    std::string const source = R"(
        float2 load(global float2* in, size_t offset);
        void store(global float2* out, size_t offset, float2 value);
        float2 load(global float2* in, size_t offset) { return (float2)(1, 0); }
        void store(global float2* out, size_t offset, float2 value) { out[offset] = 10 * value; })";
    auto cfg = fftrig::parse_fft_descriptor("scfi4");
    cfg.callbacks = {source.data(), source.size(), "load", "store"};

    cl_mem data = clCreateBuffer(context, CL_MEM_READ_WRITE, 8 * sizeof(float), nullptr, nullptr);
    auto plan = fftrig::make_plan(cfg, queue);
    plan.execute(data);
    float sum = 0;
    clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof(sum), &sum, 0, nullptr, nullptr);
    assert(sum == 40);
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
    namespace tune = fftrig::tune;

    tune::computation scale;
    scale.space.add("GROUP", {128, 64, 256}).add("UNROLL", {4, 1, 8});
    scale.space.require([](tune::setting const& s) { return s["GROUP"] * s["UNROLL"] <= 1024; });
    scale.arguments = {{"x", tune::buffer(x)}, {"factor", tune::scalar(2.0F)}};
    scale.make_candidate = [&](tune::setting const& s) {
        tune::launch_size const size{{x.size() / s["UNROLL"]}, {s["GROUP"]}};
        return tune::candidate{{{"scale", s.defines() + source, size, {"x", "factor"}}}};
    };
    scale.validate = tune::expect_values("x", doubled, 1e-6);

    tune::tuner tuner(fftrig::cl::make_compute_device(context, device), scale, options);
    std::optional<tune::result> const best = tuner.tune();
    assert(best && tuner.results().size() == 2);
}

int main() {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
    caches(queue);
    callbacks(context, queue);
    tuning(context, device);
}
