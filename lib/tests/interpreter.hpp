#pragma once

#include "codegen/ir.hpp"
#include "runtime/device.hpp"

#include <cstddef>
#include <vector>

namespace fftrig::testing {

/// What a `device_pointer` points to in the interpreter.
using host_buffer = std::vector<std::byte>;

/// Runs a kernel on the host, in the kernel's precision, thousands of times sooner than a compiler
/// would. Throws `std::logic_error` on a race in local memory, a read of local memory that nothing
/// wrote, an access out of bounds, or an integer beyond the range that the generator assumed.
void interpret(ir::function const& f, launch const& work);

} // namespace fftrig::testing
