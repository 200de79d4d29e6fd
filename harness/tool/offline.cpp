#include "harness/cases/words.hpp"
#include "harness/device/catalogue.hpp"
#include "harness/process/worker.hpp"
#include "harness/tool/kernel_verbs.hpp"
#include "harness/usage_error.hpp"

#include <fftrig/generator.hpp>
#include <fftrig/text_file.hpp>
#include <fftrig/ze/offline_compiler.hpp>
#ifdef FFTRIG_HAS_CUDA
#include <fftrig/cuda/online_compiler.hpp>
#endif

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

namespace fftrig::verify {
namespace {

#ifdef FFTRIG_HAS_CUDA
compile_target cuda_target(std::uint64_t architecture, std::string const& info_text) {
    device_info const info =
        info_text.empty() ? cuda::architecture_info(architecture) : read_device_info(info_text);
    return {cuda::architecture_name(architecture), info, [=](auto const& transforms) {
                return cuda::compile_aot(transforms, architecture, info);
            }};
}
#else
compile_target cuda_target(std::uint64_t /*architecture*/, std::string const& /*info_text*/) {
    throw usage_error("--device: this build has no CUDA back end");
}
#endif

device_info info_for(generate_options const& options) {
    if (!options.device_info.empty()) {
        return read_device_info(options.device_info);
    }
    if (options.device.empty() && list_devices().empty()) {
        return {256, {32}, 32768, device_type::gpu}; // Within the limits of any GPU.
    }
    return target_named(options.device, "").info;
}

/// So that a mistake shows before the compiling, and not after it.
void require_writable(std::filesystem::path const& file) {
    if (std::filesystem::is_directory(file) || file.empty()) {
        throw usage_error("--out: " + in_quotes(file.string()) + " is not the name of a file");
    }
    auto const require_access = [](std::filesystem::path const& place) {
        if (access(place.c_str(), W_OK) != 0) {
            throw usage_error(fmt::format("--out: {}: {}", place.string(), std::strerror(errno)));
        }
    };
    if (exists(file)) {
        require_access(file);
    }
    if (!exists(file) || is_regular_file(symlink_status(file))) {
        require_access(absolute(file).parent_path()); // For the draft that replaces it.
    }
}

} // namespace

compile_target target_named(std::string const& name, std::string const& info_text) {
    constexpr std::string_view prefix = "sm_";
    if (lower_case(name).starts_with(prefix)) {
        auto const architecture = parse_count(name.substr(prefix.size()));
        if (!architecture) {
            throw usage_error("--device: " + in_quotes(name) +
                              " is not an architecture like sm_90");
        }
        return cuda_target(*architecture, info_text);
    }
    if (!info_text.empty() && (name.empty() || name.find(':') != std::string::npos)) {
        throw usage_error("--device-info goes with an architecture; a device has its own");
    }
    if (auto const info =
            info_text.empty() ? ze::architecture_info(name) : read_device_info(info_text)) {
        return {name, *info,
                [=](auto const& transforms) { return ze::compile_aot(transforms, name, *info); }};
    }
    device_description const dev = choose_device(name);
    return {dev.id + " (" + dev.name + ")", dev.info,
            [=](auto const& transforms) { return open_device(dev.id)->compile_aot(transforms); }};
}

std::vector<any_transform> transforms_to_compile(selection const& cases) {
    std::vector<any_transform> all;
    for (sweep_case const& c : select_cases(cases)) {
        all.push_back(c.transform);
        problem either = c.transform.get();
        either.placement = placement::either;
        all.emplace_back(either);
    }
    return all;
}

int run_generate(generate_options const& options) {
    std::vector<any_transform> transforms;
    for (sweep_case const& c : select_cases(options.cases)) {
        transforms.push_back(c.transform);
    }
    device_info const info = info_for(options);
    std::ostringstream source;
    auto const names = generate_fft_kernels(source, transforms, info,
                                            options.language == "cuda" ? source_language::cuda
                                                                       : source_language::opencl_c);
    if (options.out.empty()) {
        fmt::print("{}", source.str());
    } else {
        write_file(options.out, source.str());
    }
    for (std::string const& name : names) {
        fmt::print(stderr, "{} for {}\n", name, info.to_string());
    }
    return exit_fine;
}

int run_aot(aot_options const& options) {
    auto const transforms = transforms_to_compile(options.cases);
    require_writable(options.out);
    std::vector<compile_target> targets;
    for (auto const& name :
         options.devices.empty() ? std::vector{std::string()} : options.devices) {
        targets.push_back(target_named(name, options.device_info));
    }

    std::vector<aot_binary> binaries(targets.size());
    in_parallel(targets.size(),
                [&](std::size_t i) { binaries[i] = targets[i].compile(transforms); });
    auto const bundle = pack_aot_bundle(binaries);
    write_file(options.out, {reinterpret_cast<char const*>(bundle.data()), bundle.size()});
    for (aot_binary const& b : binaries) {
        fmt::print("{}: {} kernel{} in {} bytes for {}\n", options.out, b.kernel_names.size(),
                   b.kernel_names.size() == 1 ? "" : "s", b.image.size(), b.architecture);
    }
    return exit_fine;
}

} // namespace fftrig::verify
