#pragma once

#include "fftrig/configuration.hpp"
#include "fftrig/device_info.hpp"

#include <cstddef>

namespace fftrig {

/// Where one side of a transform lies in its buffer.
struct side_layout {
    unsigned rank;         ///< dim + 2.
    tensor_extents shape;  ///< N1 is halved on the complex side of a real transform.
    tensor_extents stride; ///< Elements.
    bool is_complex;
    std::size_t element_size; ///< Bytes.

    /// The number of described elements.
    [[nodiscard]] std::size_t size() const;
    /// The bytes from the first element to the end of the last: the least that a buffer holds.
    [[nodiscard]] std::size_t span_bytes() const;
};

side_layout input_layout(configuration const& cfg);
side_layout output_layout(configuration const& cfg);

/// N1 ... Nd.
std::size_t points_per_transform(configuration const& cfg);

/// The factor that `normalization` and `scale` amount to.
double output_factor(configuration const& cfg);

/// Whether the strides are equal, or form the padded real layout.
bool strides_allow_in_place(configuration const& cfg);

/// Throws `bad_configuration` if no device could run the transform. It is quick and allocates
/// little. The functions above expect a configuration that passes.
void validate(configuration const& cfg);

inline constexpr std::size_t max_small_batch = 64;

/// Whether M is 1, K at most `max_small_batch`, and a transform of at most 4096 points. A GPU runs
/// such a batch with kernels of its own, made for latency.
bool is_small_batch(configuration const& cfg);

/// The least K that gets the same kernels as the configuration's. On a GPU, a small batch is one
/// class, and the others end at 2, 16 and 40 MiB of data. A processor has one class.
std::size_t least_batch_of_class(configuration const& cfg, device_type device);

} // namespace fftrig
