#include "backends/level_zero/level_zero_queue.hpp"
#include "fftrig/ze/fft_plan.hpp"
#include "fftrig/ze/make_plan.hpp"
#include "fftrig/ze/tune.hpp"
#include "offline/warming.hpp"
#include "runtime/bound_plan.hpp"
#include "runtime/engine.hpp"

namespace fftrig {

namespace ze {

fft_plan::fft_plan(any_transform const& transform, ze_context_handle_t context,
                   ze_device_handle_t device, plan_options const& options)
    : basic_fft_plan(std::make_shared<executable>(
          transform.get(), std::make_shared<level_zero_device>(context, device), options)) {}

void fft_plan::execute(ze_command_list_handle_t list, void const* in, void* out,
                       execute_options const& options, ze_event_handle_t signal_event,
                       std::vector<ze_event_handle_t> wait_for) const {
    level_zero_queue q(static_cast<level_zero_device&>(ready().dev()), list, wait_for);
    ready().execute(q, call_of(at_address(in), {out}, options, at_address));
    q.signal(signal_event);
}

tune::compute_device make_compute_device(ze_context_handle_t context, ze_device_handle_t device,
                                         std::size_t queues) {
    return tune::with_queues(std::make_shared<level_zero_device>(context, device), queues);
}

namespace {

class list_plan final : public bound_plan<detail::unmanaged_event_plan_state<ze_event_handle_t>> {
  public:
    list_plan(configuration const& cfg, ze_command_list_handle_t list, std::shared_ptr<device> dev,
              plan_options const& options)
        : bound_plan(cfg, std::move(dev), options), list_(list) {}

    void execute(void const* in, void* out, ze_event_handle_t signal_event,
                 std::uint32_t num_wait_events, ze_event_handle_t* wait_events) override {
        if (num_wait_events > 0 && wait_events == nullptr) {
            throw std::invalid_argument("the wait events are null, but their number is not 0");
        }
        std::lock_guard const lock(mutex_);
        level_zero_queue q(static_cast<level_zero_device&>(dev()), list_,
                           {wait_events, num_wait_events});
        run(q, at_address(in), {out});
        q.signal(signal_event);
    }

  private:
    ze_command_list_handle_t list_;
    std::mutex mutex_; ///< A list takes one thread at a time.
};

} // namespace

} // namespace ze

level_zero_plan make_plan(configuration const& cfg, ze_command_list_handle_t list,
                          ze_context_handle_t context, ze_device_handle_t device,
                          jit_cache* cache) {
    return make_plan(cfg, list, context, device, plan_options{cache});
}

level_zero_plan make_plan(configuration const& cfg, ze_command_list_handle_t list,
                          ze_context_handle_t context, ze_device_handle_t device,
                          plan_options const& options) {
    return level_zero_plan(std::make_shared<ze::list_plan>(
        cfg, list, std::make_shared<ze::level_zero_device>(context, device), options));
}

void warm_cache(transform_list const& transforms, ze_context_handle_t context,
                ze_device_handle_t device, jit_cache* cache) {
    ze::level_zero_device dev(context, device);
    warm_on_all_cores(transforms, cache, dev);
}

} // namespace fftrig
