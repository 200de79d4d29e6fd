// An FIR filter bank in one kernel: each block of 16-bit samples goes through every filter. The
// plan converts the samples, pads them with zeros, and writes only the results that are wanted.
#include "first_device.hpp"

#include <cmath>
#include <cstdint>
#include <cstdio>

namespace {

constexpr std::size_t blocks = 10;
constexpr std::size_t samples = 200;
constexpr std::size_t filters = 8;
constexpr std::size_t taps = 33;
constexpr std::size_t results = samples + taps - 1;
constexpr std::size_t length = 256; // At least `results`, so that nothing wraps around.

std::vector<float> run_bank(first_device const& device, std::vector<std::int16_t> const& x,
                            std::vector<float> const& h) {
    using namespace fftrig;
    transform_spec responses{{filters, length}, {1}, dtype::float32};
    responses.input_shape = {filters, taps};
    auto const spectra = device.zeros<float>(2 * filters * (length / 2 + 1));
    device.plan(responses).enqueue(device.queue(), device.upload(h).get(), spectra.get());

    transform_spec bank{{blocks, filters, length}, {2}, dtype::int16};
    bank.filtering = filtering::convolve;
    bank.channel_axes = {1};
    bank.input_shape = {blocks, filters, samples};
    bank.input_strides = {samples, 0, 1}; // All filters read the same samples.
    bank.output_shape = {blocks, filters, results};

    cl::execute_options options;
    options.filter = spectra.get();
    options.scale = 1.0 / 32768;
    auto const y = device.zeros<float>(blocks * filters * results);
    device.plan(bank).enqueue(device.queue(), device.upload(x).get(), y.get(), options);
    return device.download<float>(y, blocks * filters * results);
}

} // namespace

int main() try {
    std::vector<std::int16_t> x(blocks * samples);
    for (std::size_t i = 0; i < x.size(); ++i) {
        x[i] = static_cast<std::int16_t>(30000 * std::sin(i * i % 1009));
    }
    std::vector<float> h; // Cosines of rising pitch under a Hann window.
    for (std::size_t f = 0; f < filters; ++f) {
        for (std::size_t t = 0; t < taps; ++t) {
            double const window = std::pow(std::sin(M_PI * static_cast<double>(t) / (taps - 1)), 2);
            h.push_back(
                static_cast<float>(window * std::cos(M_PI * static_cast<double>(f * t) / filters)));
        }
    }

    std::vector<float> const y = run_bank(first_device(), x, h);
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < y.size(); ++i) {
        std::size_t const row = i / results;
        double sum = 0;
        for (std::size_t t = 0; t < taps; ++t) {
            std::size_t const n = i % results - t;
            sum += n < samples
                       ? h[row % filters * taps + t] * (x[row / filters * samples + n] / 32768.0)
                       : 0;
        }
        wrong += std::abs(y[i] - sum) < 1e-5 ? 0 : 1;
    }
    std::printf("%zu of %zu results differ from the plain sum\n", wrong, y.size());
    return wrong == 0 ? 0 : 1;
} catch (std::exception const& e) {
    std::fprintf(stderr, "%s\n", e.what());
    return 2;
}
