#pragma once

#include "fftrig/aot_bundle.hpp"
#include "fftrig/device_info.hpp"
#include "fftrig/module_format.hpp"
#include "fftrig/transform_spec.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Compiles OpenCL C for Intel GPUs, and needs neither one nor Level Zero. A device type is a name
// that `ocloc compile --help` lists, such as `pvc`, or a PCI id, such as `0x56a0`. Failures throw a
// `std::runtime_error` with the compiler's log.
namespace fftrig::ze {

/// Uses Intel's libocloc.so or, without it, the commands clang and llvm-spirv.
std::vector<std::uint8_t> compile_to_spirv(std::string const& source,
                                           std::string const& device_type = "",
                                           std::vector<std::string> const& options = {},
                                           std::vector<std::string> const& extensions = {});

/// Needs libocloc.so.
std::vector<std::uint8_t> compile_to_native(std::string const& source,
                                            std::string const& device_type,
                                            std::vector<std::string> const& options = {},
                                            std::vector<std::string> const& extensions = {});

/// The limits of the device type, if they are built in, as those of `pvc` are.
std::optional<device_info> architecture_info(std::string const& device_type);

/// One module with the kernels of all the transforms. For SPIR-V the device type may be empty.
aot_binary compile_aot(transform_list const& transforms, std::string const& device_type,
                       device_info const& info, module_format format = module_format::native);
inline aot_binary compile_aot(std::vector<configuration> const& cfgs,
                              std::string const& device_type, device_info const& info,
                              module_format format = module_format::native) {
    return compile_aot(transform_list(cfgs), device_type, info, format);
}

} // namespace fftrig::ze
