#pragma once

#include "codegen/global_view.hpp"

namespace fftrig {

/// Emits the stages with which one work group takes its tile from `from` to `to`.
void emit_pass(ir::builder& b, tiled_pass const& k, ir::index const& group, data_port const& from,
               data_port const& to);

} // namespace fftrig
