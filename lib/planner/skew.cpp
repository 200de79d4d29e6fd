#include "planner/skew.hpp"

#include "planner/stages.hpp"

namespace fftrig {

namespace {

/// A warp whose run is all of a factor would begin and end inside a sector, however it moved. It
/// pays where the cache sets the pace, unless the butterflies have no registers to spare.
bool gains_from_turning(tiled_pass const& k, u64 run, target const& on) {
    stage const& last = k.stages.back();
    return last.what == action::butterfly && run <= on.device.max_subgroup_size() &&
           last.radix < 32 && k.array_slots == 0 &&
           std::ranges::any_of(k.dimensions, &dimension::counts_units);
}

std::optional<skew> skew_to(u64 bytes, tiled_pass const& k, target const& on) {
    u64 const element = element_bytes(k, side::out);
    u64 const sector = bytes / element;
    std::size_t const fastest = by_rising_stride(k, side::out).front();
    u64 within_tile = 0;
    u64 between_tiles = 0;
    for (std::size_t i = 0; i < k.dimensions.size(); ++i) {
        bool const is_one_row =
            k.dimensions[i].role == role::open_batch && k.block(i) == 1 && on.batches.last == 1;
        if (i != fastest && k.dimensions[i].label != image_label && !is_one_row) {
            (k.block(i) > 1 ? within_tile : between_tiles) |= stride_of(k, i, side::out);
        }
    }
    dimension const& d = k.dimensions[fastest];
    if (k.out.address[d.label] != 1 || within_tile % sector != 0 || between_tiles % sector == 0) {
        return std::nullopt;
    }
    if (k.block(fastest) == d.extent) {
        u64 const run = run_bytes(k, k.stages.back(), side::out) / element;
        // Bins are not stored in the order of their tasks.
        if (k.stages.size() == 1 || k.type() != transform_type::c2c || run % sector != 0) {
            return std::nullopt;
        }
        return skew{sector, std::nullopt, gains_from_turning(k, run, on) ? run : 0};
    }
    // A unit's tiles must stay inside it.
    bool const can_move = d.role == role::batch && !d.counts_units && k.block(fastest) < d.extent &&
                          k.block(fastest) % sector == 0;
    return can_move ? std::optional(skew{sector, fastest}) : std::nullopt;
}

} // namespace

std::optional<skew> choose_skew(tiled_pass const& k, target const& on) {
    if (!on.prefer.skews_stores || k.lanes > 1 || k.out.is_local()) {
        return std::nullopt;
    }
    // Each line that a warp touches is a request to the cache, and these passes make too many.
    std::optional<skew> const to_lines = skew_to(on.device.line_bytes, k, on);
    return to_lines && (to_lines->turned_run != 0 || k.mirrors_columns())
               ? to_lines
               : skew_to(on.device.sector_bytes, k, on);
}

} // namespace fftrig
