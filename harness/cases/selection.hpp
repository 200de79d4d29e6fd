#pragma once

#include "harness/cases/grid.hpp"
#include "harness/cases/random_cases.hpp"

#include <string>
#include <vector>

namespace fftrig::verify {

/// All the ways in which a command line names transforms.
struct selection {
    std::vector<std::string> descriptors;
    std::vector<std::string> suites;
    verify::grid grid;
    random_draw random;
};

/// At least one case. A transform that comes again is dropped, whatever its family or calls.
/// Throws `usage_error`.
std::vector<sweep_case> select_cases(selection const& s);

} // namespace fftrig::verify
