#include "offline/aot.hpp"

#include "core/text.hpp"
#include "offline/module_source.hpp"
#include "runtime/limits.hpp"
#include "runtime/modules.hpp"

#include <algorithm>

namespace fftrig {

aot_binary compile_aot(transform_list const& transforms, device& dev) {
    for (any_transform const& each : transforms.all) {
        require_precision(each.get(), dev.properties());
    }
    auto const kernels =
        needed_kernels(transforms, dev.properties().info, dev.properties().device_id);
    std::vector<generated_kernel> generated(kernels.size());
    std::transform(kernels.begin(), kernels.end(), generated.begin(),
                   [](needed_kernel const& k) { return generated_from(*k.code, *k.whole); });
    return {dev.architecture(), module_format::native, names_of(kernels),
            dev.build_binary(module_source(kernels, dev.language()), generated)};
}

aot_module load_aot_bundle(std::span<std::uint8_t const> bundle, device& dev) {
    std::vector<aot_binary> const binaries = unpack_aot_bundle(bundle.data(), bundle.size());
    std::string const architecture = dev.architecture();
    aot_module loaded{{}, {}, dev.properties().device_id, dev.properties().context_id};

    std::vector<std::string> passed_over;
    for (module_format const format : {module_format::native, module_format::spirv}) {
        for (aot_binary const& binary : binaries) {
            if (binary.format != format) {
                continue;
            }
            passed_over.push_back(concat('\'', binary.architecture, '\''));
            if (format == module_format::spirv || binary.architecture == architecture) {
                try {
                    loaded.mod = dev.load(binary.image, format);
                    loaded.kernel_names = {binary.kernel_names.begin(), binary.kernel_names.end()};
                    return loaded;
                } catch (std::runtime_error const& refusal) {
                    passed_over.back() += concat(" (", refusal.what(), ')');
                }
            }
        }
    }
    loaded.why_empty = concat("the AOT bundle has no module that loads on '", architecture,
                              "'; it holds ", binaries.empty() ? "none" : join(passed_over, ", "));
    return loaded;
}

aot_module
load_bundle_or_binary(std::span<std::uint8_t const> bytes, module_format format, device& dev,
                      std::function<std::vector<std::string>(module_handle_t)> const& names_in) {
    if (is_aot_bundle(bytes.data(), bytes.size())) {
        return load_aot_bundle(bytes, dev);
    }
    shared_module const mod = dev.load(bytes, format);
    std::vector<std::string> const names = names_in(mod.get());
    return {
        mod, {names.begin(), names.end()}, dev.properties().device_id, dev.properties().context_id};
}

} // namespace fftrig
