#include "bench/adapters/axes.hpp"
#include "bench/adapters/library.hpp"
#include "verify/check/error_bound.hpp"

#include <fftrig/cl/error.hpp>

#include <fftrig/bad_configuration.hpp>
#include <fftrig/layout.hpp>

#include <clFFT.h>
#include <fmt/core.h>

namespace fftrig::bench {
namespace {

void check(clfftStatus status, char const* call) {
    if (status == CLFFT_NOTIMPLEMENTED) {
        throw bad_configuration(fmt::format("{} does not implement this size or layout", call));
    }
    if (status != CLFFT_SUCCESS) {
        throw std::runtime_error(
            fmt::format("{} failed with status {}", call, static_cast<int>(status)));
    }
}

clfftLayout element_kind(side_layout const& side, transform_type type) {
    if (type == transform_type::c2c) {
        return CLFFT_COMPLEX_INTERLEAVED;
    }
    return side.is_complex ? CLFFT_HERMITIAN_INTERLEAVED : CLFFT_REAL;
}

class clfft_contender final : public contender {
  public:
    explicit clfft_contender(problem const& p)
        : device_(p.device), queue_(device_.queue()), input_(p.input.handle()),
          output_(p.output.handle()),
          direction_(p.cfg.dir == direction::forward ? CLFFT_FORWARD : CLFFT_BACKWARD) {
        axes const a = simplest_axes(p.cfg);
        if (!verify::is_smooth(points_per_transform(p.cfg))) {
            throw bad_configuration("clFFT has no prime factors above 13");
        }
        if (a.batch.size() > 1) {
            throw bad_configuration("clFFT has one batch axis, and no offsets to loop with");
        }
        require_separate_real_rows(p.cfg);

        // It may be called again. Without a teardown, clFFT keeps its kernels for later plans.
        clfftSetupData setup;
        check(clfftInitSetupData(&setup), "clfftInitSetupData");
        check(clfftSetup(&setup), "clfftSetup");
        configure(p.cfg, a);
        check(clfftBakePlan(plan_.get(), 1, &queue_, nullptr, nullptr), "clfftBakePlan");
    }

    void execute() override {
        check(clfftEnqueueTransform(plan_.get(), direction_, 1, &queue_, 0, nullptr, nullptr,
                                    &input_, input_ == output_ ? nullptr : &output_, nullptr),
              "clfftEnqueueTransform");
    }

  private:
    void configure(configuration const& cfg, axes const& a) {
        std::vector<std::size_t> lengths;
        std::vector<std::size_t> in_strides;
        std::vector<std::size_t> out_strides;
        for (axis const& t : a.transform) {
            lengths.push_back(t.length);
            in_strides.push_back(t.in_stride);
            out_strides.push_back(t.out_stride);
        }
        auto const dim = static_cast<clfftDim>(lengths.size());
        axis const batch = single_batch_axis(cfg, a);

        clfftPlanHandle plan = 0;
        check(clfftCreateDefaultPlan(&plan, device_.context(), dim, lengths.data()),
              "clfftCreateDefaultPlan");
        plan_ = {plan, [](clfftPlanHandle p) { clfftDestroyPlan(&p); }};
        for (clfftStatus const status : {
                 clfftSetPlanPrecision(plan,
                                       cfg.fp == precision::f32 ? CLFFT_SINGLE : CLFFT_DOUBLE),
                 clfftSetLayout(plan, element_kind(input_layout(cfg), cfg.type),
                                element_kind(output_layout(cfg), cfg.type)),
                 clfftSetResultLocation(plan, input_ == output_ ? CLFFT_INPLACE : CLFFT_OUTOFPLACE),
                 clfftSetPlanInStride(plan, dim, in_strides.data()),
                 clfftSetPlanOutStride(plan, dim, out_strides.data()),
                 clfftSetPlanDistance(plan, batch.in_stride, batch.out_stride),
                 clfftSetPlanBatchSize(plan, batch.length),
                 clfftSetPlanScale(plan, CLFFT_BACKWARD, 1),
             }) {
            check(status, "setting up clFFT's plan");
        }
    }

    verify::device& device_;
    cl_command_queue queue_;
    cl_mem input_;
    cl_mem output_;
    clfftDirection direction_;
    shared_handle<clfftPlanHandle> plan_;
};

} // namespace

library clfft_library() {
    cl_uint major = 0;
    cl_uint minor = 0;
    cl_uint patch = 0;
    clfftGetVersion(&major, &minor, &patch);
    return {"clfft", fmt::format("{}.{}.{}", major, minor, patch), "opencl",
            plan_with<clfft_contender>};
}

} // namespace fftrig::bench
