#pragma once

#include "verify/device/device.hpp"

#include <fftrig/tune/argument.hpp>
#include <fftrig/tune/compute_device.hpp>

namespace fftrig::verify {

/// The tuner's view of an open device, in the same context. Throws `usage_error` for a back end
/// that the tuner lacks.
tune::compute_device compute_device_of(device& dev);

tune::argument as_argument(buffer const& b, device const& dev);

} // namespace fftrig::verify
