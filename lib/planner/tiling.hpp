#pragma once

#include "planner/tile.hpp"

#include <vector>

namespace fftrig {

/// For each dimension, how much of it a tile takes; 1 for the transformed ones, whose `slots` it
/// always holds. `staged` tells whether the tile has to fit local memory.
std::vector<u64> choose_blocks(pass const& p, u64 slots, u64 wanted_bytes, bool staged,
                               target const& on);

} // namespace fftrig
