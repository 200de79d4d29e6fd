#pragma once

#include "fftrig/plan_options.hpp"
#include "planner/schedule.hpp"
#include "runtime/device.hpp"

namespace fftrig {

/// The schedule for this device. Throws `bad_configuration` if the device cannot run the transform
/// or hold it, without allocating anything large.
schedule admit(configuration const& cfg, device_properties const& device,
               plan_options const& options);

} // namespace fftrig
