#include "backends/opencl/opencl_queue.hpp"
#include "fftrig/cl/error.hpp"
#include "fftrig/cl/fft_plan.hpp"
#include "fftrig/cl/make_plan.hpp"
#include "fftrig/cl/tune.hpp"
#include "offline/warming.hpp"
#include "runtime/bound_plan.hpp"
#include "runtime/engine.hpp"

namespace fftrig {

namespace cl {

fft_plan::fft_plan(any_transform const& transform, cl_context context, cl_device_id device,
                   plan_options const& options)
    : basic_fft_plan(std::make_shared<executable>(
          transform.get(), std::make_shared<opencl_device>(context, device), options)) {}

namespace {

device_pointer pointer(device_data const& data) {
    return data.buffer != nullptr ? device_pointer{data.buffer, true, data.offset}
                                  : at_address(data.address);
}

} // namespace

cl_event fft_plan::execute(cl_command_queue queue, device_data in, device_data out,
                           execute_options const& options,
                           std::vector<cl_event> const& wait_for) const {
    opencl_queue q(static_cast<opencl_device&>(ready().dev()), queue, wait_for);
    ready().execute(q, call_of(pointer(in), pointer(out), options, pointer));
    return q.end();
}

void fft_plan::enqueue(cl_command_queue queue, device_data in, device_data out,
                       execute_options const& options) const {
    opencl_queue q(static_cast<opencl_device&>(ready().dev()), queue, {});
    q.spare_events();
    ready().execute(q, call_of(pointer(in), pointer(out), options, pointer));
}

tune::compute_device make_compute_device(cl_context context, cl_device_id device,
                                         std::size_t queues) {
    return tune::with_queues(std::make_shared<opencl_device>(context, device), queues);
}

namespace {

class queue_plan final : public bound_plan<detail::event_plan_state<cl_event>> {
  public:
    queue_plan(configuration const& cfg, cl_command_queue queue, std::shared_ptr<device> dev,
               plan_options const& options)
        : bound_plan(cfg, std::move(dev), options) {
        FFTRIG_CL_CHECK(clRetainCommandQueue(queue));
        queue_ = {queue, clReleaseCommandQueue};
    }

    cl_event execute(void const* in, void* out, std::vector<cl_event> const& wait_for) override {
        return execute(at_address(in), {out}, wait_for);
    }

    cl_event execute(device_pointer in, device_pointer out, std::vector<cl_event> const& wait_for) {
        opencl_queue q(static_cast<opencl_device&>(dev()), queue_.get(), wait_for);
        run(q, in, out);
        return q.end();
    }

  private:
    shared_handle<cl_command_queue> queue_;
};

} // namespace

} // namespace cl

cl_event opencl_plan::execute(cl_mem in, cl_mem out, std::vector<cl_event> const& wait_for) {
    return dynamic_cast<cl::queue_plan&>(state()).execute(device_pointer{in, true}, {out, true},
                                                          wait_for);
}

void opencl_plan::set_workspace(cl_mem workspace) {
    dynamic_cast<cl::queue_plan&>(state()).bind_workspace({workspace, true});
}

void opencl_plan::set_user_data(cl_mem user) {
    dynamic_cast<cl::queue_plan&>(state()).bind_user_data({user, true});
}

opencl_plan make_plan(configuration const& cfg, cl_command_queue queue, jit_cache* cache) {
    return make_plan(cfg, queue, plan_options{cache});
}

opencl_plan make_plan(configuration const& cfg, cl_command_queue queue, cl_context context,
                      cl_device_id device, jit_cache* cache) {
    return opencl_plan(std::make_shared<cl::queue_plan>(
        cfg, queue, std::make_shared<cl::opencl_device>(context, device), plan_options{cache}));
}

opencl_plan make_plan(configuration const& cfg, cl_command_queue queue,
                      plan_options const& options) {
    return opencl_plan(std::make_shared<cl::queue_plan>(cfg, queue, cl::device_of(queue), options));
}

void warm_cache(transform_list const& transforms, cl_command_queue queue, jit_cache* cache) {
    warm_on_all_cores(transforms, cache, *cl::device_of(queue));
}

} // namespace fftrig
