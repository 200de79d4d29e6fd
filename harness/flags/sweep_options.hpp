#pragma once

#include "harness/cases/selection.hpp"

#include <string>

namespace fftrig::verify {

/// What to sweep and where, as the command line of any verb gives it.
struct sweep_options {
    selection cases;
    std::string device; ///< Empty for the default.
    unsigned jobs = 0;  ///< 0 for the default.
    double timeout_s = 300;
    std::string overrides = {}; ///< A file of hand-written kernels, or empty.
};

/// The selection's cases, and those that have an override for the device.
std::vector<sweep_case> select_cases(sweep_options const& options);

/// Keeps a long sweep out of the default disk cache, unless FFTRIG_CACHE says otherwise. Its
/// kernels would push out those of the user's programs, and PoCL takes long to give them.
void spare_default_cache(std::size_t cases);

} // namespace fftrig::verify
