#pragma once

#include "planner/window.hpp"

namespace fftrig {

/// A smooth length of at least so many points, as the digits of two or three passes of which the
/// first resamples. So many `rows` interleave.
std::vector<u64> fine_digits(u64 least_points, precision fp, window::use made_for, u64 rows);

} // namespace fftrig
