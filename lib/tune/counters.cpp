#include "tune/counters.hpp"

#ifdef FFTRIG_CUPTI_PATH
#include "tune/cupti_counters.hpp"
#endif

namespace fftrig::tune {

std::unique_ptr<counter_collection>
counter_source::collect(device const& dev, [[maybe_unused]] counter_names const& names) {
    if (dev.source_kind() != source_language::cuda) {
        throw no_counters("only the CUDA back end reads hardware counters");
    }
#ifdef FFTRIG_CUPTI_PATH
    auto* const context = static_cast<CUcontext>(dev.native_context());
    std::vector<std::string> const wanted = names.value_or(cuda::usual_counters());
    if (!latest_ || latest_->names != wanted) {
        latest_ =
            std::make_shared<cuda::counter_schedule>(cuda::schedule_counters(context, wanted));
    }
    return cuda::start_counting(context, *latest_);
#else
    throw no_counters("fftrig was built without the CUPTI headers of CUDA 12.6 or later");
#endif
}

} // namespace fftrig::tune
