#pragma once

#include "planner/kernel.hpp"

#include <optional>
#include <vector>

namespace fftrig {

/// The least that the memory system moves.
inline constexpr u64 sector_bytes = 32;
inline constexpr u64 line_bytes = 128;

/// How well a pass can use the memory system.
struct tile_fit {
    u64 segment_bytes; ///< The contiguous bytes that a tile takes from a row.
    double cost;       ///< Time, relative to a copy of the same data.
};

/// The best fit for transforms of `slots` elements each, of which `neighbours` lie side by side in
/// memory. Nothing if a single one exceeds local memory.
std::optional<tile_fit> fit_tile(u64 slots, u64 neighbours, target const& on);

/// For each dimension, how much of it a tile takes; 1 for the transformed ones, whose `slots` it
/// always holds. `staged` tells whether the tile has to fit local memory.
std::vector<u64> choose_blocks(pass const& problem, u64 slots, u64 wanted_bytes, bool staged,
                               target const& on);

/// How many groups with this much local memory can share a compute unit.
u64 groups_in_local_memory(u64 bytes, device_info const& device);

/// The most local memory that each of so many groups can have.
u64 local_memory_share(u64 groups, device_info const& device);

} // namespace fftrig
