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

/// From the middle of the wanted bins to their edge.
wide half_band(window const& w) {
    return wide(w.length()) / (w.made_for == window::use::real_samples ? 4 : 2);
}

/// Kaiser's parameter, squared. The main lobe ends just before the first image of a bin.
wide beta_squared(window const& w) {
    wide const first_image = wide(std::max(w.from, w.grid())) - half_band(w);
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

/// For a function from -`edge` to `edge`.
even_and_odd fit_parts(wide_function const& f, wide edge, precision fp) {
    auto const part = [&](int parity) {
        auto const of_square = [&](wide square) {
            wide const v = std::sqrt(square);
            return (f(v) + parity * f(-v)) / (parity > 0 ? 2 : 2 * v);
        };
        return fit(of_square, edge * edge, fp);
    };
    return {part(1), part(-1)};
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
    if (from > to) {
        return single ? 8 : 18;
    }
    return u64{single ? 4U : 8U} * (made_for == use::real_samples ? 2 : 1);
}

centring window::offsets() const {
    u64 const lost_in_start = made_for == use::real_bins ? from % 2 : 0;
    return {static_cast<double>(grid() - lost_in_start) / 2, step_for(grid())};
}

even_and_odd window::weight(u64 tap) const {
    wide const width = wide(taps());
    wide const beta2 = beta_squared(*this);
    wide const area = width * sinhc_of_root(beta2);
    wide const spacing = wide(grid()) * offsets().step; // Of the old samples.
    auto const at = [&](wide v) {
        wide const x = (2 * (v / spacing - wide(tap)) + width - 1) / width;
        return bessel_i0_of_root(beta2 * (1 - x * x)) / area;
    };
    return fit_parts(at, spacing / 2, fp);
}

even_and_odd window::turn() const {
    wide const spacing = wide(grid()) * offsets().step;
    auto const at = [&](wide v) { return std::cos(pi / 2 * v / spacing - pi / 4); };
    return fit_parts(at, spacing / 2, fp);
}

centring window::bins() const {
    return {made_for == use::real_samples ? static_cast<double>(from) / 4 : 0, step_for(length())};
}

even_and_odd window::correction() const {
    wide const beta2 = beta_squared(*this);
    wide const gain = sinhc_of_root(beta2) * (from < to ? wide(from) / wide(to) : 1);
    auto const at = [&](wide v) {
        wide const bin = v / bins().step;
        wide const x = pi * wide(taps()) * bin / wide(from);
        wide const angle = made_for == use::real_bins ? pi / 2 * bin / wide(to) : 0;
        return gain / sinhc_of_root(beta2 - x * x) * (std::cos(angle) + std::sin(angle));
    };
    return fit_parts(at, half_band(*this) * bins().step, fp);
}

} // namespace fftrig
