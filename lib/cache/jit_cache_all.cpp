#include "fftrig/jit_cache_all.hpp"

#include <set>

namespace fftrig {

shared_handle<module_handle_t> jit_cache_all::get(jit_cache_key const& key) const {
    std::lock_guard const lock(mutex_);
    auto const found = modules_.find(key);
    counter_.count_lookup(found != modules_.end());
    return found == modules_.end() ? shared_handle<module_handle_t>{} : found->second;
}

void jit_cache_all::store(jit_cache_key const& key, shared_handle<module_handle_t> mod) {
    std::lock_guard const lock(mutex_);
    modules_[key] = std::move(mod);
    counter_.count_store();
}

std::shared_ptr<void const> jit_cache_all::get_part(jit_cache_key const& key) const {
    std::lock_guard const lock(mutex_);
    auto const found = parts_.find(key);
    return found == parts_.end() ? nullptr : found->second;
}

void jit_cache_all::store_part(jit_cache_key const& key, std::shared_ptr<void const> const& part) {
    std::lock_guard const lock(mutex_);
    parts_.try_emplace(key, part);
}

std::vector<std::string> jit_cache_all::kernel_names() const {
    std::lock_guard const lock(mutex_);
    std::set<std::string> names;
    for (auto const& [key, mod] : modules_) {
        names.insert(key.kernel_name);
    }
    return {names.begin(), names.end()};
}

} // namespace fftrig
