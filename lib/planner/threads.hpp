#pragma once

#include "planner/tile.hpp"

#include <vector>

namespace fftrig {

struct thread_choice {
    u64 threads;
    double waste; ///< Thread time over useful work; 1 if no thread ever idles.
};

thread_choice choose_threads(std::vector<stage> const& stages, u64 local_bytes, target const& on);

/// Sets each stage's tasks in flight, and how many groups the compiler must leave registers for.
void budget_registers(tiled_pass& k, target const& on);

} // namespace fftrig
