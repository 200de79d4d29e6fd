#pragma once

#include "fftrig/layout.hpp"

namespace fftrig {

enum class overlap { none, found, undecided };

/// Whether two described elements share an address. The search is exact, but gives up on strides
/// so entangled that it would take more than a moment.
overlap find_overlap(side_layout const& side);

} // namespace fftrig
