// cuFFT is loaded at run time, so that any installed version can race.

#include "adapter_of.hpp"
#include "cuda_steps.hpp"
#include "cufft_layout.hpp"

#include <cufftXt.h>

#include <memory>

namespace fftrig::adapters {
namespace {

void check(cufftResult status, char const* call) {
    if (status == CUFFT_SUCCESS) {
        return;
    }
    std::string const with_status = " with status " + std::to_string(status);
    switch (status) {
    case CUFFT_INVALID_SIZE:
    case CUFFT_NOT_IMPLEMENTED:
    case CUFFT_NOT_SUPPORTED:
        throw refusal(call + (" refuses this size or layout" + with_status));
    case CUFFT_ALLOC_FAILED:
        throw std::runtime_error(call + std::string(" ran out of memory"));
    default:
        throw std::runtime_error(call + (" failed" + with_status));
    }
}

void* load_cufft(char const* file) {
    // The usual one comes first in any case: a later search by its name would find the user's.
    std::string const name = "libcufft.so." + std::to_string(CUFFT_VER_MAJOR);
    void* const usual = dlopen(name.c_str(), RTLD_NOW);
    return loaded(file != nullptr ? dlopen(file, RTLD_NOW | RTLD_DEEPBIND) : usual);
}

struct cufft_library {
    static constexpr char const* back_end = "cuda";
    static constexpr unsigned features = FFTRIG_ADAPTER_MANY_AXES | FFTRIG_ADAPTER_NARROW_TYPES |
                                         FFTRIG_ADAPTER_PADDING | FFTRIG_ADAPTER_CONVOLUTION;
    static constexpr bool stores_plans = false;

    explicit cufft_library(fftrig_adapter_request const& request)
        : library(load_cufft(request.library)) {}

    [[nodiscard]] std::string version() const {
        int v = 0;
        cufftGetVersion(&v);
        return std::to_string(v / 1000) + "." + std::to_string(v / 100 % 10) + "." +
               std::to_string(v % 100);
    }

    void* library;

    // NOLINTBEGIN(bugprone-macro-parentheses)
#define FFTRIG_BIND(name) decltype(&::name) name = symbol_of<decltype(::name)>(library, #name)
    FFTRIG_BIND(cufftGetVersion);
    FFTRIG_BIND(cufftCreate);
    FFTRIG_BIND(cufftDestroy);
    FFTRIG_BIND(cufftSetStream);
    FFTRIG_BIND(cufftXtMakePlanMany);
    FFTRIG_BIND(cufftXtExec);
#undef FFTRIG_BIND
    // NOLINTEND(bugprone-macro-parentheses)
};

cudaDataType data_type(problem const& p, bool is_complex) {
    fftrig_adapter_scalar const type = p.input_detail.scalar;
    if (type != p.output_detail.scalar || type > FFTRIG_ADAPTER_BF16) {
        throw refusal("cuFFT takes one floating-point type for both sides");
    }
    return is_complex ? std::array{CUDA_C_32F, CUDA_C_64F, CUDA_C_16F, CUDA_C_16BF}.at(type)
                      : std::array{CUDA_R_32F, CUDA_R_64F, CUDA_R_16F, CUDA_R_16BF}.at(type);
}

long long* data_or_null(std::vector<long long>& values) {
    return values.empty() ? nullptr : values.data();
}

step plan_pass(cufft_library const& cufft, problem const& p, cufft_pass pass) {
    cufftHandle plan = 0;
    check(cufft.cufftCreate(&plan), "cufftCreate");
    std::shared_ptr<void> const owner(nullptr, [&cufft, plan](void*) { cufft.cufftDestroy(plan); });

    auto& lengths = pass.layout.lengths;
    auto& in = pass.layout.input;
    auto& out = pass.layout.output;
    std::size_t workspace_bytes = 0; // cuFFT allocates them itself.
    check(cufft.cufftXtMakePlanMany(plan, static_cast<int>(lengths.size()), lengths.data(),
                                    data_or_null(in.embed), in.stride, in.distance,
                                    data_type(p, pass.type != FFTRIG_ADAPTER_R2C),
                                    data_or_null(out.embed), out.stride, out.distance,
                                    data_type(p, pass.type != FFTRIG_ADAPTER_C2R),
                                    pass.layout.batch, &workspace_bytes, data_type(p, true)),
          "cufftXtMakePlanMany");
    check(cufft.cufftSetStream(plan, static_cast<cudaStream_t>(p.queue)), "cufftSetStream");
    return [&cufft, owner, plan, pass, sign = p.sign] {
        for (std::size_t call = 0; call < pass.layout.calls; ++call) {
            check(cufft.cufftXtExec(
                      plan,
                      static_cast<char*>(pass.input) + call * pass.layout.input.bytes_per_call,
                      static_cast<char*>(pass.output) + call * pass.layout.output.bytes_per_call,
                      sign),
                  "cufftXtExec");
        }
    };
}

step plan(cufft_library const& cufft, problem const& p) {
    if (has(p, FFTRIG_ADAPTER_PADDING) || has(p, FFTRIG_ADAPTER_CONVOLUTION)) {
        return steps_around_plans(p, [&](problem const& plain) { return plan(cufft, plain); });
    }
    std::vector<step> steps;
    for (cufft_pass const& pass : to_cufft_passes(p)) {
        steps.push_back(plan_pass(cufft, p, pass));
    }
    return in_turn(steps);
}

struct cufft_transform {
    cufft_transform(cufft_library const& cufft, problem const& p) : execute(plan(cufft, p)) {}

    step execute;
};

} // namespace
} // namespace fftrig::adapters

fftrig_adapter const* fftrig_open_adapter(fftrig_adapter_request const* request, char* message) {
    using namespace fftrig::adapters;
    return adapter_of<cufft_library, cufft_transform>::open(*request, message);
}
