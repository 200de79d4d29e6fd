#include "backends/cuda/cuda_queue.hpp"
#include "fftrig/cuda/fft_plan.hpp"
#include "fftrig/cuda/make_plan.hpp"
#include "fftrig/cuda/tune.hpp"
#include "fftrig/layout.hpp"
#include "offline/warming.hpp"
#include "runtime/bound_plan.hpp"
#include "runtime/engine.hpp"

namespace fftrig {

namespace cuda {

fft_plan::fft_plan(any_transform const& transform, CUcontext context, plan_options const& options)
    : basic_fft_plan(
          std::make_shared<executable>(transform.get(), cuda_device::of(context), options)) {}

void fft_plan::execute(CUstream stream, void const* in, void* out,
                       execute_options const& options) const {
    cuda_queue q(static_cast<cuda_device&>(ready().dev()), stream);
    ready().execute(q, call_of(at_address(in), {out}, options, at_address));
}

tune::compute_device make_compute_device(CUcontext context, std::size_t queues) {
    return tune::with_queues(cuda_device::of(context), queues);
}

namespace {

class stream_plan final : public bound_plan<detail::cuda_plan_state> {
  public:
    stream_plan(configuration const& cfg, CUstream stream, plan_options const& options)
        : bound_plan(cfg, device_of(stream), options),
          queue_(static_cast<cuda_device&>(dev()), stream) {}

    void execute(void const* in, void* out) override { run(queue_, at_address(in), {out}); }

  private:
    cuda_queue queue_;
};

} // namespace

} // namespace cuda

cuda_plan make_plan(configuration const& cfg, CUstream stream, jit_cache* cache) {
    return make_plan(cfg, stream, plan_options{cache});
}

cuda_plan make_plan(configuration const& cfg, CUstream stream, plan_options const& options) {
    validate(cfg); // It needs no driver.
    return cuda_plan(std::make_shared<cuda::stream_plan>(cfg, stream, options));
}

void warm_cache(transform_list const& transforms, CUstream stream, jit_cache* cache) {
    warm_on_all_cores(transforms, cache, *cuda::device_of(stream));
}

} // namespace fftrig
