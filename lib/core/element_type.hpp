#pragma once

#include "core/arithmetic.hpp"
#include "fftrig/configuration.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <string_view>

namespace fftrig {

constexpr u64 real_bytes(precision fp) {
    return fp == precision::f32 ? sizeof(float) : sizeof(double);
}

constexpr u64 complex_bytes(precision fp) {
    return 2 * real_bytes(fp);
}

/// How memory holds one real number. Those after the first two are *narrow*: a kernel converts
/// them as it loads and stores.
enum class scalar : std::uint8_t { f32, f64, f16, bf16, i8, u8, i16, u16 };

inline constexpr std::array<std::string_view, 8> scalar_names = {"f32", "f64", "f16", "bf16",
                                                                 "i8",  "u8",  "i16", "u16"};

constexpr std::string_view name_of(scalar s) {
    return scalar_names[static_cast<std::size_t>(s)];
}

constexpr u64 bytes_of(scalar s) {
    return std::array<u64, 8>{4, 8, 2, 2, 1, 1, 2, 2}[static_cast<std::size_t>(s)];
}

constexpr bool is_narrow(scalar s) {
    return s >= scalar::f16;
}

constexpr bool is_integer(scalar s) {
    return s >= scalar::i8;
}

constexpr scalar scalar_of(precision fp) {
    return fp == precision::f32 ? scalar::f32 : scalar::f64;
}

/// How a buffer stores one element.
struct element_type {
    scalar part = scalar::f32;
    bool is_real = false;
    bool is_split = false; ///< The imaginary parts are an array of their own.

    /// In one array.
    [[nodiscard]] u64 bytes() const { return bytes_of(part) * (is_real || is_split ? 1 : 2); }
    /// Whether memory holds it as the kernels do.
    [[nodiscard]] bool is_native() const { return !is_narrow(part) && !is_split; }
    bool operator==(element_type const&) const = default;
};

inline bool is_finite_in(precision fp, double x) {
    return std::abs(x) <= (fp == precision::f32 ? std::numeric_limits<float>::max()
                                                : std::numeric_limits<double>::max());
}

} // namespace fftrig
