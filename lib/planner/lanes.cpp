#include "planner/lanes.hpp"

#include "planner/factoring.hpp"
#include "planner/tiling.hpp"

#include <algorithm>
#include <bit>

namespace fftrig {

namespace {

/// Lanes share every index but their address, so nothing else may vary along their dimension.
bool only_moves_address(pass const& p, dimension const& d) {
    return !d.is_transformed() &&
           std::ranges::all_of(positions_of(p), [&](form const* f) { return (*f)[d.label] == 0; });
}

} // namespace

void choose_lanes(tiled_pass& k, target const& on) {
    pass const& p = k;
    bool const calls_back =
        p.in.find<operation::callback>() != nullptr || p.out.find<operation::callback>() != nullptr;
    bool const owns_slabs = std::ranges::any_of(p.dimensions, &dimension::indivisible);
    if (on.device.type != device_type::cpu || calls_back || owns_slabs) {
        return;
    }
    u64 const room = std::min<u64>(on.device.local_memory_size, on.prefer.max_lane_tile_bytes);
    u64 const fitting = room / (tile_slots(k.factors) * complex_bytes(p.fp));
    k.lanes = std::bit_floor(std::clamp<u64>(std::min(on.prefer.lanes, fitting), 1, 8));
    // K always qualifies, so there is a choice.
    for (std::size_t const i : by_rising_stride(p, k.time_side())) {
        dimension const& d = p.dimensions[i];
        bool const fills_lanes =
            d.role == role::open_batch || 4 * d.extent > 3 * round_up(d.extent, k.lanes);
        if (only_moves_address(p, d) && fills_lanes) {
            k.lane_dimension = i;
            return;
        }
    }
}

void add_vector_factors(tiled_pass& k, target const& on) {
    // Seen from one lane, the tensor and the memory are that many times smaller.
    pass one_lane = k;
    dimension& along = one_lane.dimensions[k.lane_dimension];
    along.extent = ceil_div(along.extent, k.lanes);
    target narrow = on;
    narrow.device.local_memory_size =
        std::min<u64>(on.device.local_memory_size, on.prefer.max_lane_tile_bytes) / k.lanes;
    narrow.prefer.segment_bytes /= k.lanes;

    std::vector<u64> const blocks = choose_blocks(one_lane, tile_slots(k.factors),
                                                  on.prefer.tile_bytes / k.lanes, true, narrow);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        u64 const weight = i == k.lane_dimension ? k.lanes : 1;
        if (blocks[i] * weight > 1) {
            k.factors.push_back({i, blocks[i], method::batch, {blocks[i]}, weight, weight});
        }
    }
}

} // namespace fftrig
