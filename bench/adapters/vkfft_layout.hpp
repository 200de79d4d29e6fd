#pragma once

#include "problem.hpp"

#include <vector>

namespace fftrig::adapters {

/// A problem in VkFFT's terms. Its first axis is contiguous, and stride i is that of the axis
/// after axis i; after the last comes the batch.
struct vkfft_layout {
    std::vector<std::size_t> lengths;
    bool first_is_batch = false; ///< VkFFT's way to a double batch is an axis that it omits.
    std::size_t batch = 1;
    std::vector<std::size_t> in_strides;
    std::vector<std::size_t> out_strides;
};

/// Throws `refusal` if VkFFT, built for `most_axes`, cannot express the problem.
vkfft_layout to_vkfft_layout(problem const& p, std::size_t most_axes);

} // namespace fftrig::adapters
