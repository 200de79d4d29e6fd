#pragma once

#include "fftrig/plan_options.hpp"
#include "runtime/device.hpp"
#include "runtime/launch_list.hpp"

// Each throws `bad_configuration` if the device cannot run the transform or hold it, before
// anything large is allocated.
namespace fftrig {

void require_precision(problem const& p, device_properties const& device);

/// What can be told without planning. Returns the machine to plan for.
machine require_fit(problem const& p, device_properties const& device, plan_options const& options);

void require_fit(problem const& p, launch_list const& planned, device_properties const& device,
                 plan_options const& options);

} // namespace fftrig
