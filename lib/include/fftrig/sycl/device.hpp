#pragma once

#include "fftrig/device_info.hpp"

#include <sycl/sycl.hpp>

#include <cstdint>

// The answers are those of the OpenCL or Level Zero device underneath.
namespace fftrig {

device_info get_device_info(::sycl::device const& device);
std::uint64_t get_device_id(::sycl::device const& device);

} // namespace fftrig
