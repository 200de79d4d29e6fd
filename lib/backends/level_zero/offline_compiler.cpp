#include "fftrig/ze/offline_compiler.hpp"

#include "backends/level_zero/filter.hpp"
#include "backends/level_zero/ocloc.hpp"
#include "core/text.hpp"
#include "offline/module_source.hpp"

#include <sstream>
#include <stdexcept>

namespace fftrig::ze {

namespace {

using words = std::vector<std::string>;

/// Without a device, compilers assume that there is no double precision.
std::string extension_flag(words extensions) {
    extensions.emplace_back("cl_khr_fp64");
    return concat("-cl-ext=+", join(extensions, ",+"));
}

std::string option_text(words const& options) {
    return concat("-cl-mad-enable ", join(options, " "));
}

/// The translator reads the bitcode of its own version of LLVM, so the two must be a pair.
std::string llvm_suffix() {
    constexpr int newest = 30;
    constexpr int oldest = 14;
    for (int version = newest; version >= oldest; --version) {
        std::string suffix = concat('-', version);
        if (is_on_path("clang" + suffix) && is_on_path("llvm-spirv" + suffix)) {
            return suffix;
        }
    }
    if (is_on_path("clang") && is_on_path("llvm-spirv")) {
        return "";
    }
    throw std::runtime_error("compiling to SPIR-V needs libocloc.so, which is in Debian's "
                             "intel-opencl-icd, or clang and llvm-spirv of one version on PATH");
}

std::vector<std::uint8_t> spirv_from_clang(std::string const& source, words const& options,
                                           words const& extensions) {
    std::string const suffix = llvm_suffix();
    // Optimising is the driver's job, and makes code that the translator may not know.
    words command = {"clang" + suffix, "--target=spir64", "-xcl", "-c", "-emit-llvm", "-o-", "-"};
    command.insert(command.end(),
                   {"-Xclang", "-disable-llvm-passes", "-Xclang", extension_flag(extensions)});
    std::istringstream flags(option_text(options));
    for (std::string flag; flags >> flag;) {
        command.push_back(flag);
    }
    auto const bitcode =
        run_filter(command, {reinterpret_cast<std::uint8_t const*>(source.data()), source.size()});
    return run_filter({"llvm-spirv" + suffix, "--spirv-max-version=1.2", "-o", "-", "-"}, bitcode);
}

} // namespace

std::vector<std::uint8_t> compile_to_spirv(std::string const& source,
                                           std::string const& device_type, words const& options,
                                           words const& extensions) {
    if (!has_ocloc()) {
        return spirv_from_clang(source, options, extensions);
    }
    words arguments = {"-spv_only", "-options", option_text(options), "-internal_options",
                       extension_flag(extensions)};
    if (!device_type.empty()) {
        arguments.insert(arguments.end(), {"-device", device_type});
    }
    return run_ocloc(source, arguments, {".spv"});
}

std::vector<std::uint8_t> compile_to_native(std::string const& source,
                                            std::string const& device_type, words const& options,
                                            words const& extensions) {
    if (device_type.empty()) {
        throw std::runtime_error("native code needs a device type, such as pvc");
    }
    // Otherwise offsets into a buffer wrap around at 32 bits.
    std::string const flags = option_text(options) + " -cl-intel-greater-than-4GB-buffer-required";
    words arguments = {"-device", device_type, "-options", flags};
    if (!extensions.empty()) {
        arguments.insert(arguments.end(), {"-internal_options", extension_flag(extensions)});
    }
    return run_ocloc(source, arguments, {".ar", ".bin"}); // A family of devices gives an archive.
}

std::optional<device_info> architecture_info(std::string const& device_type) {
    if (family_of(device_type) == "pvc") {
        return device_info{1024, {16, 32}, 131072, device_type::gpu};
    }
    return std::nullopt;
}

aot_binary compile_aot(transform_list const& transforms, std::string const& device_type,
                       device_info const& info, module_format format) {
    auto const kernels = needed_kernels(transforms, {info});
    std::string const source = module_source(kernels, opencl_dialect());
    return {family_of(device_type), format, names_of(kernels),
            format == module_format::spirv ? compile_to_spirv(source, device_type)
                                           : compile_to_native(source, device_type)};
}

} // namespace fftrig::ze
