#pragma once

#include "fftrig/jit_cache.hpp"

#include <vector>

namespace fftrig {

/// The cache of a plan that was given none. It offers the modules, tables and schedules of all such
/// plans that are alive, and so holds no memory that they do not.
class living_parts final : public jit_cache {
  public:
    living_parts() = default;
    living_parts(living_parts const&) = delete;
    living_parts& operator=(living_parts const&) = delete;
    ~living_parts() override;

    [[nodiscard]] shared_handle<module_handle_t> get(jit_cache_key const& key) const override;
    void store(jit_cache_key const& key, shared_handle<module_handle_t> mod) override;
    [[nodiscard]] std::shared_ptr<void const> get_part(jit_cache_key const& key) const override;
    void store_part(jit_cache_key const& key, std::shared_ptr<void const> const& part) override;

  private:
    mutable std::vector<std::pair<jit_cache_key, std::shared_ptr<void const>>> used_;
};

} // namespace fftrig
