#include "runtime/overrides.hpp"

#include "core/hash.hpp"
#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/layout.hpp"
#include "runtime/admission.hpp"
#include "runtime/modules.hpp"

#include <algorithm>

namespace fftrig {

namespace {

void require_fit(kernel_override const& k, std::string const& descriptor, device_info const& info) {
    std::size_t room = info.max_work_group_size;
    for (std::size_t const extent : k.block) {
        room /= extent;
    }
    if (room == 0 || k.shared_bytes > info.local_memory_size) {
        throw bad_configuration(concat(descriptor, ": the block or the shared memory of ",
                                       k.kernel_name, " exceeds the device, ", info.to_string()));
    }
}

module_recipe recipe_for(kernel_override const& k, std::string const& descriptor) {
    // CUDA keeps the size of shared memory with the module, so two sizes must not share one.
    return {.name = concat(k.kernel_name, '_', stable_hash(concat(k.shared_bytes, ' ', k.source))),
            .entry_point = k.kernel_name,
            .local_bytes = k.shared_bytes,
            .descriptor = descriptor,
            .write_source = [&] { return k.source; }};
}

} // namespace

loaded_overrides::loaded_overrides(configuration const& cfg, device& dev,
                                   plan_options const& options) {
    validate(cfg);
    if (options.cache == nullptr || cfg.callbacks || output_factor(cfg) != 1) {
        return;
    }
    require_precision(cfg, dev.properties());
    source_language const language =
        &dev.language() == &opencl_dialect() ? source_language::opencl_c : source_language::cuda;
    std::vector<configuration> const calls = placements_of(cfg);
    for (configuration const& call : calls) {
        std::string const descriptor = call.to_string();
        if (auto const written = options.cache->find_override(descriptor, language)) {
            require_fit(*written, descriptor, dev.properties().info);
            kernels_.push_back({call.placement == placement::in_place, written,
                                obtain_kernel(recipe_for(*written, descriptor), dev, options)});
        }
    }
    serve_every_call_ = kernels_.size() == calls.size();
}

bool loaded_overrides::run(device_pointer in, device_pointer out, device_pointer user,
                           std::function<void(launch const&)> const& enqueue) const {
    auto const chosen = std::find_if(kernels_.begin(), kernels_.end(),
                                     [&](loaded const& k) { return k.in_place == (in == out); });
    if (chosen == kernels_.end()) {
        return false;
    }
    kernel_override const& written = *chosen->written;
    auto const to_argument = [&]<typename T>(T value) -> custom_launch::argument {
        if constexpr (std::is_same_v<T, plan_pointer>) {
            return std::array{in, out, user}.at(static_cast<std::size_t>(value));
        } else {
            return value;
        }
    };
    custom_launch custom{written.grid, written.block, {}};
    for (kernel_parameter const& parameter : written.parameters) {
        custom.arguments.push_back(std::visit(to_argument, parameter));
    }
    launch work{};
    work.kernel = chosen->kernel.get();
    work.local_bytes = written.shared_bytes;
    work.custom = &custom;
    enqueue(work);
    return true;
}

std::string loaded_overrides::describe() const {
    std::string text;
    for (loaded const& k : kernels_) {
        text += concat(k.in_place ? "in place" : "out of place", ": the override ",
                       k.written->kernel_name, ", in ", join(k.written->grid, "x"), " groups of ",
                       join(k.written->block, "x"), '\n');
    }
    return text;
}

} // namespace fftrig
