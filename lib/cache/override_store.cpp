#include "cache/override_entry.hpp"
#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/layout.hpp"

#include <algorithm>

namespace fftrig {

void validate(override_entry const& entry) {
    constexpr std::size_t max_kernel_arguments = 32;
    auto const& [cfg, kernel] = entry;
    auto const require = [&](bool holds, std::string const& rule) {
        if (!holds) {
            throw bad_configuration(concat(entry.cfg.to_string(), ": an override ", rule));
        }
    };
    auto const is_extent = [](std::size_t n) { return n >= 1 && n < std::size_t{1} << 31; };
    validate(cfg);
    require(!cfg.callbacks && output_factor(cfg) == 1, "cannot stand for callbacks or scaling");
    require(output_layout(cfg).size() != 0, "cannot stand for an empty batch");
    require(is_identifier(kernel.kernel_name), "needs an identifier as its kernel's name");
    require(kernel.source.find(kernel.kernel_name) != std::string::npos,
            concat("needs source that defines ", kernel.kernel_name));
    require(!kernel.parameters.empty() && kernel.parameters.size() <= max_kernel_arguments,
            concat("takes 1 to ", max_kernel_arguments, " parameters"));
    require(std::all_of(kernel.grid.begin(), kernel.grid.end(), is_extent) &&
                std::all_of(kernel.block.begin(), kernel.block.end(), is_extent),
            "needs a grid and a block with extents from 1 to 2^31 - 1");
    require(kernel.language == source_language::cuda || kernel.shared_bytes == 0,
            "in OpenCL C declares its local memory in the source");
}

void override_store::register_kernel(configuration const& cfg, kernel_override kernel) {
    validate(override_entry{cfg, kernel});
    std::pair const key(cfg.to_string(), kernel.language);
    std::lock_guard const lock(mutex_);
    entries_[key] = std::make_shared<kernel_override const>(std::move(kernel));
    counter_.count_store();
}

std::size_t override_store::size() const {
    std::lock_guard const lock(mutex_);
    return entries_.size();
}

void override_store::clear() {
    std::lock_guard const lock(mutex_);
    entries_.clear();
}

std::vector<std::string> override_store::descriptors(source_language language) const {
    std::lock_guard const lock(mutex_);
    std::vector<std::string> all;
    for (auto const& [key, kernel] : entries_) {
        if (key.second == language) {
            all.push_back(key.first);
        }
    }
    return all;
}

std::shared_ptr<kernel_override const>
override_store::find_override(std::string const& descriptor, source_language language) const {
    if (!enabled_) {
        return nullptr;
    }
    std::lock_guard const lock(mutex_);
    auto const found = entries_.find({descriptor, language});
    counter_.count_lookup(found != entries_.end());
    return found == entries_.end() ? nullptr : found->second;
}

} // namespace fftrig
