#include "core/roots.hpp"

#include <bit>
#include <cmath>
#include <numbers>

namespace fftrig {

wide_complex unit_root(std::uint64_t k, std::uint64_t n) {
    std::uint64_t const eighths = 8 * (k % n);
    std::uint64_t const octant = eighths / n;
    std::uint64_t const beyond = eighths % n;
    bool const from_end = octant % 2 == 1;
    long double const angle = std::numbers::pi_v<long double> / 4 *
                              static_cast<long double>(from_end ? n - beyond : beyond) /
                              static_cast<long double>(n);
    wide_complex root = {std::cos(angle), std::sin(angle)};
    if (from_end) {
        root = {beyond == 0 ? root.real() : root.imag(), root.real()};
    }
    for (std::uint64_t quarter = 0; quarter < octant / 2; ++quarter) {
        root = {-root.imag(), root.real()};
    }
    return root;
}

root_powers::root_powers(std::uint64_t order, int sign)
    : shift_(static_cast<unsigned>(std::bit_width(order)) / 2) {
    auto const power = [&](std::uint64_t k) {
        wide_complex const root = unit_root(k, order);
        return sign < 0 ? std::conj(root) : root;
    };
    std::uint64_t const step = std::uint64_t{1} << shift_;
    for (std::uint64_t k = 0; k < step; ++k) {
        fine_.push_back(power(k));
    }
    for (std::uint64_t k = 0; k < order; k += step) {
        coarse_.push_back(power(k));
    }
}

} // namespace fftrig
