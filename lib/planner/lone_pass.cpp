#include "planner/lone_pass.hpp"

#include <algorithm>
#include <utility>

namespace fftrig {

namespace {

/// Whether each row of a tile is a visit to another page of memory, and a tile can be wide.
bool has_few_far_rows(pass const& p) {
    constexpr u64 most_rows = 320;
    constexpr u64 page_bytes = 256 << 10;
    u64 rows = 1;
    for (std::size_t i = 0; i < p.dimensions.size(); ++i) {
        if (!p.dimensions[i].is_transformed()) {
            continue;
        }
        rows *= p.dimensions[i].extent;
        if (std::max(stride_of(p, i, side::in), stride_of(p, i, side::out)) * complex_bytes(p.fp) <
            page_bytes) {
            return false;
        }
    }
    return rows > 1 && rows <= most_rows;
}

/// Each thread makes one new sample of a few rows. The model knows nothing of its taps.
target for_resampling(target on, window const& shape) {
    constexpr u64 threads = 128;
    if (on.device.type != device_type::cpu) {
        on.prefer.points_per_thread = shape.rows_at_once();
        on.prefer.tile_bytes = threads * shape.rows_at_once() * complex_bytes(on.fp);
        on.prefer.thread_percent = 100;
        on.prefer.ample_registers = shape.taps() > 8 ? 255 : 128;
        on.prefer.even_blocks = on.prefer.for_latency = false;
        on.sweeps = 0;
    }
    return on;
}

} // namespace

target for_lone_pass(pass const& p, target on) {
    if (has_few_far_rows(p) && !on.is_pinned(&preferences::segment_bytes)) {
        on.prefer.segment_bytes = std::max(on.prefer.segment_bytes, on.prefer.far_segment_bytes);
    }
    if (p.only_resamples()) {
        return for_resampling(std::move(on), p.resampling()->shape);
    }
    if (p.resampling() != nullptr && p.fp == precision::f32) {
        on.prefer.ample_registers = 64; // Each thread has few samples under way.
    }
    return on;
}

} // namespace fftrig
