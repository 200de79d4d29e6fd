#pragma once

#include "fftrig/aot_bundle.hpp"
#include "fftrig/aot_cache.hpp"
#include "fftrig/configuration.hpp"
#include "runtime/device.hpp"

namespace fftrig {

/// One native module with the kernels of all the transforms.
aot_binary compile_aot(std::vector<configuration> const& cfgs, device& dev);

/// Loads the bundle's module for this architecture or, failing that, one in SPIR-V. With neither
/// the result is empty, and says why. Throws a `std::runtime_error` for a damaged bundle.
aot_module load_aot_bundle(std::span<std::uint8_t const> bundle, device& dev);

} // namespace fftrig
