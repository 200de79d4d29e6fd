// Filters signals by fast convolution in two kernels. A load callback pads each signal with zeros,
// and a store callback multiplies its spectrum by the filter's, so neither takes a pass of its own.
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <fftrig/cl/error.hpp>
#include <fftrig/cl/make_plan.hpp>

#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

namespace {

constexpr std::size_t samples = 100;
constexpr std::size_t taps = 29;
constexpr std::size_t padded = samples + taps - 1;
constexpr std::size_t bins = padded / 2 + 1;
constexpr std::size_t signals = 50;

// Offsets follow the plan's strides, which describe the padded signals.
constexpr char const* callbacks = R"(
float pad(global float* in, size_t offset, global void* user) {
    size_t n = offset % PADDED;
    return n < SAMPLES ? in[offset / PADDED * SAMPLES + n] : 0.0f;
}
void filter(global float2* out, size_t offset, float2 x, global void* user) {
    float2 h = ((global float2*)user)[offset % (PADDED / 2 + 1)];
    out[offset] = (float2)(x.x * h.x - x.y * h.y, x.x * h.y + x.y * h.x);
})";

std::vector<float> convolve(cl_context context, cl_command_queue queue, std::vector<float> x,
                            std::vector<float> h) {
    using namespace fftrig;
    auto const buffer = [&](std::size_t floats, float* data = nullptr) {
        cl_int status = CL_SUCCESS;
        cl_mem mem = clCreateBuffer(context, data != nullptr ? CL_MEM_COPY_HOST_PTR : 0,
                                    floats * sizeof(float), data, &status);
        FFTRIG_CL_CHECK(status);
        return shared_handle<cl_mem>(mem, clReleaseMemObject);
    };
    auto const real_transform = [](std::size_t batch, direction dir) {
        configuration cfg = {1,
                             {1, padded, batch},
                             precision::f32,
                             dir,
                             dir == direction::forward ? transform_type::r2c : transform_type::c2r};
        cfg.set_strides_default(/*inplace=*/false);
        return cfg;
    };

    h.resize(padded);
    auto const response = buffer(2 * bins);
    clReleaseEvent(make_plan(real_transform(1, direction::forward), queue)
                       .execute(buffer(padded, h.data()).get(), response.get()));

    std::string const source = "#define SAMPLES " + std::to_string(samples) + "\n#define PADDED " +
                               std::to_string(padded) + callbacks;
    configuration forward = real_transform(signals, direction::forward);
    forward.callbacks = {source.data(), source.size(), "pad", "filter"};
    forward.callbacks.takes_user_data = true;
    opencl_plan to_spectrum = make_plan(forward, queue);
    to_spectrum.set_user_data(response.get());

    configuration backward = real_transform(signals, direction::backward);
    backward.normalization = normalization::by_points;
    opencl_plan to_signal = make_plan(backward, queue);

    auto const spectra = buffer(2 * bins * signals);
    auto const result = buffer(padded * signals);
    clReleaseEvent(to_spectrum.execute(buffer(x.size(), x.data()).get(), spectra.get()));
    clReleaseEvent(to_signal.execute(spectra.get(), result.get()));
    std::vector<float> y(padded * signals);
    FFTRIG_CL_CHECK(clEnqueueReadBuffer(queue, result.get(), CL_TRUE, 0, y.size() * sizeof(float),
                                        y.data(), 0, nullptr, nullptr));
    return y;
}

/// Counts the outputs that differ from the plain sum.
std::size_t count_wrong(std::vector<float> const& x, std::vector<float> const& h,
                        std::vector<float> const& y) {
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < y.size(); ++i) {
        std::size_t const n = i % padded;
        double sum = 0;
        for (std::size_t t = 0; t < taps && t <= n; ++t) {
            sum += n - t < samples ? h[t] * x[i / padded * samples + n - t] : 0;
        }
        wrong += std::abs(y[i] - sum) < 1e-5 ? 0 : 1;
    }
    return wrong;
}

} // namespace

int main() try {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    FFTRIG_CL_CHECK(clGetPlatformIDs(1, &platform, nullptr));
    FFTRIG_CL_CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);

    std::vector<float> x(samples * signals);
    std::vector<float> h(taps);
    for (std::size_t i = 0; i < x.size(); ++i) {
        x[i] = std::sin(static_cast<float>(i * i % 1009));
        h[i % taps] = 1 / static_cast<float>(i % taps + 1);
    }
    std::size_t const wrong = count_wrong(x, h, convolve(context, queue, x, h));
    std::printf("%zu of %zu outputs differ from the plain sum\n", wrong, padded * signals);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return wrong == 0 ? 0 : 1;
} catch (std::exception const& e) {
    std::fprintf(stderr, "%s\n", e.what());
    return 2;
}
