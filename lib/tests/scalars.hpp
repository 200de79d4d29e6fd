#pragma once

#include "core/element_type.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

// Numbers and their bits, by arithmetic, so that it shares nothing with the kernels' conversions.
namespace fftrig::testing {

struct float_format {
    int fraction_bits;
    int bias;
};

constexpr float_format format_of(scalar s) {
    return s == scalar::f16 ? float_format{10, 15} : float_format{7, 127};
}

/// It ignores the bits above the number's own.
inline double from_bits(scalar s, u64 bits) {
    if (!is_narrow(s)) {
        return s == scalar::f64 ? std::bit_cast<double>(bits)
                                : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    }
    u64 const range = u64{1} << 8 * bytes_of(s);
    bits %= range;
    bool const has_sign = bits >= range / 2 && s != scalar::u8 && s != scalar::u16;
    if (is_integer(s)) {
        return static_cast<double>(bits) - static_cast<double>(has_sign ? range : 0);
    }
    auto const [fraction_bits, bias] = format_of(s);
    auto const exponent = static_cast<int>(bits % (range / 2) >> fraction_bits);
    double const fraction = std::ldexp(bits % (u64{1} << fraction_bits), -fraction_bits);
    double const size = exponent > 2 * bias ? (fraction == 0 ? HUGE_VAL : NAN)
                        : exponent == 0     ? std::ldexp(fraction, 1 - bias)
                                            : std::ldexp(1 + fraction, exponent - bias);
    return has_sign ? -size : size;
}

/// Rounds to nearest. An integer must be in range.
inline u64 to_bits(scalar s, double x) {
    if (!is_narrow(s)) {
        return s == scalar::f64 ? std::bit_cast<u64>(x)
                                : std::bit_cast<std::uint32_t>(static_cast<float>(x));
    }
    if (is_integer(s)) {
        return static_cast<u64>(std::llrint(x)) % (u64{1} << 8 * bytes_of(s));
    }
    auto const [fraction_bits, bias] = format_of(s);
    u64 const infinity = static_cast<u64>(2 * bias + 1) << fraction_bits;
    u64 size = std::isnan(x) ? infinity + 1 : infinity;
    if (std::isfinite(x)) {
        int const exponent = std::max(std::ilogb(x), 1 - bias);
        auto const units = std::llrint(std::ldexp(std::abs(x), fraction_bits - exponent));
        size = std::min<u64>((static_cast<u64>(exponent + bias - 1) << fraction_bits) + units,
                             infinity);
    }
    return size + (std::signbit(x) ? 0x8000 : 0);
}

} // namespace fftrig::testing
