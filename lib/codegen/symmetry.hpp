#pragma once

#include "codegen/builder.hpp"
#include "planner/view.hpp"

// Emits `operation::symmetry`.
namespace fftrig {

/// The real in memory behind one part of a value.
struct member {
    ir::condition exists = false;
    ir::index number = {}; ///< Along its axis. It means nothing unless the member exists.
};

member locate_member(operation::symmetry const& op, operation::symmetry::part const& part,
                     ir::index const& position);

/// The part times its sign and weight, which are the same in both directions.
ir::real weighed_member(operation::symmetry const& op, operation::symmetry::part const& part,
                        ir::index const& position, ir::real value);

} // namespace fftrig
