#include "verify/check/error_bound.hpp"

#include <fftrig/layout.hpp>

#include <algorithm>
#include <cmath>

namespace fftrig::verify {

bool is_smooth(std::size_t n) {
    for (std::size_t const prime : {2, 3, 5, 7, 11, 13}) {
        while (n > 1 && n % prime == 0) {
            n /= prime;
        }
    }
    return n == 1;
}

double error_bound(configuration const& cfg) {
    std::size_t const points = points_per_transform(cfg);
    double const c = is_smooth(points) ? 2 : 4;
    double const u = cfg.fp == precision::f32 ? 0x1p-24 : 0x1p-53;
    return c * u * std::sqrt(std::max(1.0, std::log2(static_cast<double>(points))));
}

} // namespace fftrig::verify
