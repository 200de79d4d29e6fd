// Interleaved rows and the columns of a long axis lie together in memory, but a resampling pass
// computes with the column's number, so it cannot count them as one dimension. A tile is one
// stretch of memory only if it takes all rows. The limits were measured on an H200.

#include "planner/interleaved_tile.hpp"

#include <algorithm>
#include <bit>

namespace fftrig {

namespace {

constexpr u64 quick_tile_bytes = 40 << 10;

/// All in transforms.
struct choices {
    u64 rows;    ///< That interleave.
    u64 segment; ///< So many make a run of memory that is long enough.
    u64 quick;   ///< So many make a tile of which a compute unit holds several.
    u64 room;    ///< So many fit.
};

struct shape {
    u64 rows;
    u64 columns;
};

/// A few rows are taken whole or in halves, since a tile for the last of them would be nearly
/// empty.
u64 rows_of_first_tile(choices const& of) {
    if (2 * of.rows >= 5 * of.segment) {
        return of.segment;
    }
    return of.rows <= std::max(of.quick, of.segment) ? of.rows : round_up(ceil_div(of.rows, 2), 2);
}

/// Neighbouring columns read the same old samples, so it takes at least two.
shape first_tile(choices const& of) {
    u64 const rows = rows_of_first_tile(of);
    u64 const transforms = std::clamp(of.quick, 2 * of.segment - 1, 4 * of.segment);
    return {rows, std::max<u64>(transforms / rows, 2)};
}

shape last_tile(choices const& of) {
    // Rows that end inside a sector need the first-level cache, which two large tiles would take.
    u64 const wanted = 7 * of.segment > 3 * of.room ? ceil_div(of.segment, 2) : of.segment;
    bool const takes_all = of.rows <= std::min(std::max(of.segment * 5 / 4, of.quick), of.room);
    u64 const rows = takes_all ? of.rows : wanted;
    return {rows, std::max<u64>((2 * wanted - 1) / rows, 1)};
}

} // namespace

std::optional<std::vector<u64>> interleaved_blocks(pass const& p, u64 slots, target const& on) {
    if (!p.resamples_interleaved_rows() || p.only_resamples()) {
        return std::nullopt;
    }
    side const end = p.resampling() != nullptr ? side::in : side::out;
    std::vector<std::size_t> order = by_rising_stride(p, end);
    std::erase_if(order, [&](std::size_t i) {
        dimension const& d = p.dimensions[i];
        return d.role != role::batch || d.indivisible || d.fixed_block != 0;
    });
    auto const columns = std::ranges::find_if(order, [&](std::size_t i) {
        return (*p.resampled_position())[p.dimensions[i].label] != 0;
    });
    if (columns == order.begin() || columns == order.end()) {
        return std::nullopt;
    }

    std::vector<u64> blocks;
    blocks.reserve(p.dimensions.size());
    for (dimension const& d : p.dimensions) {
        blocks.push_back(d.least_block());
    }
    u64 const bytes = slots * complex_bytes(p.fp);
    choices const of{p.dimensions[order.front()].extent,
                     ceil_div(on.prefer.segment_bytes, element_bytes(p, end)),
                     quick_tile_bytes / bytes,
                     std::max<u64>(on.device.local_memory_size / (bytes * product(blocks)), 1)};
    shape const best = end == side::in ? first_tile(of) : last_tile(of);
    u64 const rows = best.rows <= of.room ? best.rows : std::bit_floor(of.room);
    blocks[order.front()] = std::min(rows, of.rows);
    blocks[*columns] = std::bit_floor(std::min(best.columns, of.room / rows));
    return blocks;
}

} // namespace fftrig
