#pragma once

#include "fftrig/aot_bundle.hpp"
#include "fftrig/aot_cache.hpp"
#include "fftrig/module_format.hpp"
#include "fftrig/transform_spec.hpp"

#include <sycl/sycl.hpp>

// A native module is a `cl_program` or a `ze_module_handle_t`, as the context's back end has it.
namespace fftrig::sycl {

using executable_bundle = ::sycl::kernel_bundle<::sycl::bundle_state::executable>;

/// Compiles OpenCL C. The caller owns the module.
module_handle_t build_native_module(std::string const& source, ::sycl::context const& context,
                                    ::sycl::device const& device,
                                    std::vector<std::string> const& options = {},
                                    std::vector<std::string> const& extensions = {});
module_handle_t build_native_module(std::uint8_t const* binary, std::size_t size,
                                    module_format format, ::sycl::context const& context,
                                    ::sycl::device const& device);

/// Takes over the module.
shared_handle<module_handle_t> make_shared_handle(module_handle_t mod, ::sycl::backend back_end);

/// The bundle takes over the module, unless the caller keeps it, and then for longer than the
/// bundle.
executable_bundle make_kernel_bundle(module_handle_t mod, bool keep_ownership,
                                     ::sycl::context const& context);

::sycl::kernel create_kernel(executable_bundle const& bundle, std::string const& name);

/// One native module with the kernels of all the transforms, for this model of device.
aot_binary compile_aot(transform_list const& transforms, ::sycl::context const& context,
                       ::sycl::device const& device);
inline aot_binary compile_aot(std::vector<configuration> const& cfgs,
                              ::sycl::context const& context, ::sycl::device const& device) {
    return compile_aot(transform_list(cfgs), context, device);
}

/// Takes what `cl::create_aot_module` or `ze::create_aot_module` takes.
aot_module create_aot_module(std::uint8_t const* binary, std::size_t size, module_format format,
                             ::sycl::context const& context, ::sycl::device const& device);

} // namespace fftrig::sycl
