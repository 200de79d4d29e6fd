#pragma once

#include <atomic>
#include <cstdint>

namespace fftrig {

/// What a cache has done with kernels since it was made.
struct cache_counts {
    std::uint64_t lookups = 0;
    std::uint64_t hits = 0;
    std::uint64_t stores = 0;
};

namespace detail {

/// Counts for a cache that threads share. Unlike a bare atomic, it can be copied.
class cache_counter {
  public:
    cache_counter() = default;
    cache_counter(cache_counter const& other) { *this = other; }
    cache_counter& operator=(cache_counter const& other) {
        lookups_ = other.lookups_.load();
        hits_ = other.hits_.load();
        stores_ = other.stores_.load();
        return *this;
    }

    void count_lookup(bool hit) {
        ++lookups_;
        hits_ += hit ? 1 : 0;
    }
    /// For a look-up that was counted as a miss before it was over.
    void count_late_hit() { ++hits_; }
    void count_store() { ++stores_; }

    [[nodiscard]] cache_counts read() const { return {lookups_, hits_, stores_}; }

  private:
    std::atomic<std::uint64_t> lookups_ = 0;
    std::atomic<std::uint64_t> hits_ = 0;
    std::atomic<std::uint64_t> stores_ = 0;
};

} // namespace detail

} // namespace fftrig
