#pragma once

#include <cuda.h>

#include <cstdint>

// How many blocks to keep resident, on the one architecture on which that was measured.
namespace fftrig::cuda {

inline constexpr std::uint64_t hopper = 90;

/// By Little's law, from the peak bandwidth and the time for which a group holds its tile.
std::uint64_t saturating_bytes(CUdevice device);

/// The driver turns as much cache into shared memory as lets one more block be resident. Loads
/// under way need that cache, and among many blocks are worth up to 10% more than the last few.
void leave_room_for_cache(CUfunction function, std::uint64_t local_bytes);

} // namespace fftrig::cuda
