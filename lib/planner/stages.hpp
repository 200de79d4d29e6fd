#pragma once

#include "planner/kernel.hpp"

#include <vector>

namespace fftrig {

/// The stages that transform the modes, from time to frequency, with their digits in any order.
std::vector<stage> transform_stages(std::vector<mode> const& modes);

/// All stages of the kernel in running order, with copies where global memory calls for them.
std::vector<stage> choose_stages(kernel const& k, target const& on);

/// The stage's digits, so that neighbouring jobs touch neighbouring addresses on one side.
std::vector<job_digit> digits_by_stride(kernel const& k, stage const& s, side global);

} // namespace fftrig
