#pragma once

#include "planner/tile.hpp"

namespace fftrig {

/// Lays the tile out in local memory, padded against bank conflicts, and orders the tasks of the
/// stages that stay within local memory.
void lay_out_tile(tiled_pass& k, target const& on);

} // namespace fftrig
