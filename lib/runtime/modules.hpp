#pragma once

#include "planner/kernel.hpp"
#include "runtime/device.hpp"

namespace fftrig {

/// The kernel, ready to launch. Source is generated only if the cache, which may be null, misses.
kernel_handle obtain_kernel(kernel const& k, device& dev, jit_cache* cache);

} // namespace fftrig
