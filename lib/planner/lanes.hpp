#pragma once

#include "planner/tile.hpp"

// A processor runs a work group as one thread, and gets its parallelism from vector registers. Each
// lane takes another transform of the batch, so the arithmetic needs no shuffles at all.
namespace fftrig {

/// Sets the pass's lanes and their dimension, given its transform factors.
void choose_lanes(tiled_pass& k, target const& on);

/// Adds the batch factors of a pass with lanes. That of the lanes' dimension counts vectors.
void add_vector_factors(tiled_pass& k, target const& on);

} // namespace fftrig
