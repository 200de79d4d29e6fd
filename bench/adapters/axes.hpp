#pragma once

#include <fftrig/configuration.hpp>

#include <vector>

namespace fftrig::bench {

struct axis {
    std::size_t length; ///< For a halved axis, that of the real side.
    std::size_t in_stride;
    std::size_t out_stride;
};

/// A configuration in its simplest form, which gives each peer its best chance: axes of length 1
/// are gone, and M and K are one axis where their strides allow.
struct axes {
    std::vector<axis> transform; ///< N1 first. At least one, and a halved axis always stays.
    std::vector<axis> batch;     ///< At most two.
};

axes simplest_axes(configuration const& cfg);

/// The only batch axis or, without one, an axis of length 1 whose strides span a transform.
axis single_batch_axis(configuration const& cfg, axes const& a);

/// Throws `bad_configuration` for an in-place real transform whose rows are not contiguous. Such
/// rows can share bytes with others, which the GPU peers do not allow for.
void require_separate_real_rows(configuration const& cfg);

} // namespace fftrig::bench
