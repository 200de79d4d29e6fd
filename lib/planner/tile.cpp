#include "planner/tile.hpp"

#include "planner/factoring.hpp"
#include "planner/lanes.hpp"
#include "planner/stages.hpp"
#include "planner/threads.hpp"
#include "planner/tiling.hpp"

#include <algorithm>
#include <bit>

namespace fftrig {

namespace {

std::vector<factor> transform_factors(pass const& p, target on) {
    // Paired butterflies should be the small ones, at either end.
    on.prefer.largest_radix_first ^= p.untangles(side::in) && on.prefer.untangle_in_butterflies;
    std::vector<factor> factors;
    std::size_t last_dimension_start = 0;
    for (std::size_t i = 0; i < p.dimensions.size(); ++i) {
        u64 const length = p.dimensions[i].extent;
        if (!p.dimensions[i].is_transformed()) {
            continue;
        }
        bool const real = p.dimensions[i].role == role::halved;
        last_dimension_start = factors.size();
        for (factor m : p.filter ? std::vector<factor>{{.length = length,
                                   .how = method::filter,
                                   .radices = choose_radices(length, on.prefer.max_radix, on)}}
                                 : factor_length(length, real, on)) {
            m.dimension = i;
            factors.push_back(m);
        }
    }
    if (!p.halves() && last_dimension_start > 0) {
        // The stages at both ends then work along outer axes, and leave the fastest to the lanes.
        auto const outer = factors.begin() + static_cast<std::ptrdiff_t>(last_dimension_start);
        std::rotate(factors.begin(), outer, outer + 1);
    }
    return factors;
}

factor batch_factor(std::size_t dimension, u64 block) {
    return {.dimension = dimension, .length = block, .how = method::batch, .radices = {block}};
}

/// Moves the block of K, which no extent constrains, to where it leaves the fewest threads idle and
/// ends on a cache line.
void even_out_tasks(std::vector<factor>& factors, std::size_t open, target const& on) {
    u64 const wanted = factors[open].length;
    u64 const transform_bytes = tile_slots(factors) / wanted * complex_bytes(on.fp);
    u64 const room = on.device.local_memory_size / transform_bytes;
    auto const waste_with = [&](u64 block) {
        factors[open] = batch_factor(factors[open].dimension, block);
        double const straddling = block * transform_bytes % on.device.line_bytes == 0 ? 0 : 0.05;
        return choose_threads(transform_stages(factors), block * transform_bytes, on).waste +
               straddling;
    };
    u64 const leap = std::bit_ceil(ceil_div(wanted, 32));
    u64 best = wanted;
    double least = waste_with(wanted);
    for (u64 block = wanted - wanted / 4; block <= std::min(room, wanted + wanted / 3);
         block += block % leap == 0 ? leap : 1) {
        if (double const waste = waste_with(block); waste < least - 0.01) {
            least = waste;
            best = block;
        }
    }
    factors[open] = batch_factor(factors[open].dimension, best);
}

void add_batch_factors(tiled_pass& k, target const& on) {
    std::size_t const stages = transform_stages(k.factors).size();
    u64 const slots = tile_slots(k.factors);
    bool const staged =
        stages > 1 || k.untangling || slots * complex_bytes(on.fp) <= on.device.local_memory_size;
    bool const convolves = std::any_of(k.factors.begin(), k.factors.end(), [](factor const& m) {
        return m.how == method::rader || m.how == method::bluestein;
    });
    u64 const wanted_bytes = convolves ? on.prefer.convolution_tile_bytes : on.prefer.tile_bytes;
    std::vector<u64> const blocks = choose_blocks(k, slots, wanted_bytes, staged, on);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        if (blocks[i] > 1) {
            k.factors.push_back(batch_factor(i, blocks[i]));
        }
    }
    // K is the last dimension. If it is not the slowest too, its block is there to fill segments.
    std::size_t const open = blocks.size() - 1;
    if (stages > 0 && blocks[open] > 1 && k.dimensions[open].fixed_block == 0 &&
        by_rising_stride(k, side::in).back() == open) {
        even_out_tasks(k.factors, k.factors.size() - 1, on);
    }
}

/// Its rows share the weights of their new samples, as far as they fit one tile.
void take_several_rows(tiled_pass& k, target const& on) {
    u64 row_bytes = tile_slots(k.factors) * complex_bytes(k.fp);
    for (dimension const& d : k.dimensions) {
        row_bytes *= d.indivisible ? d.extent : 1;
    }
    u64 const rows = std::min(on.prefer.resampled_rows, on.device.local_memory_size / row_bytes);
    if (rows > 1 && by_rising_stride(k, side::in).back() + 1 == k.dimensions.size()) {
        k.dimensions.back().fixed_block = rows;
    }
}

void share_weights(tiled_pass& k) {
    stage& first = k.stages.front();
    if (first.is_copy() && k.lanes == 1 && k.dimensions.back().fixed_block > 1) {
        first.rows = k.factors.back().length;
        std::erase_if(first.digits,
                      [&](task_digit const& d) { return d.along + 1 == k.factors.size(); });
    }
}

/// Along the dimensions other than K that count units, or else along those that do not.
u64 count_tiles(tiled_pass const& k, bool of_units) {
    u64 count = 1;
    for (std::size_t i = 0; i < k.dimensions.size(); ++i) {
        dimension const& d = k.dimensions[i];
        if (d.role != role::open_batch && d.counts_units == of_units) {
            count *= ceil_div(d.extent, k.block(i));
        }
    }
    return count;
}

} // namespace

u64 stage::tasks() const {
    u64 count = 1;
    for (task_digit const& digit : digits) {
        count *= digit.extent;
    }
    return count;
}

u64 tiled_pass::block(std::size_t dimension) const {
    u64 held = dimension == lane_dimension ? lanes : 1;
    for (factor const& m : factors) {
        held *= m.dimension == dimension ? m.length : 1;
    }
    return held;
}

unit_count tiled_pass::units() const {
    auto const open = std::ranges::find(dimensions, role::open_batch, &dimension::role);
    return {count_tiles(*this, true),
            open == dimensions.end() ? 0 : block(open - dimensions.begin())};
}

u64 tiled_pass::groups_per_unit() const {
    return count_tiles(*this, false);
}

u64 tiled_pass::tile_bytes() const {
    return tile_slots(factors) * slot_bytes();
}

u64 tiled_pass::twiddle_span(stage const& s) const {
    if (s.is_copy()) {
        return 1;
    }
    factor const& m = factors[s.along];
    return m.is_convolution() ? product_after(m.radices, s.level) : m.time_weight;
}

tiled_pass shape_tile(pass const& p, target const& on) {
    tiled_pass k{simplified(p)};
    k.factors = transform_factors(k, on);
    if (k.resampling() != nullptr && !k.only_resamples()) {
        take_several_rows(k, on);
    }
    lane_choice const vectors = choose_lanes(k, tile_slots(k.factors), on);
    k.lanes = vectors.lanes;
    k.lane_dimension = vectors.dimension;
    if (k.lanes > 1) {
        add_vector_factors(k, on);
    } else {
        add_batch_factors(k, on);
    }
    k.stages = choose_stages(k, on);
    if (k.resampling() != nullptr) {
        share_weights(k);
    }
    k.twiddle_base = std::max<u64>(on.prefer.twiddle_base, 2);
    return k;
}

} // namespace fftrig
