#pragma once

#include "harness/cases/sweep_case.hpp"

#include <string>
#include <vector>

namespace fftrig::verify {

/// The items of each list flag, as typed.
struct grid {
    std::vector<std::string> sizes;
    std::vector<std::string> batches;
    std::vector<std::string> types{"c2c"};
    std::vector<std::string> precisions{"single"};
    std::vector<std::string> directions{"forward"};
    std::vector<std::string> placements{"out"};
};

/// Every combination. Errors are `usage_error`s that name the flag.
std::vector<sweep_case> expand_grid(grid const& g);

} // namespace fftrig::verify
