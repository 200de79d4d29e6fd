#pragma once

#include "codegen/ir.hpp"
#include "planner/kernel.hpp"

namespace fftrig {

ir::function generate(kernel const& k);

} // namespace fftrig
