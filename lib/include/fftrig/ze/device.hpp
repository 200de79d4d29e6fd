#pragma once

#include "fftrig/device_info.hpp"

#include <level_zero/ze_api.h>

#include <cstdint>

namespace fftrig {

device_info get_device_info(ze_device_handle_t device);

/// Equal for devices of one model, in every process.
std::uint64_t get_device_id(ze_device_handle_t device);

} // namespace fftrig
