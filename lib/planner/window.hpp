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
    /// The last two take a real transform to a complex one of half the usual length.
    enum class use { plain, real_samples, real_bins };

    u64 from;
    u64 to;
    precision fp;
    use made_for = use::plain;

    /// The shortest that the longer period may be.
    static u64 least_fine_length(u64 length, precision fp);

    [[nodiscard]] u64 length() const { return std::min(from, to); }
    [[nodiscard]] u64 fine_length() const { return std::max(from, to); }
    /// The length that a plain window would need in its place.
    [[nodiscard]] u64 plain_length() const {
        return fine_length() * (made_for == use::plain ? 1 : 2);
    }
    /// How many samples make one new one. It is even.
    [[nodiscard]] u64 taps() const;

    /// New sample j lies (j `from` + `start`) / `grid` old ones from the beginning.
    [[nodiscard]] u64 grid() const { return made_for == use::real_bins ? 2 * to : to; }
    [[nodiscard]] u64 start() const { return made_for == use::real_bins ? from / 2 : 0; }
    /// Of the remainder of that division, which says where it lies between two old ones.
    [[nodiscard]] centring offsets() const;
    /// For a tap of the first half. Its mirror image has the opposite odd part.
    [[nodiscard]] even_and_odd weight(u64 tap) const;
    /// For real samples, the sum is then multiplied by (even + odd) + i sign (even - odd).
    [[nodiscard]] even_and_odd turn() const;

    /// Of a bin's number.
    [[nodiscard]] centring bins() const;
    /// A bin is restored by the factor even + i sign odd. Only real bins have an odd part.
    [[nodiscard]] even_and_odd correction() const;
};

} // namespace fftrig
