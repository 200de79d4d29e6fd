#pragma once

#include <fftrig/configuration.hpp>

namespace fftrig::verify {

/// Whether no prime factor exceeds 13.
bool is_smooth(std::size_t n);

/// The largest relative L2 error allowed: c u sqrt(max(1, log2 P)), with P the points of one
/// transform, u the unit roundoff, and c = 2 if P is smooth, else 4.
double error_bound(configuration const& cfg);

} // namespace fftrig::verify
