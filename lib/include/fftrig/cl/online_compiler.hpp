#pragma once

#include "fftrig/aot_bundle.hpp"
#include "fftrig/aot_cache.hpp"
#include "fftrig/cl/api.hpp"
#include "fftrig/module_format.hpp"
#include "fftrig/transform_spec.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

// The caller releases programs and kernels. Failures of the driver throw `cl::error`.
namespace fftrig::cl {

/// `options` are added to those that plans use, and `extensions` are enabled ahead of the source.
cl_program build_kernel_bundle(std::string const& source, cl_context context, cl_device_id device,
                               std::vector<std::string> const& options = {},
                               std::vector<std::string> const& extensions = {});
/// Hands the bytes to the driver, unchecked.
cl_program build_kernel_bundle(std::uint8_t const* binary, std::size_t size, module_format format,
                               cl_context context, cl_device_id device);

cl_kernel create_kernel(cl_program program, std::string const& name);

std::vector<std::uint8_t> get_native_binary(cl_program program, cl_device_id device);

/// One module with the kernels of all the transforms, for this model of device and this driver.
aot_binary compile_aot(transform_list const& transforms, cl_context context, cl_device_id device);
inline aot_binary compile_aot(std::vector<configuration> const& cfgs, cl_context context,
                              cl_device_id device) {
    return compile_aot(transform_list(cfgs), context, device);
}

/// Takes a bundle, which knows its own formats, or else a bare binary in the given format. A bundle
/// with nothing for the device gives an empty module; a damaged one throws a `std::runtime_error`.
aot_module create_aot_module(std::uint8_t const* binary, std::size_t size, module_format format,
                             cl_context context, cl_device_id device);

} // namespace fftrig::cl
