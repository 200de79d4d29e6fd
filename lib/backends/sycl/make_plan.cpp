#include "fftrig/sycl/make_plan.hpp"

#include "backends/sycl/sycl_device.hpp"
#include "runtime/basic_plan_state.hpp"
#include "runtime/warming.hpp"

#include <deque>
#include <mutex>

namespace fftrig {

namespace {

bool is_complete(::sycl::event const& event) {
    return event.get_info<::sycl::info::event::command_execution_status>() ==
           ::sycl::info::event_command_status::complete;
}

class sycl_plan_state final : public basic_plan_state<detail::event_plan_state<::sycl::event>> {
  public:
    sycl_plan_state(executable ready, ::sycl::queue queue)
        : basic_plan_state(std::move(ready)), queue_(std::move(queue)) {}

    ~sycl_plan_state() override {
        try {
            ::sycl::event::wait({running_.begin(), running_.end()});
        } catch (::sycl::exception const&) {
            // Work that has failed no longer uses the plan's memory.
        }
    }

    /// Each launch waits for the event of the one before, so the queue may be out of order.
    ::sycl::event execute(void const* in, void* out,
                          std::vector<::sycl::event> const& given) override {
        std::lock_guard const lock(mutex_);
        while (!running_.empty() && is_complete(running_.front())) {
            running_.pop_front();
        }
        std::vector<::sycl::event> wait_for = given;
        if (workspace_size() > 0 && !running_.empty()) {
            wait_for.push_back(running_.back());
        }
        bool launched = false;
        program.for_each_launch({const_cast<void*>(in)}, {out}, [&](launch const& work) {
            wait_for = {sycl::submit(queue_, work, wait_for)};
            launched = true;
        });
        return launched ? running_.emplace_back(wait_for.front())
                        : queue_.ext_oneapi_submit_barrier(wait_for);
    }

  private:
    ::sycl::queue queue_;
    std::mutex mutex_;
    std::deque<::sycl::event> running_; ///< The executions that may still use the plan's memory.
};

sycl_plan plan_on(configuration const& cfg, ::sycl::queue const& queue, sycl::sycl_device dev,
                  plan_options const& options) {
    return sycl_plan(std::make_shared<sycl_plan_state>(executable(cfg, dev, options), queue));
}

} // namespace

sycl_plan make_plan(configuration const& cfg, ::sycl::queue const& queue, jit_cache* cache) {
    return make_plan(cfg, queue, plan_options{cache});
}

sycl_plan make_plan(configuration const& cfg, ::sycl::queue const& queue,
                    ::sycl::context const& context, ::sycl::device const& device,
                    jit_cache* cache) {
    return plan_on(cfg, queue, {context, device}, {cache});
}

sycl_plan make_plan(configuration const& cfg, ::sycl::queue const& queue,
                    plan_options const& options) {
    return plan_on(cfg, queue, {queue.get_context(), queue.get_device()}, options);
}

void warm_cache(std::vector<configuration> const& cfgs, ::sycl::queue const& queue,
                jit_cache* cache) {
    warm_on_all_cores(cfgs, cache, [&](device_task const& work) {
        sycl::sycl_device dev(queue.get_context(), queue.get_device());
        work(dev);
    });
}

} // namespace fftrig
