#pragma once

#include "planner/tile.hpp"

#include <vector>

namespace fftrig {

/// The stages that transform the factors, from time to frequency, with their digits in any order.
std::vector<stage> transform_stages(std::vector<factor> const& factors);

/// All stages of the pass in running order, with copies where global memory calls for them.
std::vector<stage> choose_stages(tiled_pass const& k, target const& on);

/// The stage's digits, so that neighbouring tasks touch neighbouring addresses on one side.
std::vector<task_digit> digits_by_stride(tiled_pass const& k, stage const& s, side global);

/// How many contiguous bytes of global memory neighbouring tasks of a stage cover.
u64 run_bytes(tiled_pass const& k, stage const& s, side global);

/// How many contiguous bytes of global memory the whole tile covers.
u64 segment_bytes(tiled_pass const& k, side global);

} // namespace fftrig
