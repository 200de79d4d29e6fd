#include "runtime/overrides.hpp"

#include "core/hash.hpp"
#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "runtime/limits.hpp"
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

module_recipe recipe_for(kernel_override const& k, problem const& p) {
    // CUDA keeps the size of shared memory with the module, so two sizes must not share one.
    return {.name = concat(k.kernel_name, '_', stable_hash(concat(k.shared_bytes, ' ', k.source))),
            .entry_point = k.kernel_name,
            .needs = {0, k.shared_bytes},
            .asker = &p,
            .write_source = [&] { return k.source; }};
}

} // namespace

loaded_overrides::loaded_overrides(problem const& p, device& dev, plan_options const& options) {
    if (options.cache == nullptr || p.has_callbacks() || p.factor != 1 || !fits_configuration(p)) {
        return;
    }
    require_precision(p, dev.properties());
    std::vector<problem> const calls = placements_of(p);
    for (problem const& call : calls) {
        std::string const descriptor = descriptor_of(call);
        if (auto const written = options.cache->find_override(descriptor, dev.source_kind())) {
            require_fit(*written, descriptor, dev.properties().info);
            kernels_.push_back(
                {call.placement == placement::in_place, written,
                 obtain_kernels(std::array{recipe_for(*written, call)}, dev, options).front()});
        }
    }
    serve_every_call_ = kernels_.size() == calls.size();
}

bool loaded_overrides::run(call const& c, bool in_place, launch_starter const& start) const {
    auto const chosen = std::ranges::find(kernels_, in_place, &loaded::in_place);
    if (chosen == kernels_.end()) {
        return false;
    }
    kernel_override const& written = *chosen->written;
    if (c.scale != 1 || c.in.offset + c.out.offset + c.user.offset != 0) {
        throw std::invalid_argument(
            concat("the override ", written.kernel_name, " takes neither a scale nor an offset"));
    }
    auto const to_argument = [&]<typename T>(T const& value) -> launch_argument {
        if constexpr (std::is_same_v<T, plan_pointer>) {
            return std::array{c.in, c.out, c.user}.at(static_cast<std::size_t>(value));
        } else {
            return as_scalar(value);
        }
    };
    std::vector<launch_argument> arguments;
    arguments.reserve(written.parameters.size());
    for (kernel_parameter const& parameter : written.parameters) {
        arguments.push_back(std::visit(to_argument, parameter));
    }
    start(written.kernel_name,
          {chosen->kernel.get(), written.grid, written.block, written.shared_bytes, arguments});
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
