#pragma once

#include "fftrig/tune/tuner.hpp"

#include <level_zero/ze_api.h>

namespace fftrig::ze {

/// Makes so many immediate command lists, at least one, in a context that must outlive them and
/// every `action` on them. Kernels are OpenCL C. Throws `ze::error`.
tune::compute_device make_compute_device(ze_context_handle_t context, ze_device_handle_t device,
                                         std::size_t queues = 2);

} // namespace fftrig::ze
