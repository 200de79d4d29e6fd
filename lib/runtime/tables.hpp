#pragma once

#include "fftrig/configuration.hpp"
#include "planner/table_set.hpp"

#include <cstddef>
#include <vector>

namespace fftrig {

/// The tables' bytes, computed in extended precision and rounded once.
std::vector<std::byte> compute_tables(table_set const& tables, precision fp);

} // namespace fftrig
