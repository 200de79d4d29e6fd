#include "fftrig/aot_cache.hpp"

#include <algorithm>

namespace fftrig {

namespace {

bool is_loaded_for(aot_module const& m, jit_cache_key const& key) {
    bool const contexts_known = m.context_id != 0 && key.context_id != 0;
    return m.mod && m.device_id == key.device_id &&
           (!contexts_known || m.context_id == key.context_id);
}

} // namespace

void aot_cache::register_module(aot_module mod) {
    modules_.push_back(std::move(mod));
}

shared_handle<module_handle_t> aot_cache::get(jit_cache_key const& key) const {
    auto const found = std::find_if(modules_.begin(), modules_.end(), [&](aot_module const& m) {
        return is_loaded_for(m, key) && m.kernel_names.contains(key.kernel_name);
    });
    counter_.count_lookup(found != modules_.end());
    return found == modules_.end() ? shared_handle<module_handle_t>{} : found->mod;
}

std::string aot_cache::explain_miss(jit_cache_key const& key) const {
    std::string reason = "no AOT module is registered";
    for (aot_module const& m : modules_) {
        if (m.kernel_names.contains(key.kernel_name)) {
            return "the AOT module that holds it was loaded for another device or context";
        }
        reason = m.why_empty.empty() ? "the AOT modules were made for other transforms, or by "
                                       "another version of fftrig"
                                     : m.why_empty;
    }
    return reason;
}

cache_counts aot_cache::counts() const {
    cache_counts counts = counter_.read();
    for (aot_module const& m : modules_) {
        counts.stores += m.kernel_names.size();
    }
    return counts;
}

} // namespace fftrig
