#pragma once

#include "planner/kernel.hpp"

#include <vector>

// Two passes cost two trips through memory, unless the second finds its input in the cache. The
// dimensions that are batches in both cut the tensor into independent units. One launch runs both
// passes, the second a few units behind the first, and its groups wait until their unit is
// complete. More passes are joined in the same way.
namespace fftrig {

/// Tiles the passes, and joins neighbours whose units fit the device's cache, unless the cost model
/// expects them to be faster apart.
std::vector<kernel> sketch_kernels(std::vector<pass> const& passes, bool m_is_independent,
                                   target const& on);

} // namespace fftrig
