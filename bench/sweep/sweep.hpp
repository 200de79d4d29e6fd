#pragma once

#include "bench/sweep/remote.hpp"
#include "bench/sweep/results_file.hpp"

namespace fftrig::bench {

/// What a sweep does besides verifying and timing.
struct sweep_steps {
    bool plan_time;
    bool ceilings;
    bool energy;
    std::size_t retries; ///< For each disturbed case.
};

/// How many cases are prepared at once, unless the user says.
std::size_t default_jobs(verify::device_description const& dev,
                         std::vector<library> const& libraries);

/// Runs the cases in worker processes, shows progress, and adds each to the file. Returns the exit
/// status.
int run_sweep(std::vector<fixture> const& fixtures, run_context const& context,
              remote_options const& options, sweep_steps const& steps, results_file& file);

} // namespace fftrig::bench
