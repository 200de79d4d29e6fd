#pragma once

#include <fftrig/layout.hpp>

#include <cmath>

namespace fftrig::bench {

inline std::size_t batch_size(configuration const& cfg) {
    return cfg.shape[0] * cfg.shape[cfg.dim + 1];
}

/// Input plus output, without gaps: the least that any algorithm moves.
inline std::size_t bytes_moved(configuration const& cfg) {
    side_layout const in = input_layout(cfg);
    side_layout const out = output_layout(cfg);
    return in.size() * in.element_size + out.size() * out.element_size;
}

/// Read plus written by the case's copy: `bytes_moved`, rounded up to whole 16-byte words.
inline std::size_t bytes_copied(configuration const& cfg) {
    return (bytes_moved(cfg) + 31) / 32 * 32;
}

/// By benchFFT's convention, and not a count of real operations.
inline double nominal_flops(configuration const& cfg) {
    auto const points = static_cast<double>(points_per_transform(cfg));
    return (cfg.type == transform_type::c2c ? 5 : 2.5) * points * std::log2(points) *
           static_cast<double>(batch_size(cfg));
}

} // namespace fftrig::bench
