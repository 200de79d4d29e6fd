#pragma once

#include <cstdint>

// The test driver's clock counts launches and copies, not time. It is so narrow that it wraps
// around after a few hundred of them.
namespace fftrig::test_driver {

inline constexpr std::uint64_t ticks_per_second = 19'200'000;
inline constexpr std::uint64_t ticks_per_command = 1'000'003;
inline constexpr std::uint32_t clock_bits = 28;

} // namespace fftrig::test_driver
