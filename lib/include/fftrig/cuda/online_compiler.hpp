#pragma once

#include "fftrig/aot_bundle.hpp"
#include "fftrig/aot_cache.hpp"
#include "fftrig/device_info.hpp"
#include "fftrig/module_format.hpp"
#include "fftrig/transform_spec.hpp"

#include <cuda.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

// An architecture is a number, such as 90 for sm_90, and functions that take one need no GPU. Only
// those that compile load NVRTC or nvJitLink. The caller unloads modules. Failures throw
// `cuda::error`.
namespace fftrig::cuda {

/// Such as `sm_90`.
std::string architecture_name(std::uint64_t architecture);

/// What `get_device_info` gives on such a GPU. Throws `bad_configuration` for an unknown one.
device_info architecture_info(std::uint64_t architecture);

/// A cubin or, for an architecture newer than NVRTC, PTX. The source is CUDA C++, or PTX that
/// begins with its `.version`.
std::vector<std::uint8_t> compile_to_native(std::string const& source, std::uint64_t architecture,
                                            std::vector<std::string> const& options = {});

/// `options` are added to those that plans use. CUDA has no `extensions`, and ignores them.
CUmodule build_kernel_bundle(std::string const& source, CUcontext context, CUdevice device,
                             std::vector<std::string> const& options = {},
                             std::vector<std::string> const& extensions = {});
/// Hands a cubin, a fat binary or PTX to the driver, unchecked. The format must be `native`.
CUmodule build_kernel_bundle(std::uint8_t const* binary, std::size_t size, module_format format,
                             CUcontext context, CUdevice device);

CUfunction create_kernel(CUmodule mod, std::string const& name);

/// One module with the kernels of all the transforms.
aot_binary compile_aot(transform_list const& transforms, std::uint64_t architecture);
inline aot_binary compile_aot(std::vector<configuration> const& cfgs, std::uint64_t architecture) {
    return compile_aot(transform_list(cfgs), architecture);
}
aot_binary compile_aot(transform_list const& transforms, std::uint64_t architecture,
                       device_info const& info);
inline aot_binary compile_aot(std::vector<configuration> const& cfgs, std::uint64_t architecture,
                              device_info const& info) {
    return compile_aot(transform_list(cfgs), architecture, info);
}

/// Takes a bundle, which knows its own formats. One with nothing for the context's device gives an
/// empty module; a damaged one throws a `std::runtime_error`.
aot_module create_aot_module(std::uint8_t const* binary, std::size_t size, module_format format,
                             CUcontext context, CUdevice device);

} // namespace fftrig::cuda
