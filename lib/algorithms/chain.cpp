#include "algorithms/chain.hpp"

#include "planner/lanes.hpp"
#include "planner/tiling.hpp"

namespace fftrig {

namespace {

struct linked_passes {
    solution passes;
    u64 slots = 0; ///< Of the array and of the largest tile.
};

/// The batches' blocks are fixed.
linked_passes link(subproblem p, std::vector<dimension> const& shape, bool is_real,
                   chain_maker const& make, target const& on) {
    view array{{buffer::local}, {scalar_of(p.fp), is_real}};
    u64 size = 1;
    bool is_padded = false;
    for (std::size_t const i : by_rising_stride(p, side::in)) {
        dimension const& d = p.dimensions[i];
        u64 const extent = d.is_transformed() ? shape[i].extent : d.fixed_block / d.fixed_lanes;
        // Rows an odd stride apart reach every bank. A second gap would undo that.
        if (!is_padded && size >= 8 && extent > 1) {
            size |= 1;
            is_padded = true;
        }
        array.address.set(d.label, d.fixed_lanes > 1 ? 0 : size);
        size *= extent;
    }
    p.array_slots = ceil_div(size, is_real ? 2 : 1);

    linked_passes linked{make(p, array)};
    for (pass& each : linked.passes.passes) {
        u64 slots = slots_of(each, on);
        for (dimension& d : each.dimensions) {
            d.fixed_block = d.is_transformed() || d.counts_units ? d.fixed_block : d.extent;
            slots *= d.is_transformed() ? 1 : d.fixed_block / d.fixed_lanes;
        }
        bool const is_copy = std::ranges::none_of(each.dimensions, &dimension::is_transformed);
        linked.slots = std::max(linked.slots, p.array_slots + (is_copy ? 0 : slots));
    }
    return linked;
}

subproblem with_blocks(subproblem p, std::vector<u64> const& blocks) {
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        dimension& d = p.dimensions[i];
        d.counts_units = !d.is_transformed();
        d.fixed_block = d.counts_units ? blocks[i] : 0;
    }
    return p;
}

} // namespace

solution chain(subproblem const& p, std::vector<dimension> const& shape, bool is_real,
               chain_maker const& make, target const& on) {
    std::vector<u64> blocks(p.dimensions.size(), 1);
    linked_passes const one = link(with_blocks(p, blocks), shape, is_real, make, on);
    std::optional<tile_fit> const fit = fit_tile(one.slots, neighbours_of(p), on);
    if (one.passes.cost == impossible || !fit ||
        one.slots * complex_bytes(p.fp) > 2 * on.prefer.max_transform_bytes) {
        return {};
    }

    lane_choice const vectors = choose_lanes(p, one.slots, on);
    if (vectors.lanes > 1) {
        blocks[vectors.dimension] = vectors.lanes;
    } else {
        blocks = choose_blocks(p, one.slots, 2 * on.prefer.tile_bytes, true, on);
    }
    for (;;) {
        subproblem blocked = with_blocks(p, blocks);
        blocked.dimensions[vectors.dimension].fixed_lanes = vectors.lanes;
        linked_passes const all = link(blocked, shape, is_real, make, on);
        if (all.slots * vectors.lanes * complex_bytes(p.fp) <= on.device.local_memory_size) {
            return {fit->cost, all.passes.passes};
        }
        *std::ranges::max_element(blocks) /= 2; // The array's padding has tipped it over.
    }
}

solution chain_groups(subproblem const& p, std::vector<axis_group> const& groups, bool rest_is_real,
                      solver* one_pass, target const& on) {
    axis_group done = groups.front();
    std::vector<dimension> shape = shape_after(p, done);
    for (std::size_t g = 1; g + 1 < groups.size(); ++g) {
        done.insert(done.end(), groups[g].begin(), groups[g].end());
        std::ranges::transform(shape, shape_after(p, done), shape.begin(),
                               [](auto a, auto b) { return a.extent < b.extent ? b : a; });
    }
    auto const make = [&](subproblem rest, view const& array) {
        solution passes{0};
        for (std::size_t g = 0; g + 1 < groups.size() && passes.cost < impossible; ++g) {
            halves const both = divide_at(rest, groups[g], array);
            passes += one_pass(both.head, on);
            rest = both.tail;
        }
        return passes += one_pass(rest, on);
    };
    return chain(p, shape, rest_is_real, make, on);
}

} // namespace fftrig
