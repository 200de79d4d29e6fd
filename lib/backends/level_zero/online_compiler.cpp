#include "fftrig/ze/online_compiler.hpp"

#include "backends/level_zero/level_zero_device.hpp"
#include "core/text.hpp"
#include "offline/aot.hpp"

namespace fftrig::ze {

namespace {

std::string text_of(ze_module_build_log_handle_t log) {
    std::size_t size = 0;
    if (log == nullptr ||
        FFTRIG_ZE(zeModuleBuildLogGetString)(log, &size, nullptr) != ZE_RESULT_SUCCESS) {
        return "";
    }
    std::vector<char> text(size + 1);
    FFTRIG_ZE(zeModuleBuildLogGetString)(log, &size, text.data());
    return text.data();
}

} // namespace

ze_module_handle_t build_kernel_bundle(std::string const& source, ze_context_handle_t context,
                                       ze_device_handle_t device,
                                       std::vector<std::string> const& options,
                                       std::vector<std::string> const& extensions) {
    auto const spirv = compile_to_spirv(source, "", options, extensions);
    return build_kernel_bundle(spirv.data(), spirv.size(), module_format::spirv, context, device);
}

ze_module_handle_t build_kernel_bundle(std::uint8_t const* binary, std::size_t size,
                                       module_format format, ze_context_handle_t context,
                                       ze_device_handle_t device) {
    auto input = blank<ze_module_desc_t>(ZE_STRUCTURE_TYPE_MODULE_DESC);
    input.format =
        format == module_format::spirv ? ZE_MODULE_FORMAT_IL_SPIRV : ZE_MODULE_FORMAT_NATIVE;
    input.inputSize = size;
    input.pInputModule = binary;
    // Otherwise offsets into a buffer wrap around at 32 bits.
    input.pBuildFlags =
        format == module_format::spirv ? "-ze-opt-greater-than-4GB-buffer-required" : "";

    ze_module_handle_t mod = nullptr;
    ze_module_build_log_handle_t log = nullptr;
    ze_result_t const result = FFTRIG_ZE(zeModuleCreate)(context, device, &input, &mod, &log);
    std::string const reasons = text_of(log);
    if (log != nullptr) {
        FFTRIG_ZE(zeModuleBuildLogDestroy)(log);
    }
    if (result != ZE_RESULT_SUCCESS) {
        throw error(
            concat("the module does not load (", ze_result_to_string(result), "):\n", reasons),
            result);
    }
    return mod;
}

ze_kernel_handle_t create_kernel(ze_module_handle_t mod, std::string const& name) {
    auto wanted = blank<ze_kernel_desc_t>(ZE_STRUCTURE_TYPE_KERNEL_DESC);
    wanted.pKernelName = name.c_str();
    ze_kernel_handle_t kernel = nullptr;
    check(FFTRIG_ZE(zeKernelCreate)(mod, &wanted, &kernel),
          concat("finding the kernel ", name).c_str());
    return kernel;
}

std::vector<std::uint8_t> get_native_binary(ze_module_handle_t mod) {
    std::size_t size = 0;
    FFTRIG_ZE_CALL(zeModuleGetNativeBinary, mod, &size, nullptr);
    std::vector<std::uint8_t> binary(size);
    FFTRIG_ZE_CALL(zeModuleGetNativeBinary, mod, &size, binary.data());
    return binary;
}

aot_binary compile_aot(transform_list const& transforms, ze_context_handle_t context,
                       ze_device_handle_t device) {
    level_zero_device dev(context, device);
    return fftrig::compile_aot(transforms, dev);
}

aot_module create_aot_module(std::uint8_t const* binary, std::size_t size, module_format format,
                             ze_context_handle_t context, ze_device_handle_t device) {
    level_zero_device dev(context, device);
    return load_bundle_or_binary({binary, size}, format, dev, [](module_handle_t mod) {
        auto const names = query_list("", FFTRIG_ZE(zeModuleGetKernelNames),
                                      reinterpret_cast<ze_module_handle_t>(mod));
        return std::vector<std::string>(names.begin(), names.end());
    });
}

} // namespace fftrig::ze
