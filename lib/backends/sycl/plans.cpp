#include "backends/sycl/sycl_device.hpp"
#include "backends/sycl/sycl_queue.hpp"
#include "fftrig/sycl/fft_plan.hpp"
#include "fftrig/sycl/make_plan.hpp"
#include "offline/warming.hpp"
#include "runtime/bound_plan.hpp"

namespace fftrig {

namespace sycl {

fft_plan::fft_plan(any_transform const& transform, ::sycl::context const& context,
                   ::sycl::device const& device, plan_options const& options)
    : basic_fft_plan(std::make_shared<executable>(
          transform.get(), std::make_shared<sycl_device>(context, device), options)) {}

::sycl::event fft_plan::execute(::sycl::queue const& queue, void const* in, void* out,
                                execute_options const& options,
                                std::vector<::sycl::event> const& wait_for) const {
    sycl_queue q(queue, wait_for);
    ready().execute(q, call_of(at_address(in), {out}, options, at_address));
    return q.end();
}

namespace {

class queue_plan final : public bound_plan<fftrig::detail::event_plan_state<::sycl::event>> {
  public:
    queue_plan(configuration const& cfg, ::sycl::queue const& queue, ::sycl::context const& context,
               ::sycl::device const& id, plan_options const& options)
        : bound_plan(cfg, std::make_shared<sycl_device>(context, id, /*waits_to_release=*/true),
                     options),
          queue_(queue) {}

    ::sycl::event execute(void const* in, void* out,
                          std::vector<::sycl::event> const& wait_for) override {
        sycl_queue q(queue_, wait_for);
        run(q, at_address(in), {out});
        return q.end();
    }

  private:
    ::sycl::queue queue_;
};

} // namespace

} // namespace sycl

sycl_plan make_plan(configuration const& cfg, ::sycl::queue const& queue, jit_cache* cache) {
    return make_plan(cfg, queue, plan_options{cache});
}

sycl_plan make_plan(configuration const& cfg, ::sycl::queue const& queue,
                    ::sycl::context const& context, ::sycl::device const& device,
                    jit_cache* cache) {
    return sycl_plan(
        std::make_shared<sycl::queue_plan>(cfg, queue, context, device, plan_options{cache}));
}

sycl_plan make_plan(configuration const& cfg, ::sycl::queue const& queue,
                    plan_options const& options) {
    return sycl_plan(std::make_shared<sycl::queue_plan>(cfg, queue, queue.get_context(),
                                                        queue.get_device(), options));
}

void warm_cache(transform_list const& transforms, ::sycl::queue const& queue, jit_cache* cache) {
    sycl::sycl_device dev(queue.get_context(), queue.get_device());
    warm_on_all_cores(transforms, cache, dev);
}

} // namespace fftrig
