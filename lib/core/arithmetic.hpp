#pragma once

#include <cstdint>
#include <vector>

namespace fftrig {

using u64 = std::uint64_t;

constexpr u64 ceil_div(u64 a, u64 b) {
    return (a + b - 1) / b;
}

constexpr u64 round_up(u64 a, u64 multiple) {
    return ceil_div(a, multiple) * multiple;
}

/// Rising, with repeats. Empty for 1.
std::vector<u64> prime_factors(u64 n);

/// Rising, from 1 to n.
std::vector<u64> divisors(u64 n);

/// The numbers in [low, high] with no prime factor above 13, rising.
std::vector<u64> smooth_numbers(u64 low, u64 high);

/// g^0, g^1, ..., g^(p-2) modulo the prime p, for the least g whose powers are all different.
std::vector<u64> primitive_root_powers(u64 p);

/// The product of the numbers after position `i`: the weight of digit `i` if the first is slowest.
u64 product_after(std::vector<u64> const& radices, std::size_t i);
u64 product_before(std::vector<u64> const& radices, std::size_t i);
u64 product(std::vector<u64> const& numbers);

} // namespace fftrig
