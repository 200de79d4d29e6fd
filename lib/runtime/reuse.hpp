#pragma once

#include "fftrig/jit_cache.hpp"

#include <memory>

namespace fftrig {

/// The part that the cache, which may be null, holds under the key, or else a new one. The key's
/// name must tell the types of parts apart.
template <typename Make>
auto reuse(jit_cache* cache, jit_cache_key const& key, Make make) {
    using part = decltype(make());
    if (cache == nullptr) {
        return make();
    }
    auto kept = std::static_pointer_cast<part const>(cache->get_part(key));
    if (!kept) {
        kept = std::make_shared<part const>(make());
        cache->store_part(key, kept);
    }
    return part(*kept);
}

} // namespace fftrig
