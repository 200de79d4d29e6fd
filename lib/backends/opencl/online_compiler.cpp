#include "fftrig/cl/online_compiler.hpp"

#include "backends/opencl/opencl_device.hpp"
#include "backends/opencl/query.hpp"
#include "core/text.hpp"
#include "offline/aot.hpp"

#include <algorithm>
#include <memory>
#include <sstream>

namespace fftrig::cl {

namespace {

struct program_releaser {
    void operator()(cl_program program) const { clReleaseProgram(program); }
};
using owned_program = std::unique_ptr<std::remove_pointer_t<cl_program>, program_releaser>;

cl_program built(owned_program program, cl_device_id device,
                 std::vector<std::string> const& options) {
    std::string const flags = concat("-cl-mad-enable ", join(options, " "));
    cl_int const status =
        clBuildProgram(program.get(), 1, &device, flags.c_str(), nullptr, nullptr);
    if (status != CL_SUCCESS) {
        throw error(
            concat("the kernel does not compile (", cl_status_to_string(status), "):\n",
                   query_text(clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG)),
            status);
    }
    return program.release();
}

} // namespace

cl_program build_kernel_bundle(std::string const& source, cl_context context, cl_device_id device,
                               std::vector<std::string> const& options,
                               std::vector<std::string> const& extensions) {
    std::string whole;
    for (std::string const& extension : extensions) {
        whole += concat("#pragma OPENCL EXTENSION ", extension, " : enable\n#line 1\n");
    }
    char const* text = whole.append(source).c_str();
    cl_int status = CL_SUCCESS;
    owned_program program(clCreateProgramWithSource(context, 1, &text, nullptr, &status));
    check(status, "clCreateProgramWithSource");
    return built(std::move(program), device, options);
}

cl_program build_kernel_bundle(std::uint8_t const* binary, std::size_t size, module_format format,
                               cl_context context, cl_device_id device) {
    // Drivers read a header without asking whether it is there.
    constexpr std::size_t least_header = 64;
    cl_int status = CL_SUCCESS;
    check(size < least_header ? CL_INVALID_BINARY : CL_SUCCESS, "loading a binary");
    owned_program program(
        format == module_format::spirv
            ? clCreateProgramWithIL(context, binary, size, &status)
            : clCreateProgramWithBinary(context, 1, &device, &size, &binary, nullptr, &status));
    check(status, "loading a binary");
    return built(std::move(program), device, {});
}

cl_kernel create_kernel(cl_program program, std::string const& name) {
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name.c_str(), &status);
    check(status, concat("finding the kernel ", name).c_str());
    return kernel;
}

std::vector<std::uint8_t> get_native_binary(cl_program program, cl_device_id device) {
    auto const devices = query_list<cl_device_id>(clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    std::vector<std::size_t> sizes(devices.size());
    FFTRIG_CL_CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES,
                                     std::span(sizes).size_bytes(), sizes.data(), nullptr));
    // Not every driver skips a device whose pointer is null.
    std::vector<std::vector<std::uint8_t>> binaries(devices.size());
    std::vector<std::uint8_t*> places(devices.size());
    for (std::size_t i = 0; i < devices.size(); ++i) {
        binaries[i].resize(sizes[i]);
        places[i] = binaries[i].data();
    }
    FFTRIG_CL_CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, std::span(places).size_bytes(),
                                     places.data(), nullptr));
    auto const wanted = std::find(devices.begin(), devices.end(), device);
    check(wanted == devices.end() ? CL_INVALID_DEVICE : CL_SUCCESS, "get_native_binary");
    return std::move(binaries[static_cast<std::size_t>(wanted - devices.begin())]);
}

aot_binary compile_aot(transform_list const& transforms, cl_context context, cl_device_id device) {
    opencl_device dev(context, device);
    return fftrig::compile_aot(transforms, dev);
}

aot_module create_aot_module(std::uint8_t const* binary, std::size_t size, module_format format,
                             cl_context context, cl_device_id device) {
    opencl_device dev(context, device);
    return load_bundle_or_binary({binary, size}, format, dev, [](module_handle_t mod) {
        std::istringstream list(query_text(clGetProgramInfo, reinterpret_cast<cl_program>(mod),
                                           CL_PROGRAM_KERNEL_NAMES));
        std::vector<std::string> names;
        for (std::string name; std::getline(list, name, ';');) {
            names.push_back(name);
        }
        return names;
    });
}

} // namespace fftrig::cl
