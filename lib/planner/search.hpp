#pragma once

#include "planner/kernel.hpp"

#include <functional>
#include <optional>

namespace fftrig {

/// Sketches a launch under the given preferences, if they allow it.
using sketcher = std::function<std::optional<kernel>(target const&)>;

/// Starts from the target's preferences and changes one at a time, for as long as the cost model
/// expects a gain. Nothing if there is no sketch to start from.
std::optional<kernel> fastest_sketch(sketcher const& sketch, target on);

} // namespace fftrig
