#pragma once

#include "planner/kernel.hpp"

#include <vector>

namespace fftrig {

/// Splits a length into butterflies and, for its large prime factors, one last convolution.
/// Sets each mode's length, method, radices and weights.
std::vector<mode> factor_length(u64 length, bool real, target const& on);

/// The radices of a length that has no prime factor beyond the direct butterflies.
std::vector<u64> choose_radices(u64 length, u64 max_radix, target const& on);

/// Estimated instructions per point, summed over the stages.
double arithmetic_cost(std::vector<u64> const& radices);

/// Elements of local memory that the modes take, without padding.
u64 tile_slots(std::vector<mode> const& modes);

} // namespace fftrig
