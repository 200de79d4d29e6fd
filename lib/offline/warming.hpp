#pragma once

#include "fftrig/configuration.hpp"
#include "runtime/device.hpp"

#include <vector>

namespace fftrig {

/// Every back end's `warm_cache`.
void warm_on_all_cores(std::vector<configuration> const& cfgs, jit_cache* cache, device& dev);

} // namespace fftrig
