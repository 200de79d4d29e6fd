#pragma once

#include "algorithms/division.hpp"

#include <functional>

// A chain is several passes that make one trip through global memory. A work group runs them all on
// its own transforms, and keeps the data between them in one array in local memory. All read and
// write that array in the same layout, so each may work in place.
namespace fftrig {

/// Gives the passes of a subproblem whose data rests in that array.
using chain_maker = std::function<solution(subproblem const& p, view const& array)>;

/// `shape` has room for the data wherever it rests.
solution chain(subproblem const& p, std::vector<dimension> const& shape, bool is_real,
               chain_maker const& make, target const& on);

/// A chain with a pass for each group of axes, which `one_pass` makes.
solution chain_groups(subproblem const& p, std::vector<axis_group> const& groups, bool rest_is_real,
                      solver* one_pass, target const& on);

} // namespace fftrig
