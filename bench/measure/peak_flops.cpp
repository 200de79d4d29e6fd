#include "bench/measure/peak_flops.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fftrig::bench {
namespace {

constexpr int chains = 10; // Enough to hide the latency, and few enough for sixteen registers.
constexpr int steps_per_round = 16;
constexpr int attempts = 3;
constexpr double least_seconds = 0.01;
constexpr std::uint64_t most_rounds = 1 << 20;

/// Each chain converges to 2, so no value overflows or goes subnormal. The compiler cannot know
/// that, because `half_value` is an argument.
std::string kernel_source(std::string const& scalar, std::string const& vector) {
    std::string start;
    std::string step;
    std::string sum;
    for (int i = 0; i < chains; ++i) {
        start += fmt::format("{0} x{1} = one * ({2})(ITEM + {1});\n", vector, i, scalar);
        step += fmt::format("x{0} = x{0} * factor + one;\n", i);
        sum += fmt::format(" + x{}", i);
    }
    std::string body;
    for (int i = 0; i < steps_per_round; ++i) {
        body += step;
    }
    return fmt::format("KERNEL multiply_add(GLOBAL {0}* out, float half_value, u64 rounds) {{\n"
                       "{0} factor = ({1})half_value, one = factor + factor;\n{2}"
                       "for (u64 i = 0; i < rounds; ++i) {{\n{3}}}\nout[ITEM] = one{4};\n}}\n",
                       vector, scalar, start, body, sum);
}

double rate_of(verify::device& dev, std::string const& scalar, std::size_t scalar_bytes,
               std::size_t lanes) {
    std::size_t const items = dev.description().info.type == device_type::cpu ? 1 << 16 : 1 << 21;
    auto const program =
        dev.compile(kernel_source(scalar, lanes == 1 ? scalar : scalar + std::to_string(lanes)));
    verify::buffer const out = dev.allocate(items * lanes * scalar_bytes);
    auto const seconds_for = [&](std::uint64_t rounds) {
        dev.start_timer();
        program("multiply_add", items, {out.native(), 0.5F, rounds});
        dev.stop_timer();
        return dev.take_timed_seconds();
    };

    std::uint64_t rounds = 1;
    seconds_for(rounds); // Drivers finish compiling at the first launch.
    while (rounds < most_rounds && seconds_for(rounds) < least_seconds) {
        rounds *= 2;
    }
    double best = seconds_for(rounds);
    for (int attempt = 1; attempt < attempts; ++attempt) {
        best = std::min(best, seconds_for(rounds));
    }
    return 2.0 * chains * steps_per_round * static_cast<double>(rounds * items * lanes) / best;
}

/// A CPU needs explicit vectors, and does not say which width is its fastest.
double best_rate(verify::device& dev, std::string const& scalar, std::size_t bytes) {
    if (dev.description().info.type != device_type::cpu) {
        return rate_of(dev, scalar, bytes, 1);
    }
    return std::max(rate_of(dev, scalar, bytes, 32 / bytes),
                    rate_of(dev, scalar, bytes, 64 / bytes));
}

} // namespace

peak_flops measure_peak_flops(verify::device& dev) {
    // In two rounds, since a device that was idle takes a while to reach its speed.
    peak_flops peak;
    for (int round = 0; round < 2; ++round) {
        peak.in_single =
            std::max(peak.in_single.value_or(0), best_rate(dev, "float", sizeof(float)));
        if (dev.description().has_double) {
            peak.in_double =
                std::max(peak.in_double.value_or(0), best_rate(dev, "double", sizeof(double)));
        }
    }
    return peak;
}

} // namespace fftrig::bench
