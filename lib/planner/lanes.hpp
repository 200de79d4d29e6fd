#pragma once

#include "planner/kernel.hpp"

// A processor runs a work group as one thread, and gets its parallelism from vector registers. Each
// lane takes another transform of the batch, so the arithmetic needs no shuffles at all.
namespace fftrig {

/// Sets the kernel's lanes and their dimension, given its transform modes.
void choose_lanes(kernel& k, target const& on);

/// Adds the batch modes of a kernel with lanes. That of the lanes' dimension counts vectors.
void add_vector_modes(kernel& k, target const& on);

} // namespace fftrig
