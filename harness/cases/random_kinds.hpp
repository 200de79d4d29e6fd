#pragma once

#include "core/problem.hpp"
#include "harness/random.hpp"

namespace fftrig::verify {

/// Up to 8 axes of any kind, cut or padded, in any storage type, with permuted and negative
/// strides, and with or without a filter. The batch may take it to a few times `max_points`.
problem draw_any_kind(random_stream& random, u64 max_points);

} // namespace fftrig::verify
