#pragma once

#include "algorithms/algorithm.hpp"

namespace fftrig {

/// Whether the subproblem's reals lie in memory as the parts of complex numbers do.
bool can_pack(subproblem const& p, target const& on);

/// The reals of such a subproblem, seen as those complex numbers.
view packed_view(subproblem const& p);

/// Whether they are all there, and lose no precision.
bool can_hold_results(view const& reals);

/// As `packed_reals`, but only if it takes one pass.
solution packed_on_chip(subproblem const& p, target const& on);

/// Makes a pass over one digit of a long axis untangle. A bin's partner then lies in the mirror
/// image of its column, so a tile takes both.
void untangle_across_columns(pass& p, untangling how);

} // namespace fftrig
