#pragma once

#include "planner/tile.hpp"

#include <vector>

namespace fftrig {

/// A convolution of up to this length has few stages.
inline constexpr u64 longest_quick_convolution = 2000;

/// The largest prime that gets a butterfly of its own.
u64 direct_prime_limit(target const& on);

/// Splits a length into butterflies and, for its large prime factors, one last convolution.
/// Sets each factor's length, method, radices and weights.
std::vector<factor> factor_length(u64 length, bool real, target const& on);

/// The radices of a length that has no prime factor beyond the direct butterflies.
std::vector<u64> choose_radices(u64 length, u64 max_radix, target const& on);

/// Estimated instructions per point.
double butterfly_cost(u64 radix);

/// Elements of local memory that the factors take, without padding.
u64 tile_slots(std::vector<factor> const& factors);

} // namespace fftrig
