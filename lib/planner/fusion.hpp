#pragma once

#include "planner/legs.hpp"

#include <vector>

// Two passes cost two trips through memory, unless the second finds its input in the cache. The
// dimensions that are batches in both cut the tensor into independent units. One launch runs both
// passes, the second a few units behind the first, and its groups wait until their unit is
// complete.
namespace fftrig {

/// Tunes the passes, and joins neighbours whose units fit the device's cache.
std::vector<step> plan_steps(std::vector<transfer> const& passes, bool m_is_independent,
                             target const& on);

} // namespace fftrig
