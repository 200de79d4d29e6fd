#pragma once

#include "bench/adapters/library.hpp"

#include <vector>

namespace fftrig::bench {

/// The whole of `fftrig-bench`, for any set of adapters. Returns the exit status.
int run_program(int argc, char** argv, std::vector<library> const& built);

} // namespace fftrig::bench
