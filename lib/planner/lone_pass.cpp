#include "planner/lone_pass.hpp"

#include "planner/cost.hpp"

#include <algorithm>
#include <bit>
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
target for_resampling(target on, pass const& p) {
    constexpr u64 threads = 128;
    if (on.device.type != device_type::cpu) {
        u64 const rows = p.dimensions.back().fixed_block;
        on.prefer.points_per_thread = rows;
        on.prefer.tile_bytes = threads * rows * complex_bytes(on.fp);
        on.prefer.thread_percent = 100;
        on.prefer.ample_registers = 64;
        on.prefer.even_blocks = on.prefer.for_latency = false;
        on.sweeps = 0;
    }
    return on;
}

/// A value that the tuner has pinned stays.
void suggest(target& on, preference which, u64 value) {
    on.prefer.set(which, on.is_pinned(which) ? on.prefer.get(which) : value);
}

/// What so many bytes of a tile take in memory, where each value may be one real.
u64 bytes_in_memory(u64 tile_bytes, pass const& p, side s) {
    return tile_bytes * element_bytes(p, s) / complex_bytes(p.fp);
}

/// Whether it transforms only the first digit.
bool has_columns(pass const& p) {
    return p.out.find<operation::twiddle>() != nullptr;
}

/// A tile of several rows has fewer weights to compute, but fills a compute unit sooner.
u64 rows_worth_sharing(pass const& p, target const& on) {
    bool const is_single = on.fp == precision::f32;
    window const& shape = p.resampling()->shape;
    if (p.resamples_interleaved_rows()) {
        return has_columns(p) && shape.taps() > 8 ? 2 : 1; // Their neighbours need the room.
    }
    if (!has_columns(p)) {
        u64 const room = on.device.local_memory_size * (is_single ? 1 : 2) / 3;
        return std::clamp<u64>(std::bit_floor(room / (shape.to * complex_bytes(on.fp))), 1, 4);
    }
    // A row that is left over takes a fifth longer, and a long one may be the whole batch.
    return !is_single && (on.batches.first > 1 || shape.taps() > 8) ? 2 : 1;
}

/// The model knows nothing of the taps here either. A thread has few samples under way, so small
/// groups with few stages do best.
target for_resampling_on_load(target on, pass const& p) {
    bool const is_single = on.fp == precision::f32;
    bool const is_large_batch = on.work == work_class::large;
    u64 const usual_radix = on.prefer.max_radix;
    suggest(on, &preferences::max_radix,
            std::min<u64>(is_single ? 32 : 16, register_points(on.fp, on.device)));
    if (pass_cost(p.dimensions, 1, on) == impossible) {
        on.prefer.max_radix = usual_radix; // The pass was found to fit with that.
    }
    suggest(on, &preferences::resampled_rows, is_large_batch ? rows_worth_sharing(p, on) : 1);
    suggest(on, &preferences::segment_bytes, bytes_in_memory(on.device.line_bytes, p, side::in));
    if (is_large_batch && has_columns(p)) {
        // The many taps of real samples take fewer lines if a warp has more columns.
        suggest(on, &preferences::tile_bytes,
                p.in.stored().is_real ? 16384 * on.prefer.resampled_rows : 8192);
    }
    suggest(on, &preferences::points_per_thread, is_large_batch ? 16 : 4);
    suggest(on, &preferences::thread_percent, 100);
    suggest(on, &preferences::ample_registers, is_single ? 64 : 128);
    suggest(on, &preferences::even_blocks, has_columns(p));
    on.prefer.spares_power = false;
    on.sweeps = 0;
    return on;
}

target for_end_of_resampling(target on, pass const& p) {
    if (p.out.stored().is_real) {
        suggest(on, &preferences::segment_bytes,
                bytes_in_memory(on.prefer.segment_bytes, p, side::out));
    }
    if (on.fp == precision::f64) {
        on.prefer.spare_registers = 56; // For the polynomials.
    }
    if (p.resamples_interleaved_rows()) {
        // The model would make their tiles too wide.
        on.pinned.emplace_back(&preferences::segment_bytes);
    }
    return on;
}

} // namespace

target for_lone_pass(pass const& p, target on) {
    if (has_few_far_rows(p)) {
        suggest(on, &preferences::segment_bytes,
                std::max(on.prefer.segment_bytes, on.prefer.far_segment_bytes));
    }
    if (p.resampling() == nullptr) {
        return p.ends_resampling() ? for_end_of_resampling(std::move(on), p) : on;
    }
    return p.only_resamples() ? for_resampling(std::move(on), p)
                              : for_resampling_on_load(std::move(on), p);
}

} // namespace fftrig
