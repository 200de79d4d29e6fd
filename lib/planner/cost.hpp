#pragma once

#include "planner/pass.hpp"
#include "planner/preferences.hpp"

#include <limits>
#include <optional>

// The cost model. Its unit is the time of one copy of the data.
namespace fftrig {

inline constexpr double impossible = std::numeric_limits<double>::infinity();

/// How well a pass can use the memory system.
struct tile_fit {
    u64 segment_bytes; ///< The contiguous bytes that a tile takes from a row.
    double cost;
};

/// The best fit for transforms of `slots` elements each, of which `neighbours` lie side by side in
/// memory. Nothing if a single one exceeds local memory.
std::optional<tile_fit> fit_tile(u64 slots, u64 neighbours, target const& on);

/// How many of the pass's transforms lie side by side, on the side where there are more.
u64 neighbours_of(pass const& p);

/// Elements of local memory that one of the pass's transforms takes.
u64 slots_of(pass const& p, target const& on);

/// The cost of a pass that has these transformed dimensions, and perhaps others.
double pass_cost(std::vector<dimension> const& dimensions, u64 neighbours, target const& on,
                 u64 untangled_columns = 0);

} // namespace fftrig
