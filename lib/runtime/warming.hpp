#pragma once

#include "fftrig/configuration.hpp"
#include "runtime/device.hpp"

#include <functional>
#include <vector>

namespace fftrig {

using device_task = std::function<void(device&)>;

/// A back end's `warm_cache`. Each thread calls `with_device`, which runs the task on a device
/// object of that thread's own.
void warm_on_all_cores(std::vector<configuration> const& cfgs, jit_cache* cache,
                       std::function<void(device_task const&)> const& with_device);

} // namespace fftrig
