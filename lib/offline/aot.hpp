#pragma once

#include "fftrig/aot_bundle.hpp"
#include "fftrig/aot_cache.hpp"
#include "fftrig/transform_spec.hpp"
#include "runtime/device.hpp"

namespace fftrig {

/// One native module with the kernels of all the transforms.
aot_binary compile_aot(transform_list const& transforms, device& dev);

/// Loads the bundle's module for this architecture or, failing that, one in SPIR-V. With neither
/// the result is empty, and says why. Throws a `std::runtime_error` for a damaged bundle.
aot_module load_aot_bundle(std::span<std::uint8_t const> bundle, device& dev);

/// The same, or else for a bare binary, whose kernels' names the back end finds.
aot_module
load_bundle_or_binary(std::span<std::uint8_t const> bytes, module_format format, device& dev,
                      std::function<std::vector<std::string>(module_handle_t)> const& names_in);

} // namespace fftrig
