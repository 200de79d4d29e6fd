#pragma once

#include "planner/tile.hpp"

namespace fftrig {

/// The local memory to launch a lone pass with. One that only waits for memory asks for more than
/// it uses, so that no more groups are resident than saturate the bus. Further ones would spread
/// the accesses over more pages of memory, which costs 1 to 2%.
u64 launched_local_bytes(tiled_pass const& k, machine const& device);

} // namespace fftrig
