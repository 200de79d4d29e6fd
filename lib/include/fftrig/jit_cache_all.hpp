#pragma once

#include "fftrig/jit_cache.hpp"

#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

namespace fftrig {

/// Keeps every kernel for as long as it lives. Threads may share it.
class jit_cache_all : public jit_cache {
  public:
    [[nodiscard]] shared_handle<module_handle_t> get(jit_cache_key const& key) const override;
    void store(jit_cache_key const& key, shared_handle<module_handle_t> mod) override;

    /// Sorted, and without repeats.
    [[nodiscard]] std::vector<std::string> kernel_names() const;

  private:
    mutable std::mutex mutex_;
    std::unordered_map<jit_cache_key, shared_handle<module_handle_t>, jit_cache_key_hash> modules_;
};

} // namespace fftrig
