#pragma once

#include "fftrig/cache_counts.hpp"
#include "fftrig/jit_cache.hpp"

#include <string>
#include <unordered_set>
#include <vector>

namespace fftrig {

/// Kernels that were compiled ahead of time, as a back end's `create_aot_module` loads them.
struct aot_module {
    shared_handle<module_handle_t> mod;
    std::unordered_set<std::string> kernel_names;
    std::uint64_t device_id;
    std::uint64_t context_id = 0; ///< 0 if it is not known.
    std::string why_empty = {};   ///< Set, with no module, if a bundle had nothing for the device.
};

/// Serves the kernels of its modules and keeps nothing else, so a miss is compiled each time unless
/// another layer keeps it. Threads may share it once the modules are registered.
class aot_cache : public jit_cache {
  public:
    void register_module(aot_module mod);

    [[nodiscard]] shared_handle<module_handle_t> get(jit_cache_key const& key) const override;
    void store(jit_cache_key const& /*key*/, shared_handle<module_handle_t> /*mod*/) override {}
    [[nodiscard]] std::string explain_miss(jit_cache_key const& key) const override;

    /// The stores are the kernels that were registered.
    [[nodiscard]] cache_counts counts() const;

  private:
    std::vector<aot_module> modules_;
    mutable detail::cache_counter counter_;
};

} // namespace fftrig
