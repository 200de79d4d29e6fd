#pragma once

#include "harness/device/array_place.hpp"

#include <cmath>

namespace fftrig::bench {

inline std::size_t batch_size(any_transform const& transform) {
    auto const& p = transform.get();
    return p.axes.front().length * (p.middle_points() / p.points()) * p.batch_count();
}

/// Input, filter and output, without gaps: the least that any algorithm moves.
inline std::size_t bytes_moved(any_transform const& transform) {
    auto const& p = transform.get();
    return verify::place_of(p, side::in).data_bytes() + verify::filter_bytes(p) +
           verify::place_of(p, side::out).data_bytes();
}

/// Read plus written by the case's copy: `bytes_moved`, rounded up to whole 16-byte words.
inline std::size_t bytes_copied(any_transform const& transform) {
    return (bytes_moved(transform) + 31) / 32 * 32;
}

/// By benchFFT's convention, and not a count of real operations.
inline double nominal_flops(any_transform const& transform) {
    auto const& p = transform.get();
    auto const points = static_cast<double>(p.points());
    return (p.is_real() ? 2.5 : 5) * (p.has_filter() ? 2 : 1) * points * std::log2(points) *
           static_cast<double>(batch_size(transform));
}

} // namespace fftrig::bench
