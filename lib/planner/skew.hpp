#pragma once

#include "planner/tile.hpp"

namespace fftrig {

/// Nothing if the stores begin on sectors anyway, or no skew can put them there.
std::optional<skew> choose_skew(tiled_pass const& k, target const& on);

} // namespace fftrig
