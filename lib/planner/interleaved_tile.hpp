#pragma once

#include "planner/pass.hpp"
#include "planner/preferences.hpp"

#include <optional>

namespace fftrig {

/// The blocks of the first or the last of several passes that resample interleaved rows, whose
/// tile has `slots` for each transform. For any other pass, nothing.
std::optional<std::vector<u64>> interleaved_blocks(pass const& p, u64 slots, target const& on);

} // namespace fftrig
