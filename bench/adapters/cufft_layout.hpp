#pragma once

#include "problem.hpp"

#include <vector>

namespace fftrig::adapters {

/// A problem in the terms of cuFFT's advanced data layout. It needs no CUDA, and so can be
/// tested anywhere.
struct cufft_layout {
    struct side {
        std::vector<long long> embed; ///< Empty for cuFFT's basic layout.
        long long stride = 1;
        long long distance = 1;
        std::size_t bytes_per_call = 0;
    };

    std::vector<long long> lengths; ///< Slowest first.
    long long batch = 1;
    std::size_t calls = 1; ///< cuFFT has one batch axis, so the host loops over the other.
    side input;
    side output;
};

/// The layout with the fewest calls. Throws `refusal` if there is none.
cufft_layout to_cufft_layout(problem const& p);

struct cufft_pass {
    cufft_layout layout;
    fftrig_adapter_type type;
    void* input;
    void* output;
};

/// One plan or, if that takes more calls, one for each run of neighbouring axes.
std::vector<cufft_pass> to_cufft_passes(problem const& p);

} // namespace fftrig::adapters
