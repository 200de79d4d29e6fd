#include "planner/lanes.hpp"

#include "planner/factoring.hpp"
#include "planner/tiling.hpp"

#include <algorithm>
#include <bit>

namespace fftrig {

namespace {

/// Lanes share every index but their address, so nothing else may vary along their dimension.
bool only_moves_address(pass const& p, dimension const& d) {
    auto const runs_forwards = [&](view const& v) {
        return static_cast<std::int64_t>(v.address[d.label]) >= 0;
    };
    return !d.is_transformed() && runs_forwards(p.in) && runs_forwards(p.out) &&
           std::ranges::all_of(positions_of(p), [&](form const* f) { return (*f)[d.label] == 0; });
}

/// Conversions, like callbacks, take one element at a time.
bool takes_vectors(view const& v) {
    return v.find<operation::callback>() == nullptr && !is_narrow(v.element.part);
}

} // namespace

lane_choice choose_lanes(pass const& p, u64 slots, target const& on) {
    if (p.array_slots > 0) {
        auto const widest = std::ranges::max_element(p.dimensions, {}, &dimension::fixed_lanes);
        return {widest->fixed_lanes, static_cast<std::size_t>(widest - p.dimensions.begin())};
    }
    bool const owns_slabs = std::ranges::any_of(p.dimensions, &dimension::indivisible);
    if (on.device.type != device_type::cpu || !takes_vectors(p.in) || !takes_vectors(p.out) ||
        owns_slabs) {
        return {};
    }
    u64 const room = std::min<u64>(on.device.local_memory_size, on.prefer.max_lane_tile_bytes);
    u64 const fitting = room / (slots * complex_bytes(p.fp));
    u64 const lanes = std::bit_floor(std::clamp<u64>(std::min(on.prefer.lanes, fitting), 1, 8));
    for (std::size_t const i : by_rising_stride(p, p.time_side())) {
        dimension const& d = p.dimensions[i];
        bool const fills_lanes =
            d.role == role::open_batch || 4 * d.extent > 3 * round_up(d.extent, lanes);
        if (only_moves_address(p, d) && fills_lanes) {
            return {lanes, i};
        }
    }
    return {};
}

void add_vector_factors(tiled_pass& k, target const& on) {
    // Seen from one lane, the tensor and the memory are that many times smaller.
    pass one_lane = k;
    dimension& along = one_lane.dimensions[k.lane_dimension];
    along.extent = ceil_div(along.extent, k.lanes);
    along.fixed_block /= k.lanes;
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
