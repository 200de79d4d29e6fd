#include "fftrig/cl/device.hpp"

#include "backends/opencl/query.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "planner/machine.hpp"

#include <CL/cl_ext.h>

namespace fftrig {

namespace {

bool has_extension(cl_device_id device, char const* name) {
    return cl::query_text(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS).find(name) !=
           std::string::npos;
}

/// The kernels know NVIDIA's own compiler by the first of these extensions.
std::size_t handover_cache_size_of(cl_device_id device) {
    if (!has_extension(device, "cl_nv_pragma_unroll") ||
        !has_extension(device, "cl_nv_device_attribute_query")) {
        return 0;
    }
    auto const number = [&](cl_device_info what) {
        return cl::query<cl_uint>(clGetDeviceInfo, device, what);
    };
    return handover_cache_size(10 * number(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                               number(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
}

std::vector<std::size_t> subgroup_sizes(cl_device_id device) {
    auto const has = [&](char const* name) { return has_extension(device, name); };
    if (has("cl_intel_required_subgroup_size")) {
        return cl::query_list<std::size_t>(clGetDeviceInfo, device,
                                           CL_DEVICE_SUB_GROUP_SIZES_INTEL);
    }
    if (has("cl_nv_device_attribute_query")) {
        return {cl::query<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_WARP_SIZE_NV)};
    }
    if (has("cl_amd_device_attribute_query")) {
        return {cl::query<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_WAVEFRONT_WIDTH_AMD)};
    }
    // Only OpenCL 3.0 answers this.
    std::size_t multiple = 0;
    clGetDeviceInfo(device, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof(multiple),
                    &multiple, nullptr);
    return multiple == 0 ? std::vector<std::size_t>{} : std::vector{multiple};
}

} // namespace

device_info get_device_info(cl_device_id device) {
    auto const bits = cl::query<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE);
    device_type type = device_type::custom;
    if ((bits & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU)) != 0) {
        type = (bits & CL_DEVICE_TYPE_GPU) != 0 ? device_type::gpu : device_type::cpu;
    }
    return {cl::query<std::size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
            subgroup_sizes(device),
            cl::query<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE), type,
            handover_cache_size_of(device)};
}

std::uint64_t get_device_id(cl_device_id device) {
    return stable_hash(concat(cl::query_text(clGetDeviceInfo, device, CL_DEVICE_VENDOR), '\n',
                              cl::query_text(clGetDeviceInfo, device, CL_DEVICE_NAME)));
}

} // namespace fftrig
