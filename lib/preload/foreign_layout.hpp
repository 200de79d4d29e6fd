#pragma once

#include "fftrig/transform_spec.hpp"

#include <cstdint>
#include <optional>

// The ways in which FFTW and cuFFT describe arrays. They need neither library.
namespace fftrig::preload {

/// As `fftw_iodim64`. Strides count the elements of their side.
struct foreign_axis {
    std::int64_t length;
    std::int64_t input_stride;
    std::int64_t output_stride;
};

/// Gives the spec these axes. Throws `bad_configuration` for a negative length.
void set_axes(transform_spec& spec, std::vector<foreign_axis> const& transformed,
              std::vector<foreign_axis> const& batches);

/// The arguments of `fftw_plan_many_dft` and `cufftPlanMany`.
struct many_layout {
    struct side {
        std::vector<std::int64_t> embed = {}; ///< Empty for the array's own extents.
        std::int64_t stride = 1;
        std::optional<std::int64_t> distance = {}; ///< By default, arrays follow each other.
    };

    std::vector<std::int64_t> lengths;
    std::int64_t batch = 1;
    side input = {};
    side output = {};
};

/// The spec must have its types and placement.
void set_axes(transform_spec& spec, many_layout const& layout);

} // namespace fftrig::preload
