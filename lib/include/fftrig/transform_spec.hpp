#pragma once

#include "fftrig/configuration.hpp"

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

namespace fftrig {

/// The type of an array's elements, by NumPy's names where it has one. `complex32` is two
/// `float16`. Only an input may hold integers.
enum class dtype {
    float32,
    float64,
    float16,
    bfloat16,
    int8,
    uint8,
    int16,
    uint16,
    complex64,
    complex128,
    complex32,
    complex_bfloat16,
    complex_int8,
    complex_uint8,
    complex_int16,
    complex_uint16
};

/// What is computed along an axis. Cosine and sine transforms are those of FFTW and SciPy.
enum class transform_kind { fourier, dct1, dct2, dct3, dct4, dst1, dst2, dst3, dst4 };

/// With a filter, a plan transforms, multiplies by the filter's spectrum or by its conjugate,
/// transforms back, and divides by the number of points.
enum class filtering { none, convolve, correlate };

/// A transform of a row-major array, in the terms of `numpy.fft`. Only the first three members have
/// no default.
struct transform_spec {
    /// The last axis is the fastest. For a real transform it is the shape of the real array, and
    /// the complex one has n / 2 + 1 in place of n along the last Fourier axis of `axes`.
    std::vector<std::size_t> shape = {};
    /// Those to transform. Negative ones count from the end. All others are batches.
    std::vector<int> axes = {};
    std::optional<dtype> input = {};
    /// By default it has the input's precision, or single precision for integers. It is complex,
    /// unless the input is real and is convolved or has no Fourier axis.
    std::optional<dtype> output = {};
    /// Of the Fourier axes. By default it is backward from complex to real, and otherwise forward.
    std::optional<fftrig::direction> direction = {};
    /// One for each axis, in elements and not in bytes. By default an array is packed, except that
    /// in place each axis has room for both sides: a real row for 2 (n / 2 + 1).
    std::vector<std::ptrdiff_t> input_strides = {};
    std::vector<std::ptrdiff_t> output_strides = {};
    /// By default it serves both, but runs out of place between real and complex data.
    std::optional<fftrig::placement> placement = {};
    /// Unlike in NumPy, the backward transform too is unscaled by default.
    fftrig::normalization normalization = fftrig::normalization::none;
    user_module callbacks = {};

    /// One for each of `axes`, or one for all. By default all are Fourier transforms.
    std::vector<transform_kind> kinds = {};
    /// The input's own shape, if it differs. Along a transformed axis, a shorter input is padded
    /// with zeros and a longer one is cut, as by NumPy's `s`.
    std::vector<std::size_t> input_shape = {};
    /// The output's own shape, if only the first results along a transformed axis are wanted.
    std::vector<std::size_t> output_shape = {};
    /// The real parts are one array, and the imaginary parts another with the same strides.
    bool split_input = false;
    bool split_output = false;
    /// The filter is a packed complex array of the spectrum's shape, with 1 along the batches.
    fftrig::filtering filtering = fftrig::filtering::none;
    /// The batches along which the filter has the whole extent instead: one for each channel.
    std::vector<int> channel_axes = {};
};

/// The same transform, for functions that take a `configuration`. Throws `bad_configuration`, also
/// for a transform that a `configuration` cannot hold.
configuration to_configuration(transform_spec const& spec);

struct problem;

/// A parameter that takes any description. Throws `bad_configuration` for an invalid one.
class any_transform {
  public:
    any_transform(transform_spec const& spec);
    any_transform(configuration const& cfg);

    /// The descriptor, such as `scfo64*1000`.
    [[nodiscard]] std::string to_string() const;

    // For the library's own use.
    any_transform(problem const& p);
    [[nodiscard]] problem const& get() const { return *problem_; }

  private:
    std::shared_ptr<problem const> problem_;
};

/// A parameter that takes a `std::vector` of any such description.
struct transform_list {
    template <typename Description>
    transform_list(std::vector<Description> const& given) : all(given.begin(), given.end()) {}

    std::vector<any_transform> all;
};

} // namespace fftrig
