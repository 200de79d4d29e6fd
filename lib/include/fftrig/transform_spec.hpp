#pragma once

#include "fftrig/configuration.hpp"

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

namespace fftrig {

/// The type of an array's elements, by NumPy's names.
enum class dtype { float32, float64, complex64, complex128 };

/// A transform of a row-major array, in the terms of `numpy.fft`. Only the first three members have
/// no default.
struct transform_spec {
    /// The last axis is the fastest. For a real transform it is the shape of the real array, and
    /// the complex one has n / 2 + 1 in place of n along the last of `axes`.
    std::vector<std::size_t> shape = {};
    /// Those to transform. Negative ones count from the end. All others are batches.
    std::vector<int> axes = {};
    std::optional<dtype> input = {};
    /// By default it is complex, in the input's precision.
    std::optional<dtype> output = {};
    /// By default it is backward if the output is real, and otherwise forward.
    std::optional<fftrig::direction> direction = {};
    /// One for each axis, in elements and not in bytes. By default an array is packed, except that
    /// in place the rows of a real one are padded to 2 (n / 2 + 1).
    std::vector<std::ptrdiff_t> input_strides = {};
    std::vector<std::ptrdiff_t> output_strides = {};
    /// By default a complex transform serves both, and a real one runs out of place.
    std::optional<fftrig::placement> placement = {};
    /// Unlike in NumPy, the backward transform too is unscaled by default.
    fftrig::normalization normalization = fftrig::normalization::none;
    user_module callbacks = {};
};

/// The same transform, for functions that take a `configuration`. Throws `bad_configuration`.
configuration to_configuration(transform_spec const& spec);

struct problem;

/// A parameter that takes either description. Throws `bad_configuration` for an invalid one.
class any_transform {
  public:
    any_transform(transform_spec const& spec);
    any_transform(configuration const& cfg);

    /// For the library's own use.
    [[nodiscard]] problem const& get() const { return *problem_; }

  private:
    std::shared_ptr<problem const> problem_;
};

} // namespace fftrig
