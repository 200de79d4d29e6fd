#pragma once

#include "algorithms/algorithm.hpp"

namespace fftrig {

/// The whole problem, for one k. A plain complex to real one comes transposed.
subproblem root_of(problem const& p, target const& on);

} // namespace fftrig
