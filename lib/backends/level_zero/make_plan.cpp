#include "fftrig/ze/make_plan.hpp"

#include "backends/level_zero/level_zero_device.hpp"
#include "runtime/basic_plan_state.hpp"
#include "runtime/warming.hpp"

#include <memory>
#include <mutex>
#include <utility>

namespace fftrig {

namespace {

/// The commands of a list may run in any order. Barriers order ours, and not events of our own,
/// which would have to be reset before a regular list could run again.
class level_zero_plan_state final
    : public basic_plan_state<detail::unmanaged_event_plan_state<ze_event_handle_t>> {
  public:
    level_zero_plan_state(executable ready, ze_command_list_handle_t list)
        : basic_plan_state(std::move(ready)), list_(list) {}

    void execute(void const* in, void* out, ze_event_handle_t signal_event,
                 std::uint32_t num_wait_events, ze_event_handle_t* wait_events) override {
        if (num_wait_events > 0 && wait_events == nullptr) {
            throw std::invalid_argument("the wait events are null, but their number is not 0");
        }
        std::lock_guard const lock(mutex_);
        std::span wait_for(wait_events, num_wait_events);
        // An earlier execution may still be using the scratch.
        bool must_follow = workspace_size() > 0;
        program.for_each_launch({const_cast<void*>(in)}, {out}, [&](launch const& work) {
            if (std::exchange(must_follow, true)) {
                append_barrier(nullptr, {});
            }
            ze::append(list_, work, std::exchange(wait_for, {}));
        });
        // Events are left to wait for only if the batch is empty.
        if (signal_event != nullptr) {
            append_barrier(signal_event, wait_for);
        }
    }

  private:
    /// With no events it waits for all earlier commands, and with events for those alone.
    void append_barrier(ze_event_handle_t signal_event, std::span<ze_event_handle_t> wait_for) {
        FFTRIG_ZE_CALL(zeCommandListAppendBarrier, list_, signal_event,
                       static_cast<std::uint32_t>(wait_for.size()),
                       wait_for.empty() ? nullptr : wait_for.data());
    }

    ze_command_list_handle_t list_;
    std::mutex mutex_;
};

} // namespace

level_zero_plan make_plan(configuration const& cfg, ze_command_list_handle_t list,
                          ze_context_handle_t context, ze_device_handle_t device,
                          jit_cache* cache) {
    return make_plan(cfg, list, context, device, plan_options{cache});
}

level_zero_plan make_plan(configuration const& cfg, ze_command_list_handle_t list,
                          ze_context_handle_t context, ze_device_handle_t device,
                          plan_options const& options) {
    ze::level_zero_device dev(context, device);
    return level_zero_plan(
        std::make_shared<level_zero_plan_state>(executable(cfg, dev, options), list));
}

void warm_cache(std::vector<configuration> const& cfgs, ze_context_handle_t context,
                ze_device_handle_t device, jit_cache* cache) {
    warm_on_all_cores(cfgs, cache, [&](device_task const& work) {
        ze::level_zero_device dev(context, device);
        work(dev);
    });
}

} // namespace fftrig
