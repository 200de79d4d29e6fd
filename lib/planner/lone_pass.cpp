#include "planner/lone_pass.hpp"

#include "planner/cost.hpp"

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

/// The model knows nothing of the taps here either. A thread has few samples under way, so small
/// groups with few stages do best.
target for_resampling_on_load(target on, pass const& p) {
    bool const is_single = on.fp == precision::f32;
    u64 const usual_radix = std::exchange(
        on.prefer.max_radix, std::min<u64>(is_single ? 32 : 16, register_points(on.fp, on.device)));
    if (pass_cost(p.dimensions, 1, on, p.untangling ? p.untangling->columns : 0) == impossible) {
        on.prefer.max_radix = usual_radix; // The pass was found to fit with that.
    }
    on.prefer.segment_bytes = is_single && p.resampling()->in_pairs ? 64 : 128;
    on.prefer.points_per_thread = 4;
    on.prefer.thread_percent = 100;
    on.prefer.ample_registers = is_single ? 64 : 128;
    on.prefer.even_blocks = on.prefer.spares_power = false;
    on.sweeps = 0;
    return on;
}

} // namespace

target for_lone_pass(pass const& p, target on) {
    if (has_few_far_rows(p) && !on.is_pinned(&preferences::segment_bytes)) {
        on.prefer.segment_bytes = std::max(on.prefer.segment_bytes, on.prefer.far_segment_bytes);
    }
    if (p.resampling() == nullptr) {
        return on;
    }
    return p.only_resamples() ? for_resampling(std::move(on), p.resampling()->shape)
                              : for_resampling_on_load(std::move(on), p);
}

} // namespace fftrig
