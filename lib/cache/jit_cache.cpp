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

} // namespace fftrig
