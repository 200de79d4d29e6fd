#include "adapter_of.hpp"

#include <clFFT.h>

#include <memory>

namespace fftrig::adapters {
namespace {

void check(clfftStatus status, char const* call) {
    if (status == CLFFT_NOTIMPLEMENTED) {
        throw refusal(call + std::string(" does not implement this size or layout"));
    }
    if (status != CLFFT_SUCCESS) {
        throw std::runtime_error(call + (" failed with status " + std::to_string(status)));
    }
}

bool has_small_factors(std::ptrdiff_t length) {
    for (int const prime : {2, 3, 5, 7, 11, 13}) {
        while (length % prime == 0) {
            length /= prime;
        }
    }
    return length == 1;
}

clfftLayout element_kind(problem const& p, fftrig_adapter_type real_here) {
    if (p.type == FFTRIG_ADAPTER_C2C) {
        return CLFFT_COMPLEX_INTERLEAVED;
    }
    return p.type == real_here ? CLFFT_REAL : CLFFT_HERMITIAN_INTERLEAVED;
}

struct clfft_library {
    static constexpr char const* back_end = "opencl";
    static constexpr unsigned features = 0;
    static constexpr bool stores_plans = false;

    explicit clfft_library(fftrig_adapter_request const&) {}

    static std::string version() {
        cl_uint major = 0;
        cl_uint minor = 0;
        cl_uint patch = 0;
        clfftGetVersion(&major, &minor, &patch);
        return std::to_string(major) + "." + std::to_string(minor) + "." + std::to_string(patch);
    }
};

class clfft_transform {
  public:
    clfft_transform(clfft_library const&, problem const& p)
        : queue_(static_cast<cl_command_queue>(p.queue)), input_(static_cast<cl_mem>(p.input)),
          output_(static_cast<cl_mem>(p.output)),
          direction_(p.sign < 0 ? CLFFT_FORWARD : CLFFT_BACKWARD) {
        for (int i = 0; i < p.rank; ++i) {
            if (!has_small_factors(p.axes[i].length)) {
                throw refusal("clFFT has no prime factors above 13");
            }
        }
        if (p.batch_rank > 1) {
            throw refusal("clFFT has one batch axis, and no offsets to loop with");
        }
        require_separate_real_rows(p);

        // It may be called again. Without a teardown, clFFT keeps its kernels for later plans.
        clfftSetupData setup;
        check(clfftInitSetupData(&setup), "clfftInitSetupData");
        check(clfftSetup(&setup), "clfftSetup");
        configure(p);
        check(clfftBakePlan(plan_, 1, &queue_, nullptr, nullptr), "clfftBakePlan");
    }

    void execute() {
        check(clfftEnqueueTransform(plan_, direction_, 1, &queue_, 0, nullptr, nullptr, &input_,
                                    input_ == output_ ? nullptr : &output_, nullptr),
              "clfftEnqueueTransform");
    }

  private:
    void configure(problem const& p) {
        std::vector<std::size_t> lengths;
        std::vector<std::size_t> in_strides;
        std::vector<std::size_t> out_strides;
        for (axis const& t : fastest_first(p.axes, p.rank)) {
            lengths.push_back(t.length);
            in_strides.push_back(t.input_stride);
            out_strides.push_back(t.output_stride);
        }
        auto const dim = static_cast<clfftDim>(p.rank);
        axis const& batch = *p.batch;

        check(
            clfftCreateDefaultPlan(&plan_, static_cast<cl_context>(p.context), dim, lengths.data()),
            "clfftCreateDefaultPlan");
        owner_.reset(&plan_, clfftDestroyPlan);
        for (clfftStatus const status : {
                 clfftSetPlanPrecision(plan_, p.is_double != 0 ? CLFFT_DOUBLE : CLFFT_SINGLE),
                 clfftSetLayout(plan_, element_kind(p, FFTRIG_ADAPTER_R2C),
                                element_kind(p, FFTRIG_ADAPTER_C2R)),
                 clfftSetResultLocation(plan_,
                                        input_ == output_ ? CLFFT_INPLACE : CLFFT_OUTOFPLACE),
                 clfftSetPlanInStride(plan_, dim, in_strides.data()),
                 clfftSetPlanOutStride(plan_, dim, out_strides.data()),
                 clfftSetPlanDistance(plan_, batch.input_stride, batch.output_stride),
                 clfftSetPlanBatchSize(plan_, batch.length),
                 clfftSetPlanScale(plan_, CLFFT_BACKWARD, 1),
             }) {
            check(status, "setting up clFFT's plan");
        }
    }

    cl_command_queue queue_;
    cl_mem input_;
    cl_mem output_;
    clfftDirection direction_;
    clfftPlanHandle plan_ = 0;
    std::shared_ptr<clfftPlanHandle> owner_;
};

} // namespace
} // namespace fftrig::adapters

fftrig_adapter const* fftrig_open_adapter(fftrig_adapter_request const* request, char* message) {
    using namespace fftrig::adapters;
    return adapter_of<clfft_library, clfft_transform>::open(*request, message);
}
