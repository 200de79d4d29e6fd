#include "fftrig/cuda/make_plan.hpp"

#include "backends/cuda/cuda_device.hpp"
#include "fftrig/layout.hpp"
#include "runtime/basic_plan_state.hpp"
#include "runtime/warming.hpp"

#include <mutex>

namespace fftrig {

namespace {

class stream_plan_state final : public basic_plan_state<detail::cuda_plan_state> {
  public:
    stream_plan_state(executable ready, CUcontext context, CUstream stream)
        : basic_plan_state(std::move(ready)), context_(context), stream_(stream) {}

    void execute(void const* in, void* out) override {
        // The passes of two executions must not interleave, as they share the scratch.
        std::lock_guard const lock(mutex_);
        cuda::context_scope const scope(context_);
        program.for_each_launch({const_cast<void*>(in)}, {out},
                                [this](launch const& work) { cuda::enqueue(stream_, work); });
    }

  private:
    CUcontext context_;
    CUstream stream_;
    std::mutex mutex_;
};

} // namespace

cuda_plan make_plan(configuration const& cfg, CUstream stream, jit_cache* cache) {
    return make_plan(cfg, stream, plan_options{cache});
}

cuda_plan make_plan(configuration const& cfg, CUstream stream, plan_options const& options) {
    validate(cfg);
    CUcontext context = cuda::context_of(stream);
    cuda::context_scope const scope(context);
    cuda::cuda_device dev(context);
    return cuda_plan(
        std::make_shared<stream_plan_state>(executable(cfg, dev, options), context, stream));
}

void warm_cache(std::vector<configuration> const& cfgs, CUstream stream, jit_cache* cache) {
    CUcontext context = cuda::context_of(stream);
    warm_on_all_cores(cfgs, cache, [&](device_task const& work) {
        cuda::context_scope const scope(context);
        cuda::cuda_device dev(context);
        work(dev);
    });
}

} // namespace fftrig
