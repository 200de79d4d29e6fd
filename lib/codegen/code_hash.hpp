#pragma once

#include "codegen/ir.hpp"

namespace fftrig {

/// Changes with all that a printer reads of the function, but its name, and with the code of the
/// printers themselves. Hashing what they print would do as well, and take several times as long.
std::uint64_t code_hash(ir::function const& f);

} // namespace fftrig
