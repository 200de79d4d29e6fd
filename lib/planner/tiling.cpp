#include "planner/tiling.hpp"

#include <algorithm>

namespace fftrig {

namespace {

/// A GPU keeps this much local memory for itself, for each group.
constexpr u64 reserved_bytes = 1024;

/// Several tiles of this size are resident on any GPU.
constexpr u64 small_tile_bytes = 24576;

// The two efficiencies below were measured on Hopper, with passes of a power of two.

/// Short segments waste the bursts of the memory bus, the more so if they hold few elements.
double segment_efficiency(u64 bytes, precision fp) {
    if (bytes > sector_bytes) {
        return bytes >= 128 ? 0.98 : 0.95;
    }
    return (fp == precision::f32 ? 0.78 : 0.68) * static_cast<double>(bytes) / sector_bytes;
}

/// With few resident groups, no other group's loads cover the time that one spends computing.
double residency_efficiency(u64 groups) {
    if (groups >= 3) {
        return 1;
    }
    return groups == 2 ? 0.98 : 0.93;
}

/// A block near `wanted` that leaves little of the last tile empty and keeps tiles on sectors.
u64 even_block(dimension const& d, u64 wanted, u64 element_size) {
    if (d.role == role::open_batch) {
        return wanted;
    }
    if (d.extent % wanted == 0) {
        return wanted;
    }
    u64 const tiles = std::max<u64>((d.extent + wanted / 2) / wanted, 1);
    u64 const block = ceil_div(d.extent, tiles);
    u64 const sector = sector_bytes / element_size;
    return d.extent % sector == 0 && block > sector ? round_up(block, sector) : block;
}

class block_chooser {
  public:
    block_chooser(pass const& problem, u64 slots, u64 capacity)
        : problem_(problem), slots_(slots), capacity_(capacity) {
        for (dimension const& d : problem.dimensions) {
            blocks_.push_back(d.indivisible ? d.extent : std::max<u64>(d.fixed_block, 1));
        }
    }

    [[nodiscard]] std::vector<u64> const& blocks() const { return blocks_; }
    [[nodiscard]] u64 tile_slots() const { return slots_ * product(blocks_); }

    /// Widens the dimensions of least stride until they span `segment_bytes`.
    void cover_segment(side s, u64 segment_bytes) {
        u64 run = element_bytes(problem_, s);
        for (std::size_t const i : by_rising_stride(problem_, s)) {
            if (run >= segment_bytes) {
                return;
            }
            if (problem_.dimensions[i].role == role::transform) {
                run *= extent_of(problem_, i, s);
            } else if (widen(i, ceil_div(segment_bytes, run), s)) {
                run *= blocks_[i];
            } else {
                return;
            }
        }
    }

    void fill(u64 wanted_slots) {
        for (std::size_t const i : by_rising_stride(problem_, side::in)) {
            u64 const factor = (wanted_slots + tile_slots() / 2) / tile_slots();
            if (factor > 1 && problem_.dimensions[i].role != role::transform) {
                widen(i, blocks_[i] * factor, side::in);
            }
        }
    }

  private:
    /// Returns whether the block then holds the whole dimension.
    bool widen(std::size_t i, u64 wanted, side s) {
        dimension const& d = problem_.dimensions[i];
        u64 const room = std::max<u64>(capacity_ / (tile_slots() / blocks_[i]), 1);
        u64 const element = element_bytes(problem_, s);
        // Rows that are cut inside a sector are better taken whole.
        bool const ragged =
            d.role == role::batch && d.extent * element % sector_bytes != 0 &&
            tile_slots() / blocks_[i] * d.extent * complex_bytes(problem_.fp) <= small_tile_bytes;
        u64 const block = std::min(ragged ? d.extent : even_block(d, wanted, element), room);
        blocks_[i] = d.fixed_block != 0 ? blocks_[i] : std::max(blocks_[i], block);
        return d.role == role::batch && blocks_[i] == d.extent;
    }

    pass const& problem_;
    u64 slots_;
    u64 capacity_;
    std::vector<u64> blocks_;
};

double pass_cost(u64 tile_bytes, u64 segment_bytes, target const& on) {
    return 1 / (segment_efficiency(segment_bytes, on.fp) *
                residency_efficiency(groups_in_local_memory(tile_bytes, on.device)));
}

} // namespace

u64 groups_in_local_memory(u64 bytes, device_info const& device) {
    return (device.local_memory_size + reserved_bytes) / (bytes + reserved_bytes);
}

u64 local_memory_share(u64 groups, device_info const& device) {
    return (device.local_memory_size + reserved_bytes) / groups - reserved_bytes;
}

std::optional<tile_fit> fit_tile(u64 slots, u64 neighbours, target const& on) {
    u64 const element = complex_bytes(on.fp);
    u64 const longest = std::max(on.prefer.segment_bytes, element);
    std::optional<tile_fit> best;
    for (u64 segment = longest; segment >= element; segment /= 2) {
        u64 const block = std::min(neighbours, segment / element);
        if (slots <= on.device.local_memory_size / (block * element)) {
            // A tile that takes all neighbours is contiguous, however few they are.
            u64 const run = block == neighbours ? longest : segment;
            double const cost = pass_cost(slots * block * element, run, on);
            if (!best || cost < best->cost) {
                best = tile_fit{segment, cost};
            }
        }
    }
    return best;
}

std::vector<u64> choose_blocks(pass const& problem, u64 slots, u64 wanted_bytes, bool staged,
                               target const& on) {
    u64 const element = complex_bytes(on.fp);
    u64 const capacity = staged ? on.device.local_memory_size / element : ~u64{0};
    constexpr u64 many_neighbours = 1024;
    std::optional<tile_fit> const fit = fit_tile(slots, many_neighbours, on);

    block_chooser chooser(problem, slots, capacity);
    for (side const s : {side::in, side::out}) {
        chooser.cover_segment(s, fit ? fit->segment_bytes : on.prefer.segment_bytes);
    }
    chooser.fill(wanted_bytes / element);
    return chooser.blocks();
}

} // namespace fftrig
