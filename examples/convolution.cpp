// Callbacks, shown on a fast convolution in two kernels. A load callback pads each signal with
// zeros, and a store callback multiplies its spectrum by the filter's, so neither takes a pass of
// its own. filter_bank.cpp does such work with one plan.
#include "first_device.hpp"

#include <cmath>
#include <cstdio>
#include <string>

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

std::vector<float> convolve(first_device const& device, std::vector<float> const& x,
                            std::vector<float> h) {
    using namespace fftrig;
    h.resize(padded);
    auto const response = device.zeros<float>(2 * bins);
    device.plan({{padded}, {0}, dtype::float32})
        .enqueue(device.queue(), device.upload(h).get(), response.get());

    std::string const source = "#define SAMPLES " + std::to_string(samples) + "\n#define PADDED " +
                               std::to_string(padded) + callbacks;
    transform_spec forward{{signals, padded}, {-1}, dtype::float32};
    forward.callbacks = {source.data(), source.size(), "pad", "filter"};
    forward.callbacks.takes_user_data = true;
    cl::execute_options filtering;
    filtering.user_data = response.get();

    transform_spec backward{{signals, padded}, {-1}, dtype::complex64, dtype::float32};
    backward.normalization = normalization::by_points;

    auto const spectra = device.zeros<float>(2 * bins * signals);
    auto const result = device.zeros<float>(padded * signals);
    device.plan(forward).enqueue(device.queue(), device.upload(x).get(), spectra.get(), filtering);
    device.plan(backward).enqueue(device.queue(), spectra.get(), result.get());
    return device.download<float>(result, padded * signals);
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
    std::vector<float> x(samples * signals);
    std::vector<float> h(taps);
    for (std::size_t i = 0; i < x.size(); ++i) {
        x[i] = std::sin(static_cast<float>(i * i % 1009));
        h[i % taps] = 1 / static_cast<float>(i % taps + 1);
    }
    std::size_t const wrong = count_wrong(x, h, convolve(first_device(), x, h));
    std::printf("%zu of %zu outputs differ from the plain sum\n", wrong, padded * signals);
    return wrong == 0 ? 0 : 1;
} catch (std::exception const& e) {
    std::fprintf(stderr, "%s\n", e.what());
    return 2;
}
