#pragma once

#include "codegen/dialect.hpp"

#include <string>
#include <vector>

namespace fftrig {

/// Source text that builds by itself.
std::string print_module(std::vector<ir::function> const& functions, dialect const& language);

} // namespace fftrig
