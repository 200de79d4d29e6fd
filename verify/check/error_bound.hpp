#pragma once

#include "core/problem.hpp"

namespace fftrig::verify {

/// Whether no prime factor exceeds 13.
bool is_smooth(u64 length);

/// The unit roundoff of a narrow output, or 0.
double storage_roundoff(problem const& p);

/// What the arithmetic may add to the relative L2 error: c u sqrt(max(1, log2 P)), with P the
/// problem's period and u the unit roundoff. c is 2 if no prime factor of P exceeds 13, else 4, and
/// twice that for a convolution.
double arithmetic_bound(problem const& p);

/// The largest relative L2 error allowed, which is the sum of those two.
double error_bound(any_transform const& transform);

} // namespace fftrig::verify
