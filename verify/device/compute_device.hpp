#pragma once

#include "verify/device/device.hpp"

#include <fftrig/tune/argument.hpp>
#include <fftrig/tune/compute_device.hpp>

namespace fftrig::verify {

/// The tuner's view of an open device, in the same context.
tune::compute_device compute_device_of(device& dev);

tune::argument as_argument(buffer const& b, device const& dev);

} // namespace fftrig::verify
