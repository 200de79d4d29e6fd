#include "runtime/living_parts.hpp"

#include <mutex>
#include <unordered_map>

namespace fftrig {

namespace {

struct part_index {
    std::mutex mutex;
    std::unordered_map<jit_cache_key, std::weak_ptr<void const>, jit_cache_key_hash> parts;
};

/// Never destroyed, as a static object may hold a plan.
part_index& all_living() {
    static auto* const instance = new part_index;
    return *instance;
}

} // namespace

living_parts::~living_parts() {
    for (auto& [key, part] : used_) {
        part.reset();
        std::lock_guard const lock(all_living().mutex);
        auto& parts = all_living().parts;
        if (auto const found = parts.find(key); found != parts.end() && found->second.expired()) {
            parts.erase(found);
        }
    }
}

shared_handle<module_handle_t> living_parts::get(jit_cache_key const& key) const {
    auto const mod = std::static_pointer_cast<shared_handle<module_handle_t> const>(get_part(key));
    return mod ? *mod : shared_handle<module_handle_t>();
}

void living_parts::store(jit_cache_key const& key, shared_handle<module_handle_t> mod) {
    store_part(key, std::make_shared<shared_handle<module_handle_t>>(std::move(mod)));
}

std::shared_ptr<void const> living_parts::get_part(jit_cache_key const& key) const {
    std::lock_guard const lock(all_living().mutex);
    auto const found = all_living().parts.find(key);
    auto part = found != all_living().parts.end() ? found->second.lock() : nullptr;
    if (part) {
        used_.emplace_back(key, part);
    }
    return part;
}

void living_parts::store_part(jit_cache_key const& key, std::shared_ptr<void const> const& part) {
    used_.emplace_back(key, part);
    std::lock_guard const lock(all_living().mutex);
    all_living().parts[key] = part;
}

} // namespace fftrig
