#include "fftrig/jit_cache.hpp"

#include <functional>

namespace fftrig {

bool jit_cache_key::operator==(jit_cache_key const& other) const {
    return kernel_name == other.kernel_name && device_id == other.device_id &&
           context_id == other.context_id;
}

std::size_t jit_cache_key_hash::operator()(jit_cache_key const& key) const noexcept {
    constexpr std::size_t odd_multiplier = 0x9e3779b97f4a7c15;
    std::size_t const name = std::hash<std::string>{}(key.kernel_name);
    return (name * odd_multiplier + key.device_id) * odd_multiplier + key.context_id;
}

binary_lookup jit_cache::find_binary(binary_key const& /*key*/, bool /*may_wait*/) {
    return {};
}

std::shared_ptr<void const> jit_cache::get_part(jit_cache_key const& /*key*/) const {
    return nullptr;
}

void jit_cache::store_part(jit_cache_key const& /*key*/,
                           std::shared_ptr<void const> const& /*part*/) {}

std::shared_ptr<kernel_override const>
jit_cache::find_override(std::string const& /*descriptor*/, source_language /*language*/) const {
    return nullptr;
}

std::string jit_cache::explain_miss(jit_cache_key const& /*key*/) const {
    return {};
}

} // namespace fftrig
