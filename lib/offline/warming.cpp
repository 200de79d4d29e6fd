#include "offline/warming.hpp"

#include "fftrig/layered_cache.hpp"
#include "offline/module_source.hpp"
#include "runtime/cores.hpp"
#include "runtime/limits.hpp"
#include "runtime/modules.hpp"

#include <mutex>

namespace fftrig {

namespace {

/// A user's cache need not expect threads that the user did not start.
class one_at_a_time final : public layered_cache {
  public:
    using layered_cache::layered_cache;

    [[nodiscard]] shared_handle<module_handle_t> get(jit_cache_key const& key) const override {
        std::lock_guard const lock(mutex_);
        return layered_cache::get(key);
    }
    void store(jit_cache_key const& key, shared_handle<module_handle_t> mod) override {
        std::lock_guard const lock(mutex_);
        layered_cache::store(key, std::move(mod));
    }
    [[nodiscard]] std::string explain_miss(jit_cache_key const& key) const override {
        std::lock_guard const lock(mutex_);
        return layered_cache::explain_miss(key);
    }

    /// It must not wait while it holds the lock: another process may be waiting for one of our
    /// threads to keep its binary.
    [[nodiscard]] binary_lookup find_binary(binary_key const& key, bool /*may_wait*/) override {
        std::lock_guard const lock(mutex_);
        binary_lookup found = layered_cache::find_binary(key, false);
        if (found.keep) {
            // Its destructor is the user's code too.
            shared_handle const keep(std::make_shared<decltype(found.keep)>(std::move(found.keep)),
                                     [this](auto const& function) {
                                         std::lock_guard const dropping(mutex_);
                                         *function = nullptr;
                                     });
            found.keep = [this, keep](std::vector<std::uint8_t> const& binary) {
                std::lock_guard const keeping(mutex_);
                (*keep.get())(binary);
            };
        }
        return found;
    }

  private:
    mutable std::mutex mutex_;
};

} // namespace

void warm_on_all_cores(transform_list const& transforms, jit_cache* cache, device& dev) {
    for (any_transform const& each : transforms.all) {
        require_precision(each.get(), dev.properties());
    }
    auto const kernels =
        needed_kernels(transforms, dev.properties().info, dev.properties().device_id);

    one_at_a_time shared{cache};
    on_all_cores(kernels.size(), [&](std::size_t i) {
        compile_ahead(
            recipe_for(*kernels[i].code, *kernels[i].whole, kernels[i].whole->problem, dev), dev,
            &shared);
    });
}

} // namespace fftrig
