#pragma once

#include "codegen/ir.hpp"
#include "runtime/device.hpp"

#include <cstddef>
#include <vector>

namespace fftrig::testing {

/// What a `device_pointer` points to in the interpreter.
using host_buffer = std::vector<std::byte>;

/// The group to run next: from both ends, so that a kernel that counts on their order fails.
inline u64 scattered(u64 i, u64 groups) {
    return i % 2 == 0 ? i / 2 : groups - 1 - i / 2;
}

/// Runs a kernel on the host, in the kernel's precision, thousands of times sooner than a compiler
/// would. Throws `std::logic_error` on a race in local memory, a read of local memory that nothing
/// wrote, an access out of bounds, or an integer beyond the range that the generator assumed.
void interpret(ir::function const& f, launch const& work);

} // namespace fftrig::testing
