#pragma once

#include "core/arithmetic.hpp"
#include "fftrig/configuration.hpp"

#include <algorithm>
#include <vector>

namespace fftrig {

/// Its coefficients, from the constant one up.
using polynomial = std::vector<double>;

/// A whole number as a small real: its distance from `centre`, times `step`. The step
/// is a power of two, so that nothing is rounded.
struct centring {
    double centre;
    double step;
};

/// The function even(v^2) + v odd(v^2) of a centred number v.
struct even_and_odd {
    polynomial even;
    polynomial odd;
};

/// A Kaiser-Bessel window, with which one period of a signal is taken from `from` samples to `to`.
/// It weakens the bins of the shorter period by known factors, and leaves of their images less
/// than a rounding error. See algorithms/resampled.cpp.
struct window {
    u64 from;
    u64 to;
    precision fp;

    /// The shortest that the longer period may be.
    static u64 least_fine_length(u64 length, precision fp);

    [[nodiscard]] u64 length() const { return std::min(from, to); }
    [[nodiscard]] u64 fine_length() const { return std::max(from, to); }
    /// How many samples make one new one. It is even.
    [[nodiscard]] u64 taps() const;
    /// Rows share their weights, as far as a thread's registers can hold their taps.
    [[nodiscard]] u64 rows_at_once() const { return taps() > 8 ? 2 : 4; }

    /// Of the remainder of j `from` / `to`, which says where new sample j lies between two old
    /// ones.
    [[nodiscard]] centring offsets() const;
    /// For a tap of the first half. Its mirror image has the opposite odd part.
    [[nodiscard]] even_and_odd weight(u64 tap) const;

    /// The power of two that makes a bin's number small.
    [[nodiscard]] double bin_step() const;
    /// The factor that restores a bin, in the square of its number times that step.
    [[nodiscard]] polynomial correction() const;
};

} // namespace fftrig
