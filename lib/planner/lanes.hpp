#pragma once

#include "planner/tile.hpp"

// A processor runs a work group as one thread, and gets its parallelism from vector registers. Each
// lane takes another transform of the batch, so the arithmetic needs no shuffles at all.
namespace fftrig {

struct lane_choice {
    u64 lanes = 1;
    std::size_t dimension = 0;
};

/// For a pass in which one transform takes so many slots.
lane_choice choose_lanes(pass const& p, u64 slots, target const& on);

/// Adds the batch factors of a pass with lanes. That of the lanes' dimension counts vectors.
void add_vector_factors(tiled_pass& k, target const& on);

} // namespace fftrig
