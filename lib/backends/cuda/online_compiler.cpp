#include "fftrig/cuda/online_compiler.hpp"

#include "backends/cuda/assembler.hpp"
#include "backends/cuda/compiler.hpp"
#include "backends/cuda/cuda_device.hpp"
#include "codegen/ptx_printer.hpp"
#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/cuda/device.hpp"
#include "fftrig/cuda/error.hpp"
#include "offline/aot.hpp"
#include "offline/module_source.hpp"

namespace fftrig::cuda {

namespace {

struct known_architecture {
    std::uint64_t number;
    std::size_t shared_kib; ///< The most that one block can opt in to.
};

constexpr auto known_architectures = std::to_array<known_architecture>({
    {70, 96},
    {72, 96},
    {75, 64},
    {80, 163},
    {86, 99},
    {87, 163},
    {88, 99},
    {89, 99},
    {90, 227},
    {100, 227},
    {101, 227},
    {103, 227},
    {110, 227},
    {120, 99},
    {121, 99},
});

} // namespace

std::string architecture_name(std::uint64_t architecture) {
    return concat("sm_", architecture);
}

device_info architecture_info(std::uint64_t architecture) {
    std::vector<std::string> names;
    for (known_architecture const& known : known_architectures) {
        if (known.number == architecture) {
            return {1024,
                    {32},
                    known.shared_kib * 1024,
                    device_type::gpu,
                    handover_cache_size(architecture)};
        }
        names.push_back(architecture_name(known.number));
    }
    throw bad_configuration(concat("the limits of ", architecture_name(architecture),
                                   " are not known; choose from ", join(names, ", ")));
}

std::vector<std::uint8_t> compile_to_native(std::string const& source, std::uint64_t architecture,
                                            std::vector<std::string> const& options) {
    std::vector<char> const image = (is_ptx(source) ? assemble(source, architecture, options)
                                                    : compile(source, architecture, options))
                                        .image;
    return {image.begin(), image.end()};
}

CUmodule build_kernel_bundle(std::string const& source, CUcontext context, CUdevice device,
                             std::vector<std::string> const& options,
                             std::vector<std::string> const& /*extensions*/) {
    auto const image = compile_to_native(source, get_device_id(device), options);
    return build_kernel_bundle(image.data(), image.size(), module_format::native, context, device);
}

CUmodule build_kernel_bundle(std::uint8_t const* binary, std::size_t size, module_format format,
                             CUcontext context, CUdevice /*device*/) {
    if (format != module_format::native) {
        throw error("CUDA cannot load SPIR-V", CUDA_ERROR_INVALID_IMAGE);
    }
    // The driver takes no size: a binary must be aligned, and PTX must end with a zero.
    std::vector<std::uint64_t> image(size / sizeof(std::uint64_t) + 1);
    std::copy_n(binary, size, reinterpret_cast<std::uint8_t*>(image.data()));
    context_scope const scope(context);
    CUmodule mod = nullptr;
    FFTRIG_CU_CALL(cuModuleLoadData(&mod, image.data()));
    return mod;
}

CUfunction create_kernel(CUmodule mod, std::string const& name) {
    CUfunction function = nullptr;
    check(driver().cuModuleGetFunction(&function, mod, name.c_str()),
          concat("finding the kernel ", name).c_str());
    return function;
}

aot_binary compile_aot(transform_list const& transforms, std::uint64_t architecture) {
    return compile_aot(transforms, architecture, architecture_info(architecture));
}

aot_binary compile_aot(transform_list const& transforms, std::uint64_t architecture,
                       device_info const& info) {
    auto const kernels = needed_kernels(transforms, {info}, architecture);
    return {
        architecture_name(architecture), module_format::native, names_of(kernels),
        compile_to_native(module_source(kernels, dialect_for_cuda(architecture)), architecture)};
}

aot_module create_aot_module(std::uint8_t const* binary, std::size_t size, module_format /*format*/,
                             CUcontext context, CUdevice /*device*/) {
    return load_aot_bundle({binary, size}, *cuda_device::of(context));
}

} // namespace fftrig::cuda
