#pragma once

#include "verify/cases/selection.hpp"

#include <string>

namespace fftrig::verify {

/// What to sweep and where, as the command line of any verb gives it.
struct sweep_options {
    selection cases;
    std::string device; ///< Empty for the default.
    unsigned jobs = 0;  ///< 0 for the default.
    double timeout_s = 300;
};

} // namespace fftrig::verify
