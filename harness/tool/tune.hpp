#pragma once

#include "harness/cases/selection.hpp"

#include <string>
#include <vector>

namespace fftrig::verify {

struct tune_options {
    selection cases;
    std::vector<std::string> merge; ///< Tuning files to join into `out`.
    std::string out;
    std::string device;
    double budget_s = 60;
    std::uint32_t candidates = UINT32_MAX; ///< For each transform.
    std::string strategy = "local";
    std::uint32_t seed = 1;
    unsigned jobs = 0;
    double timeout_s = 300;
};

/// Prints its result and returns the exit status, or throws for bad usage.
int run_tune(tune_options const& options);
/// The main function of the process that `run_tune` starts.
[[noreturn]] void serve_tune();

} // namespace fftrig::verify
