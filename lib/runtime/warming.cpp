#include "runtime/warming.hpp"

#include "fftrig/layered_cache.hpp"
#include "offline/module_source.hpp"
#include "runtime/admission.hpp"
#include "runtime/cores.hpp"
#include "runtime/modules.hpp"

#include <atomic>
#include <future>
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

  private:
    mutable std::mutex mutex_;
};

} // namespace

void warm_on_all_cores(std::vector<configuration> const& cfgs, jit_cache* cache,
                       std::function<void(device_task const&)> const& with_device) {
    std::vector<needed_kernel> kernels;
    with_device([&](device& dev) {
        for (configuration const& cfg : cfgs) {
            require_precision(cfg, dev.properties());
        }
        kernels = needed_kernels(cfgs, dev.properties().info, dev.properties().device_id);
    });

    one_at_a_time shared{cache};
    std::atomic<std::size_t> next = 0;
    std::vector<std::exception_ptr> failures(kernels.size());
    device_task const work = [&](device& dev) {
        for (std::size_t i = next++; i < kernels.size(); i = next++) {
            try {
                compile_ahead(recipe_for(kernels[i].code, kernels[i].descriptor, dev), dev,
                              &shared);
            } catch (std::runtime_error const&) {
                failures[i] = std::current_exception();
            }
        }
    };
    std::vector<std::future<void>> threads(std::min(usable_cores(), kernels.size()));
    for (auto& thread : threads) {
        thread = std::async(std::launch::async, with_device, work);
    }
    for (auto& thread : threads) {
        thread.get();
    }
    for (std::exception_ptr const& failure : failures) {
        if (failure) {
            std::rethrow_exception(failure);
        }
    }
}

} // namespace fftrig
