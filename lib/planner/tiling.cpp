#include "planner/tiling.hpp"

#include "planner/cost.hpp"
#include "planner/interleaved_tile.hpp"

#include <algorithm>
#include <bit>

namespace fftrig {

namespace {

/// A block near `wanted` that leaves little of the last tile empty and keeps tiles on sectors.
u64 even_block(dimension const& d, u64 wanted, u64 sector) {
    if (d.role == role::open_batch) {
        return wanted;
    }
    if (d.extent % wanted == 0) {
        return wanted;
    }
    u64 const tiles = std::max<u64>((d.extent + wanted / 2) / wanted, 1);
    u64 const block = ceil_div(d.extent, tiles);
    return d.extent % sector == 0 && block > sector ? round_up(block, sector) : block;
}

class block_chooser {
  public:
    block_chooser(pass const& p, u64 slots, u64 capacity, target const& on)
        : pass_(p), device_(on.device), evens_(on.prefer.even_blocks), slots_(slots),
          capacity_(capacity) {
        for (dimension const& d : p.dimensions) {
            blocks_.push_back(d.least_block());
        }
    }

    [[nodiscard]] std::vector<u64> const& blocks() const { return blocks_; }
    [[nodiscard]] u64 tile_slots() const { return slots_ * product(blocks_); }

    /// Widens the dimensions of least stride until they span `segment_bytes`.
    void cover_segment(side s, u64 segment_bytes) {
        u64 run = element_bytes(pass_, s);
        for (std::size_t const i : by_rising_stride(pass_, s)) {
            if (run >= segment_bytes) {
                return;
            }
            if (pass_.dimensions[i].is_transformed()) {
                run *= extent_of(pass_, i, s);
            } else if (widen(i, ceil_div(segment_bytes, run), s)) {
                run *= blocks_[i];
            } else {
                return;
            }
        }
    }

    /// Widens the batch along which the user's filter is contiguous, to a sector of that.
    void cover_filter() {
        operation::multiply const* const product = pass_.product();
        for (std::size_t i = 0; i < blocks_.size() && product != nullptr; ++i) {
            dimension const& d = pass_.dimensions[i];
            if (d.role == role::batch && product->position[d.label] == 1) {
                widen(i, device_.sector_bytes / complex_bytes(pass_.fp), side::in);
            }
        }
    }

    void fill(u64 wanted_slots) {
        for (std::size_t const i : by_rising_stride(pass_, side::in)) {
            u64 const times = (wanted_slots + tile_slots() / 2) / tile_slots();
            if (times > 1 && !pass_.dimensions[i].is_transformed()) {
                widen(i, blocks_[i] * times, side::in);
            }
        }
    }

  private:
    /// Returns whether the block then holds the whole dimension.
    bool widen(std::size_t i, u64 wanted, side s) {
        dimension const& d = pass_.dimensions[i];
        u64 const room = std::max<u64>(capacity_ / (tile_slots() / blocks_[i]), 1);
        u64 const element = element_bytes(pass_, s);
        // Rows that are cut inside a sector are better taken whole.
        bool const ragged = d.role == role::batch &&
                            d.extent * element % device_.sector_bytes != 0 &&
                            tile_slots() / blocks_[i] * d.extent * complex_bytes(pass_.fp) <=
                                device_.small_tile_bytes;
        u64 const near = evens_ ? even_block(d, wanted, device_.sector_bytes / element)
                                : std::min(std::bit_floor(wanted + wanted / 3),
                                           d.role == role::batch ? d.extent : wanted * 2);
        u64 const block = std::min(ragged && evens_ ? d.extent : near, room);
        blocks_[i] = d.fixed_block != 0 ? blocks_[i] : std::max(blocks_[i], block);
        return d.role == role::batch && blocks_[i] == d.extent;
    }

    pass const& pass_;
    machine const& device_;
    bool evens_;
    u64 slots_;
    u64 capacity_;
    std::vector<u64> blocks_;
};

} // namespace

std::vector<u64> choose_blocks(pass const& p, u64 slots, u64 wanted_bytes, bool staged,
                               target const& on) {
    if (auto blocks = interleaved_blocks(p, slots, on)) {
        return *blocks;
    }
    u64 const element = complex_bytes(on.fp);
    u64 const capacity = staged ? on.device.local_memory_size / element : ~u64{0};
    constexpr u64 many_neighbours = 1024;
    std::optional<tile_fit> const fit =
        fit_tile(p.mirrors_columns() ? 2 * slots : slots, many_neighbours, on);

    block_chooser chooser(p, slots, capacity, on);
    for (side const s : {side::in, side::out}) {
        chooser.cover_segment(s, fit ? fit->segment_bytes : on.prefer.segment_bytes);
    }
    chooser.cover_filter();
    chooser.fill(wanted_bytes / element);
    return chooser.blocks();
}

} // namespace fftrig
