#pragma once

#include "codegen/builder.hpp"
#include "planner/kernel.hpp"

namespace fftrig {

/// Emits one pass for the group that has this number among the groups of that pass.
using pass_writer = std::function<void(std::size_t pass, ir::index const& group)>;

/// Gives each group a tile of one of the joined passes, and orders them through the counters.
void emit_joined(ir::builder& b, kernel const& k, pass_writer const& write_pass);

} // namespace fftrig
