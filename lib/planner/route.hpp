#pragma once

#include "planner/preferences.hpp"

#include <vector>

namespace fftrig {

/// How some consecutive axes of the tensor get transformed.
struct leg {
    enum class kind {
        on_chip,  ///< One pass over all its axes.
        split,    ///< One axis, a pass for each factor of its length.
        bluestein ///< One axis, as a convolution whose padded length is split into the factors.
    };
    kind how;
    unsigned first_axis; ///< 1 is N1.
    unsigned last_axis;
    std::vector<u64> factors = {};
};

/// The cheapest legs that cover N1..Nd, in running order from time to frequency.
std::vector<leg> choose_route(configuration const& cfg, target const& on);

/// Elements of local memory that one transform over these axes takes.
u64 leg_slots(configuration const& cfg, unsigned first_axis, unsigned last_axis, target const& on);

} // namespace fftrig
