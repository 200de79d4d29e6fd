#pragma once

#include "codegen/ir.hpp"
#include "planner/kernel.hpp"

namespace fftrig {

enum class signature {
    needed, ///< Only the parameters that the kernel uses.
    /// The eleven that the direct generators document. It has no scale, and one pass.
    fixed
};

/// The problem gives the callbacks' source. The name is a hash of the code, from `code_hash`.
ir::function generate(kernel const& k, problem const& p, signature parameters = signature::needed);

} // namespace fftrig
