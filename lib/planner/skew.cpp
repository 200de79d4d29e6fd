#include "planner/skew.hpp"

#include "planner/stages.hpp"

namespace fftrig {

std::optional<skew> choose_skew(tiled_pass const& k, target const& on) {
    u64 const element = element_bytes(k, side::out);
    u64 const sector = on.device.sector_bytes / element;
    if (!on.prefer.skews_stores || k.lanes > 1 || k.out.is_local()) {
        return std::nullopt;
    }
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
        // Bins are not stored in the order of their tasks.
        bool const has_plain_runs =
            k.stages.size() > 1 && k.type() == transform_type::c2c &&
            run_bytes(k, k.stages.back(), side::out) / element % sector == 0;
        return has_plain_runs ? std::optional(skew{sector, std::nullopt}) : std::nullopt;
    }
    // A unit's tiles must stay inside it.
    bool const can_move = d.role == role::batch && !d.counts_units && k.block(fastest) < d.extent &&
                          k.block(fastest) % sector == 0;
    return can_move ? std::optional(skew{sector, fastest}) : std::nullopt;
}

} // namespace fftrig
