#pragma once

#include "fftrig/plan_options.hpp"
#include "planner/schedule.hpp"
#include "runtime/device.hpp"

namespace fftrig {

/// The transform once for each placement in which its plan can run.
std::vector<configuration> placements_of(configuration const& cfg);

/// Throws `bad_configuration` if the device lacks the transform's precision.
void require_precision(configuration const& cfg, device_properties const& device);

/// The schedule for this device. Throws `bad_configuration` if the device cannot run the transform
/// or hold it, without allocating anything large.
schedule admit(configuration const& cfg, device_properties const& device,
               plan_options const& options);

} // namespace fftrig
