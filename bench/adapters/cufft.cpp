// cuFFT is loaded at run time, so that any installed version can race.

#include "adapter_of.hpp"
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
    if (p.is_double != 0) {
        return is_complex ? CUDA_C_64F : CUDA_R_64F;
    }
    return is_complex ? CUDA_C_32F : CUDA_R_32F;
}

long long* data_or_null(std::vector<long long>& values) {
    return values.empty() ? nullptr : values.data();
}

class cufft_transform {
  public:
    cufft_transform(cufft_library const& cufft, problem const& p)
        : cufft_(cufft), problem_(p), layout_(to_cufft_layout(p)) {
        check(cufft.cufftCreate(&plan_), "cufftCreate");
        owner_.reset(&plan_, [&cufft](cufftHandle const* plan) { cufft.cufftDestroy(*plan); });

        auto& in = layout_.input;
        auto& out = layout_.output;
        std::size_t workspace_bytes = 0; // cuFFT allocates them itself.
        check(cufft.cufftXtMakePlanMany(plan_, static_cast<int>(layout_.lengths.size()),
                                        layout_.lengths.data(), data_or_null(in.embed), in.stride,
                                        in.distance, data_type(p, p.type != FFTRIG_ADAPTER_R2C),
                                        data_or_null(out.embed), out.stride, out.distance,
                                        data_type(p, p.type != FFTRIG_ADAPTER_C2R), layout_.batch,
                                        &workspace_bytes, data_type(p, true)),
              "cufftXtMakePlanMany");
        check(cufft.cufftSetStream(plan_, static_cast<cudaStream_t>(p.queue)), "cufftSetStream");
    }

    void execute() {
        auto* const in = static_cast<char*>(problem_.input);
        auto* const out = static_cast<char*>(problem_.output);
        for (std::size_t call = 0; call < layout_.calls; ++call) {
            check(cufft_.cufftXtExec(plan_, in + call * layout_.input.bytes_per_call,
                                     out + call * layout_.output.bytes_per_call, problem_.sign),
                  "cufftXtExec");
        }
    }

  private:
    cufft_library const& cufft_;
    problem const& problem_;
    cufft_layout layout_;
    cufftHandle plan_ = 0;
    std::shared_ptr<cufftHandle> owner_;
};

} // namespace
} // namespace fftrig::adapters

fftrig_adapter const* fftrig_open_adapter(fftrig_adapter_request const* request, char* message) {
    using namespace fftrig::adapters;
    return adapter_of<cufft_library, cufft_transform>::open(*request, message);
}
