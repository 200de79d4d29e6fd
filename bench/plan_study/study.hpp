#pragma once

#include "bench/libraries/selection.hpp"
#include "bench/plan_study/options.hpp"

namespace fftrig::bench {

/// `fftrig plan-time`, up to the results file. Returns the exit status.
int run_plan_study(plan_study_options const& options, own_libraries const& own);

} // namespace fftrig::bench
