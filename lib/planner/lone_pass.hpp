#pragma once

#include "planner/pass.hpp"
#include "planner/preferences.hpp"

namespace fftrig {

/// Where the search starts for a pass that is joined with no other.
target for_lone_pass(pass const& p, target on);

} // namespace fftrig
