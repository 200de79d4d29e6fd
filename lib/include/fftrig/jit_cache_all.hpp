#pragma once

#include "fftrig/cache_counts.hpp"
#include "fftrig/jit_cache.hpp"

#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

namespace fftrig {

/// Keeps every kernel, with its tables and schedules, for as long as it lives. Threads may share
/// it, except while it is copied or moved.
class jit_cache_all : public jit_cache {
  public:
    [[nodiscard]] shared_handle<module_handle_t> get(jit_cache_key const& key) const override;
    void store(jit_cache_key const& key, shared_handle<module_handle_t> mod) override;
    [[nodiscard]] std::shared_ptr<void const> get_part(jit_cache_key const& key) const override;
    void store_part(jit_cache_key const& key, std::shared_ptr<void const> const& part) override;

    /// Sorted, and without repeats.
    [[nodiscard]] std::vector<std::string> kernel_names() const;
    [[nodiscard]] cache_counts counts() const { return counter_.read(); }

  private:
    /// A copy of the cache gets a new one.
    struct own_mutex : std::mutex {
        own_mutex() = default;
        own_mutex(own_mutex const& /*other*/) noexcept {}
        own_mutex& operator=(own_mutex const& /*other*/) noexcept { return *this; }
    };

    mutable own_mutex mutex_;
    std::unordered_map<jit_cache_key, shared_handle<module_handle_t>, jit_cache_key_hash> modules_;
    std::unordered_map<jit_cache_key, std::shared_ptr<void const>, jit_cache_key_hash> parts_;
    mutable detail::cache_counter counter_;
};

} // namespace fftrig
