#pragma once

#include "planner/kernel.hpp"

namespace fftrig {

/// Lays the tile out in local memory, padded against bank conflicts, and orders the jobs of the
/// stages that stay within local memory.
void lay_out_tile(kernel& k, target const& on);

} // namespace fftrig
