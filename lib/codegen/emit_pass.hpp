#pragma once

#include "codegen/builder.hpp"
#include "planner/kernel.hpp"

namespace fftrig {

/// Emits the stages with which one work group takes its tile from `from` to `to`.
void emit_pass(ir::builder& b, kernel const& k, ir::index const& group, ir::memory from,
               ir::memory to);

} // namespace fftrig
