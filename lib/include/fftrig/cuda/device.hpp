#pragma once

#include "fftrig/device_info.hpp"

#include <cuda.h>

#include <cstdint>

namespace fftrig {

device_info get_device_info(CUdevice device);

/// The architecture, such as 90 for sm_90: devices that share it run the same binaries.
std::uint64_t get_device_id(CUdevice device);

} // namespace fftrig
