#pragma once

#include "bench/plan_study/workers.hpp"
#include "bench/sweep/results_file.hpp"

namespace fftrig::bench {

/// All ranks plan all the transforms at once, on one disk cache: first empty, and then as they left
/// it. Each of the two measurements is the slowest rank's.
std::vector<measurement> time_ranks(study_site const& site, std::size_t ranks,
                                    std::vector<verify::sweep_case> const& cases);

/// Compiles so many distinct kernels as 1, 2, 4, ... programs, both trivial ones and FFTs.
std::vector<measurement> time_programs(study_site const& site, std::size_t kernels,
                                       run_context const& context);

} // namespace fftrig::bench
