#pragma once

#include "backends/level_zero/level_zero_device.hpp"
#include "backends/opencl/opencl_device.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/cl/online_compiler.hpp"
#include "fftrig/sycl/online_compiler.hpp"
#include "fftrig/ze/online_compiler.hpp"

#include <sycl/ext/oneapi/backend/level_zero.hpp>

// The two back ends under SYCL, in one shape. Handles from `of` are borrowed from the SYCL object.
namespace fftrig::sycl {

struct over_opencl {
    static constexpr auto id = ::sycl::backend::opencl;
    using device = cl::opencl_device;

    // SYCL retains each OpenCL object that it hands out or takes in.
    static cl_context of(::sycl::context const& context) {
        cl_context native = ::sycl::get_native<id>(context);
        clReleaseContext(native);
        return native;
    }
    static cl_device_id of(::sycl::device const& dev) {
        cl_device_id native = ::sycl::get_native<id>(dev);
        clReleaseDevice(native);
        return native;
    }

    static auto build(auto const&... arguments) { return cl::build_kernel_bundle(arguments...); }
    static aot_module load_aot(auto const&... arguments) {
        return cl::create_aot_module(arguments...);
    }
    static void release(module_handle_t mod) {
        clReleaseProgram(reinterpret_cast<cl_program>(mod));
    }

    static executable_bundle bundle(module_handle_t mod, bool keep,
                                    ::sycl::context const& context) {
        auto made = ::sycl::make_kernel_bundle<id, ::sycl::bundle_state::executable>(
            reinterpret_cast<cl_program>(mod), context);
        if (!keep) {
            release(mod);
        }
        return made;
    }
    static ::sycl::kernel kernel(executable_bundle const& bundle, std::string const& name) {
        shared_handle<cl_program> const program(::sycl::get_native<id>(bundle).at(0),
                                                clReleaseProgram);
        shared_handle<cl_kernel> const native(cl::create_kernel(program.get(), name),
                                              clReleaseKernel);
        return ::sycl::make_kernel<id>(native.get(), bundle.get_context());
    }
};

struct over_level_zero {
    static constexpr auto id = ::sycl::backend::ext_oneapi_level_zero;
    using device = ze::level_zero_device;
    using ownership = ::sycl::ext::oneapi::level_zero::ownership;

    static auto of(auto const& object) { return ::sycl::get_native<id>(object); }

    static auto build(auto const&... arguments) { return ze::build_kernel_bundle(arguments...); }
    static aot_module load_aot(auto const&... arguments) {
        return ze::create_aot_module(arguments...);
    }
    static void release(module_handle_t mod) {
        FFTRIG_ZE(zeModuleDestroy)(reinterpret_cast<ze_module_handle_t>(mod));
    }

    static executable_bundle bundle(module_handle_t mod, bool keep,
                                    ::sycl::context const& context) {
        return ::sycl::make_kernel_bundle<id, ::sycl::bundle_state::executable>(
            {reinterpret_cast<ze_module_handle_t>(mod),
             keep ? ownership::keep : ownership::transfer},
            context);
    }
    static ::sycl::kernel kernel(executable_bundle const& bundle, std::string const& name) {
        return ::sycl::make_kernel<id>(
            {bundle, ze::create_kernel(of(bundle).at(0), name), ownership::transfer},
            bundle.get_context());
    }
};

/// Calls `use` with one of the two.
template <typename Use>
auto with_native(::sycl::backend back_end, Use use) {
    if (back_end == over_opencl::id) {
        return use(over_opencl{});
    }
    if (back_end == over_level_zero::id) {
        return use(over_level_zero{});
    }
    throw bad_configuration("the SYCL device must be one of OpenCL or Level Zero");
}

} // namespace fftrig::sycl
