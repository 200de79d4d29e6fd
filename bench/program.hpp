#pragma once

#include "bench/libraries/selection.hpp"

namespace fftrig::bench {

/// The whole of `fftrig-bench`. Returns the exit status.
int run_program(int argc, char** argv, own_libraries const& own);

} // namespace fftrig::bench
