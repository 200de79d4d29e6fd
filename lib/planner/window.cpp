#include "planner/window.hpp"

#include "core/roots.hpp"

#include <bit>
#include <cmath>
#include <functional>
#include <numbers>

namespace fftrig {

namespace {

using wide = long double;
using wide_function = std::function<wide(wide)>;

constexpr wide pi = std::numbers::pi_v<wide>;

/// The sum over k of x^k / (d(1) ... d(k)).
template <typename Divisor>
wide power_series(wide x, Divisor d) {
    wide sum = 1;
    for (wide k = 1, term = 1; std::abs(term) > std::abs(sum) * 1e-21L; ++k) {
        sum += term *= x / d(k);
    }
    return sum;
}

wide bessel_i0_of_root(wide square) {
    return power_series(square, [](wide k) { return 4 * k * k; });
}

/// sinh(s) / s.
wide sinhc_of_root(wide square) {
    return power_series(square, [](wide k) { return 2 * k * (2 * k + 1); });
}

/// Kaiser's parameter, squared. The main lobe ends just before the first image of a bin.
wide beta_squared(window const& w) {
    wide const first_image = wide(w.fine_length()) - wide(w.length()) / 2;
    wide const beta = 0.99L * pi * wide(w.taps()) * first_image / wide(w.from);
    return beta * beta;
}

/// Chebyshev's series for a function on [0, top], up to its last term that matters.
polynomial fit(wide_function const& f, wide top, precision fp) {
    constexpr u64 nodes = 24;
    wide const negligible = fp == precision::f32 ? 0x1p-25L : 0x1p-55L;
    static auto const cosines = [] {
        std::array<wide, 4 * nodes> all{};
        for (u64 i = 0; i < all.size(); ++i) {
            all[i] = unit_root(i, all.size()).real();
        }
        return all;
    }();
    std::vector<wide> series(nodes);
    for (u64 j = 1; j < 2 * nodes; j += 2) {
        wide const value = f(top * (1 + cosines[j]) / 2);
        for (u64 k = 0; k < nodes; ++k) {
            series[k] += value * cosines[j * k % cosines.size()] * (k == 0 ? 1 : 2) / nodes;
        }
    }
    while (series.size() > 2 && std::abs(series.back()) < negligible) {
        series.pop_back();
    }

    // With y = 2 x / top - 1, T[k + 1] = 2 y T[k] - T[k - 1].
    std::vector<wide> sum(series.size());
    std::vector<wide> before(series.size() + 1);
    std::vector<wide> current = before;
    current[0] = 1;
    for (u64 k = 0; k < series.size(); ++k) {
        for (u64 i = 0; i <= k; ++i) {
            sum[i] += series[k] * current[i];
        }
        for (u64 i = 0; i <= k + 1; ++i) {
            wide const times_y = (i > 0 ? 2 * current[i - 1] / top : 0) - current[i];
            before[i] = (k == 0 ? 1 : 2) * times_y - before[i];
        }
        std::swap(before, current);
    }
    return {sum.begin(), sum.end()};
}

double step_for(u64 count) {
    return 2 / static_cast<double>(std::bit_ceil(count));
}

} // namespace

u64 window::least_fine_length(u64 length, precision fp) {
    return 2 * length + ceil_div(length, fp == precision::f32 ? 25 : 5);
}

u64 window::taps() const {
    bool const single = fp == precision::f32;
    return from < to ? (single ? 4 : 8) : (single ? 8 : 18);
}

centring window::offsets() const {
    return {static_cast<double>(to) / 2, step_for(to)};
}

even_and_odd window::weight(u64 tap) const {
    wide const width = wide(taps());
    wide const beta2 = beta_squared(*this);
    wide const area = width * sinhc_of_root(beta2);
    wide const spacing = wide(to) * offsets().step; // Of the old samples.
    auto const at = [&](wide v) {
        wide const x = (2 * (v / spacing - wide(tap)) + width - 1) / width;
        return bessel_i0_of_root(beta2 * (1 - x * x)) / area;
    };
    auto const part = [&](int parity) {
        auto const of_square = [&](wide square) {
            wide const v = std::sqrt(square);
            return (at(v) + parity * at(-v)) / (parity > 0 ? 2 : 2 * v);
        };
        return fit(of_square, spacing * spacing / 4, fp);
    };
    return {part(1), part(-1)};
}

double window::bin_step() const {
    return step_for(length());
}

polynomial window::correction() const {
    wide const beta2 = beta_squared(*this);
    wide const per_step = pi * wide(taps()) / wide(from) / bin_step();
    wide const gain = sinhc_of_root(beta2) * (from < to ? wide(from) / wide(to) : 1);
    wide const edge = wide(length()) / 2 * bin_step();
    return fit(
        [&](wide square) { return gain / sinhc_of_root(beta2 - per_step * per_step * square); },
        edge * edge, fp);
}

} // namespace fftrig
