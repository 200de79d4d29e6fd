#pragma once

#include "fftrig/aot_cache.hpp"
#include "fftrig/ze/offline_compiler.hpp"

#include <level_zero/ze_api.h>

#include <cstddef>

// The caller destroys modules and kernels. Failures of the driver throw `ze::error`.
namespace fftrig::ze {

/// Goes through `compile_to_spirv`.
ze_module_handle_t build_kernel_bundle(std::string const& source, ze_context_handle_t context,
                                       ze_device_handle_t device,
                                       std::vector<std::string> const& options = {},
                                       std::vector<std::string> const& extensions = {});
/// Hands the bytes to the driver, unchecked.
ze_module_handle_t build_kernel_bundle(std::uint8_t const* binary, std::size_t size,
                                       module_format format, ze_context_handle_t context,
                                       ze_device_handle_t device);

ze_kernel_handle_t create_kernel(ze_module_handle_t mod, std::string const& name);

std::vector<std::uint8_t> get_native_binary(ze_module_handle_t mod);

/// One native module with the kernels of all the transforms, for this model of device.
aot_binary compile_aot(transform_list const& transforms, ze_context_handle_t context,
                       ze_device_handle_t device);
inline aot_binary compile_aot(std::vector<configuration> const& cfgs, ze_context_handle_t context,
                              ze_device_handle_t device) {
    return compile_aot(transform_list(cfgs), context, device);
}

/// Takes a bundle, which knows its own formats, or else a bare binary in the given format. A bundle
/// with nothing for the device gives an empty module; a damaged one throws a `std::runtime_error`.
aot_module create_aot_module(std::uint8_t const* binary, std::size_t size, module_format format,
                             ze_context_handle_t context, ze_device_handle_t device);

} // namespace fftrig::ze
