#pragma once

#include "problem.hpp"

namespace fftrig::adapters {

/// A problem as VkFFT wants it: nested axes, fastest first, and then one batch.
struct vkfft_layout {
    std::vector<std::size_t> lengths;
    std::vector<bool> omitted; ///< Those are further batches.
    /// From each axis to the next, and from the last to the batch.
    std::vector<std::size_t> in_strides;
    std::vector<std::size_t> out_strides;
    std::size_t batch = 1;
};

/// Throws `refusal`.
vkfft_layout to_vkfft_layout(problem const& p, std::size_t most_axes);

} // namespace fftrig::adapters
