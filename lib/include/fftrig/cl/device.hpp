#pragma once

#include "fftrig/cl/api.hpp"
#include "fftrig/device_info.hpp"

#include <cstdint>

namespace fftrig {

device_info get_device_info(cl_device_id device);

/// Equal for devices of one model, in every process.
std::uint64_t get_device_id(cl_device_id device);

} // namespace fftrig
