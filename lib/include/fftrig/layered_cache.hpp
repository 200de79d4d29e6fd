#pragma once

#include "fftrig/cache_counts.hpp"
#include "fftrig/jit_cache.hpp"

#include <initializer_list>
#include <vector>

namespace fftrig {

/// Asks its layers in order, and stores in all of them. The usual order is overrides, AOT, memory,
/// a read-only disk cache and a writable one. Threads may share it if they may share the layers.
class layered_cache : public jit_cache {
  public:
    /// The layers must outlive it. Null ones are skipped.
    explicit layered_cache(std::vector<jit_cache*> layers);
    layered_cache(std::initializer_list<jit_cache*> layers)
        : layered_cache(std::vector<jit_cache*>(layers)) {}

    [[nodiscard]] shared_handle<module_handle_t> get(jit_cache_key const& key) const override;
    void store(jit_cache_key const& key, shared_handle<module_handle_t> mod) override;
    [[nodiscard]] binary_lookup find_binary(binary_key const& key, bool may_wait) override;
    [[nodiscard]] std::shared_ptr<void const> get_part(jit_cache_key const& key) const override;
    void store_part(jit_cache_key const& key, std::shared_ptr<void const> const& part) override;
    [[nodiscard]] std::shared_ptr<kernel_override const>
    find_override(std::string const& descriptor, source_language language) const override;
    [[nodiscard]] std::string explain_miss(jit_cache_key const& key) const override;

    /// A hit is a kernel that any layer had, as a module or as a binary.
    [[nodiscard]] cache_counts counts() const { return counter_.read(); }

  private:
    std::vector<jit_cache*> layers_;
    mutable detail::cache_counter counter_;
};

} // namespace fftrig
