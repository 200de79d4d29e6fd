#include "fftrig/cl/make_plan.hpp"

#include "backends/opencl/opencl_device.hpp"
#include "backends/opencl/query.hpp"
#include "runtime/basic_plan_state.hpp"
#include "runtime/warming.hpp"

#include <memory>
#include <mutex>

namespace fftrig {

namespace {

struct event_releaser {
    void operator()(cl_event event) const { clReleaseEvent(event); }
};
using owned_event = std::unique_ptr<std::remove_pointer_t<cl_event>, event_releaser>;

class opencl_plan_state final : public basic_plan_state<detail::event_plan_state<cl_event>> {
  public:
    opencl_plan_state(executable ready, cl_command_queue queue)
        : basic_plan_state(std::move(ready)) {
        FFTRIG_CL_CHECK(clRetainCommandQueue(queue));
        queue_ = {queue, clReleaseCommandQueue};
    }

    cl_event execute(void const* in, void* out, std::vector<cl_event> const& wait_for) override {
        return run({const_cast<void*>(in)}, {out}, wait_for);
    }

    /// Each launch waits for the event of the one before, so the queue may be out of order.
    cl_event run(device_pointer in, device_pointer out, std::vector<cl_event> wait_for) {
        std::lock_guard const lock(mutex_);
        std::erase(wait_for, nullptr);
        if (scratch_in_use_) {
            wait_for.push_back(scratch_in_use_.get());
        }
        owned_event last;
        program.for_each_launch(in, out, [&](launch const& work) {
            last.reset(cl::enqueue(queue_.get(), work, wait_for));
            wait_for = {last.get()};
        });
        if (!last) {
            cl_event marker = nullptr;
            FFTRIG_CL_CHECK(
                clEnqueueMarkerWithWaitList(queue_.get(), static_cast<cl_uint>(wait_for.size()),
                                            wait_for.empty() ? nullptr : wait_for.data(), &marker));
            return marker;
        }
        if (workspace_size() > 0) {
            FFTRIG_CL_CHECK(clRetainEvent(last.get()));
            scratch_in_use_.reset(last.get());
        }
        return last.release();
    }

  private:
    shared_handle<cl_command_queue> queue_;
    std::mutex mutex_;
    owned_event scratch_in_use_;
};

opencl_plan plan_on(configuration const& cfg, cl_command_queue queue, cl_context context,
                    cl_device_id id, plan_options const& options) {
    cl::opencl_device dev(context, id);
    return opencl_plan(std::make_shared<opencl_plan_state>(executable(cfg, dev, options), queue));
}

} // namespace

cl_event opencl_plan::execute(cl_mem in, cl_mem out, std::vector<cl_event> const& wait_for) {
    return dynamic_cast<opencl_plan_state&>(state()).run({in, true}, {out, true}, wait_for);
}

void opencl_plan::set_workspace(cl_mem workspace) {
    dynamic_cast<opencl_plan_state&>(state()).program.set_workspace({workspace, true});
}

void opencl_plan::set_user_data(cl_mem user) {
    dynamic_cast<opencl_plan_state&>(state()).program.set_user_data({user, true});
}

opencl_plan make_plan(configuration const& cfg, cl_command_queue queue, jit_cache* cache) {
    return make_plan(cfg, queue, plan_options{cache});
}

opencl_plan make_plan(configuration const& cfg, cl_command_queue queue, cl_context context,
                      cl_device_id device, jit_cache* cache) {
    return plan_on(cfg, queue, context, device, {cache});
}

opencl_plan make_plan(configuration const& cfg, cl_command_queue queue,
                      plan_options const& options) {
    return plan_on(cfg, queue,
                   cl::query<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT),
                   cl::query<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE), options);
}

void warm_cache(std::vector<configuration> const& cfgs, cl_command_queue queue, jit_cache* cache) {
    warm_on_all_cores(cfgs, cache, [&](device_task const& work) {
        cl::opencl_device dev(
            cl::query<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT),
            cl::query<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE));
        work(dev);
    });
}

} // namespace fftrig
