#include "bench/adapters/cufft_layout.hpp"
#include "bench/adapters/library.hpp"
#include "harness/device/device.hpp"

#include <fftrig/bad_configuration.hpp>
#include <fftrig/layout.hpp>

#include <cufftXt.h>
#include <fmt/core.h>

namespace fftrig::bench {
namespace {

void check(cufftResult status, char const* call) {
    switch (status) {
    case CUFFT_SUCCESS:
        return;
    case CUFFT_INVALID_SIZE:
    case CUFFT_NOT_IMPLEMENTED:
    case CUFFT_NOT_SUPPORTED:
        throw bad_configuration(fmt::format("{} refuses this size or layout with status {}", call,
                                            static_cast<int>(status)));
    case CUFFT_ALLOC_FAILED:
        throw std::runtime_error(fmt::format("{} ran out of memory", call));
    default:
        throw std::runtime_error(
            fmt::format("{} failed with status {}", call, static_cast<int>(status)));
    }
}

cudaDataType data_type(precision fp, bool is_complex) {
    if (fp == precision::f32) {
        return is_complex ? CUDA_C_32F : CUDA_R_32F;
    }
    return is_complex ? CUDA_C_64F : CUDA_R_64F;
}

long long* data_or_null(std::vector<long long>& values) {
    return values.empty() ? nullptr : values.data();
}

class cufft_contender final : public contender {
  public:
    explicit cufft_contender(problem const& p) : problem_(p), layout_(to_cufft_layout(p.cfg)) {
        cufftHandle plan = 0;
        check(cufftCreate(&plan), "cufftCreate");
        plan_ = {plan, cufftDestroy};

        precision const fp = p.cfg.fp;
        auto& in = layout_.input;
        auto& out = layout_.output;
        std::size_t workspace_bytes = 0; // cuFFT allocates them itself.
        check(cufftXtMakePlanMany(plan, static_cast<int>(layout_.lengths.size()),
                                  layout_.lengths.data(), data_or_null(in.embed), in.stride,
                                  in.distance, data_type(fp, input_layout(p.cfg).is_complex),
                                  data_or_null(out.embed), out.stride, out.distance,
                                  data_type(fp, output_layout(p.cfg).is_complex), layout_.batch,
                                  &workspace_bytes, data_type(fp, true)),
              "cufftXtMakePlanMany");
        check(cufftSetStream(plan, p.device.queue()), "cufftSetStream");
    }

    void execute() override {
        auto* const in = static_cast<char*>(problem_.input.native());
        auto* const out = static_cast<char*>(problem_.output.native());
        int const sign = problem_.cfg.dir == direction::forward ? CUFFT_FORWARD : CUFFT_INVERSE;
        for (std::size_t call = 0; call < layout_.calls; ++call) {
            check(cufftXtExec(plan_.get(), in + call * layout_.input.bytes_per_call,
                              out + call * layout_.output.bytes_per_call, sign),
                  "cufftXtExec");
        }
    }

  private:
    problem problem_;
    cufft_layout layout_;
    shared_handle<cufftHandle> plan_;
};

} // namespace

library cufft_library() {
    int version = 0;
    cufftGetVersion(&version);
    return {"cufft", fmt::format("{}.{}.{}", version / 1000, version / 100 % 10, version % 100),
            "cuda", plan_with<cufft_contender>};
}

} // namespace fftrig::bench
