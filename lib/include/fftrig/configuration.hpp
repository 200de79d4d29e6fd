#pragma once

#include "fftrig/user_module.hpp"

#include <array>
#include <cstddef>
#include <iosfwd>
#include <string>

namespace fftrig {

/// The value is the size of one real number in bytes.
enum class precision : int { f32 = 4, f64 = 8 };

template <typename T>
struct to_precision;
template <>
struct to_precision<float> {
    static constexpr precision value = precision::f32;
};
template <>
struct to_precision<double> {
    static constexpr precision value = precision::f64;
};
template <typename T>
inline constexpr precision to_precision_v = to_precision<T>::value;

/// The value is the sign of the exponent.
enum class direction : int { forward = -1, backward = 1 };

enum class transform_type : int { c2c, r2c, c2r };
char const* to_string(transform_type type);

/// Which calls of `execute` a plan must serve. `either` serves in place too if the strides allow.
enum class placement : int { either, in_place, out_of_place };

/// Divides by P or its root, where P is the factor of a round trip: N1 ... Nd for Fourier axes.
/// `ortho` is `by_sqrt_points`, and also makes cosine and sine transforms orthogonal, as in SciPy.
enum class normalization : int { none, by_points, by_sqrt_points, ortho };

inline constexpr unsigned max_fft_dim = 3;
inline constexpr unsigned max_tensor_dim = max_fft_dim + 2;

/// One number for each of M, N1..Nd, K. Unused entries are 0.
using tensor_extents = std::array<std::size_t, max_tensor_dim>;

/// Packed column-major strides, with the real side's rows padded to 2 (N1/2 + 1) if `inplace`.
tensor_extents default_istride(unsigned dim, tensor_extents const& shape, transform_type type,
                               bool inplace);
tensor_extents default_ostride(unsigned dim, tensor_extents const& shape, transform_type type,
                               bool inplace);

/// A transform over N1..Nd of a column-major M x N1 x ... x Nd x K tensor.
struct configuration {
    unsigned dim;
    tensor_extents shape;
    precision fp;
    direction dir = direction::forward;
    transform_type type = transform_type::c2c;
    /// Strides count elements of each side's own type.
    tensor_extents istride = default_istride(dim, shape, type, true);
    tensor_extents ostride = default_ostride(dim, shape, type, true);
    user_module callbacks = {};
    fftrig::placement placement = fftrig::placement::either;
    /// The output is multiplied by the normalisation's factor and by `scale`, in the last pass.
    fftrig::normalization normalization = fftrig::normalization::none;
    double scale = 1.0;

    void set_strides_default(bool inplace);
    /// The descriptor, such as `scfo64*1000`. It leaves out callbacks and scaling.
    [[nodiscard]] std::string to_string() const;
};

std::ostream& operator<<(std::ostream& os, configuration const& cfg);

} // namespace fftrig
