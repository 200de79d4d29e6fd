#pragma once

#include "fftrig/transform_spec.hpp"
#include "runtime/device.hpp"

namespace fftrig {

/// Every back end's `warm_cache`.
void warm_on_all_cores(transform_list const& transforms, jit_cache* cache, device& dev);

} // namespace fftrig
