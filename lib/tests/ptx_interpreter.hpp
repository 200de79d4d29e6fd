#pragma once

#include "tests/interpreter.hpp"

namespace fftrig::testing {

/// Prints the function as PTX and runs that, by NVIDIA's
/// definition of each instruction. The user's buffers start `misalignment` bytes after a multiple
/// of 256. Throws `std::logic_error` on a read of a register that nothing wrote, and on an access
/// that is misaligned or out of bounds.
void interpret_ptx(ir::function const& f, launch const& work, bool is_misaligned);

} // namespace fftrig::testing
