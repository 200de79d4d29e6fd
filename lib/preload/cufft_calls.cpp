// Follows a program's calls of cuFFT. Those that are not defined here reach it directly.

#include "preload/interposing.hpp"
#include "preload/shadow_plan.hpp"

#include <cufftXt.h>

#include <algorithm>
#include <map>

namespace fftrig::preload::cufft {

using types = std::pair<std::optional<dtype>, std::optional<dtype>>;

auto& shadows() {
    static auto* const all = new std::map<cufftHandle, std::shared_ptr<shadow_plan>>;
    return *all;
}

std::shared_ptr<shadow_plan> shadow_of(cufftHandle handle) {
    std::lock_guard const lock(tables_mutex());
    std::shared_ptr<shadow_plan>& found = shadows()[handle];
    return found = found ? found : std::make_shared<shadow_plan>();
}

void forget(cufftHandle handle) {
    std::unique_lock lock(tables_mutex());
    auto const gone = shadows().extract(handle);
    lock.unlock();
}

types types_of(cufftType type) {
    using enum dtype;
    constexpr std::array<std::pair<cufftType, types>, 6> all = {
        {{CUFFT_C2C, {complex64, complex64}},
         {CUFFT_R2C, {float32, complex64}},
         {CUFFT_C2R, {complex64, float32}},
         {CUFFT_Z2Z, {complex128, complex128}},
         {CUFFT_D2Z, {float64, complex128}},
         {CUFFT_Z2D, {complex128, float64}}}};
    auto const* const found = std::ranges::find(all, type, &std::pair<cufftType, types>::first);
    return found != all.end() ? found->second : types();
}

std::optional<dtype> dtype_of(cudaDataType type) {
    using enum dtype;
    constexpr std::array<std::pair<cudaDataType, dtype>, 8> all = {
        {{CUDA_R_32F, float32},
         {CUDA_R_64F, float64},
         {CUDA_R_16F, float16},
         {CUDA_R_16BF, bfloat16},
         {CUDA_C_32F, complex64},
         {CUDA_C_64F, complex128},
         {CUDA_C_16F, complex32},
         {CUDA_C_16BF, complex_bfloat16}}};
    auto const* const found = std::ranges::find(all, type, &std::pair<cudaDataType, dtype>::first);
    return found != all.end() ? std::optional(found->second) : std::nullopt;
}

void made(cufftHandle handle, many_layout const& layout, types const& of,
          std::size_t const* work_bytes) {
    auto const shadow = shadow_of(handle);
    shadow->describe(layout, of.first, of.second);
    shadow->work_bytes = work_bytes != nullptr ? *work_bytes : 0;
}

/// Without `embed` arrays, cuFFT ignores strides and distances.
template <typename Number>
void made_many(cufftHandle handle, int rank, Number const* n, std::array<Number const*, 2> embed,
               std::array<Number, 4> steps, Number batch, types const& of,
               std::size_t const* work_bytes) {
    many_layout layout{{n, n + rank}, batch};
    if (embed[0] != nullptr && embed[1] != nullptr) {
        layout.input = {{embed[0], embed[0] + rank}, steps[0], steps[1]};
        layout.output = {{embed[1], embed[1] + rank}, steps[2], steps[3]};
    } else if (embed[0] != embed[1]) {
        shadow_of(handle)->rule_out("only one of inembed and onembed is null");
    }
    made(handle, layout, of, work_bytes);
}

/// A call that cuFFT would refuse goes to it, for its own error.
template <typename Real>
cufftResult execute(cufftHandle handle, void* in, void* out, int sign,
                    std::optional<cufftType> type, Real const& real) {
    call_scope const scope;
    auto const shadow = shadow_of(handle);
    bool const is_proper = !type || shadow->has_types(types_of(*type));
    bool const has_sign =
        sign == CUFFT_FORWARD || sign == CUFFT_INVERSE || !shadow->has_direction();
    if (!call_scope::is_outermost() || !is_proper || !has_sign) {
        return real();
    }
    auto const outcome = shadow->execute(in, out, sign == CUFFT_INVERSE && shadow->has_direction());
    return outcome == shadow_plan::outcome::left_to_cufft ? real()
           : outcome == shadow_plan::outcome::done        ? CUFFT_SUCCESS
                                                          : CUFFT_EXEC_FAILED;
}

word rule_out(void* real, words const& arguments, char const* reason) {
    word const status = call_with(real, arguments);
    if (static_cast<int>(status) == CUFFT_SUCCESS) {
        shadow_of(static_cast<cufftHandle>(arguments[0]))->rule_out(reason);
    }
    return status;
}

constexpr char const* has_callbacks = "the plan has callbacks";
constexpr char const* has_several_gpus = "the plan spans several GPUs";

word execute_on_several_gpus(void* real, words const& arguments, char const* reason) {
    if (call_scope::is_outermost()) {
        ++counter_of("cuFFT", "", reason);
    }
    return call_with(real, arguments);
}

// Not every version of the header has these.
// clang-format off
FFTRIG_INTERPOSE(cufftXtSetCallback, rule_out, has_callbacks)
FFTRIG_INTERPOSE(cufftXtSetJITCallback, rule_out, has_callbacks)
FFTRIG_INTERPOSE(__cufftXtSetJITCallback_12_7, rule_out, has_callbacks)
FFTRIG_INTERPOSE(cufftXtSetGPUs, rule_out, has_several_gpus)
FFTRIG_INTERPOSE(cufftMpAttachComm, rule_out, has_several_gpus)
FFTRIG_INTERPOSE(cufftXtExecDescriptor, execute_on_several_gpus, has_several_gpus)
FFTRIG_INTERPOSE(cufftXtExecDescriptorC2C, execute_on_several_gpus, has_several_gpus)
FFTRIG_INTERPOSE(cufftXtExecDescriptorR2C, execute_on_several_gpus, has_several_gpus)
FFTRIG_INTERPOSE(cufftXtExecDescriptorC2R, execute_on_several_gpus, has_several_gpus)
FFTRIG_INTERPOSE(cufftXtExecDescriptorZ2Z, execute_on_several_gpus, has_several_gpus)
FFTRIG_INTERPOSE(cufftXtExecDescriptorD2Z, execute_on_several_gpus, has_several_gpus)
FFTRIG_INTERPOSE(cufftXtExecDescriptorZ2D, execute_on_several_gpus, has_several_gpus)
// clang-format on

template <typename Call, typename Note>
cufftResult noting_success(Call const& call, Note const& note) {
    call_scope const scope;
    cufftResult const status = call();
    if (status == CUFFT_SUCCESS && call_scope::is_outermost()) {
        note();
    }
    return status;
}

} // namespace fftrig::preload::cufft

/// A call of the real function, to be made later.
#define FFTRIG_REAL(name, ...)                                                                     \
    [&] {                                                                                          \
        static auto* const real =                                                                  \
            reinterpret_cast<decltype(&(name))>(fftrig::preload::real_function(#name));            \
        return real(__VA_ARGS__);                                                                  \
    }

using namespace fftrig::preload::cufft;

cufftResult cufftDestroy(cufftHandle plan) {
    forget(plan); // First, as another thread may get the same handle at once.
    return FFTRIG_REAL(cufftDestroy, plan)();
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
    return noting_success(FFTRIG_REAL(cufftSetStream, plan, stream),
                          [&] { shadow_of(plan)->stream = stream; });
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int allocates) {
    return noting_success(FFTRIG_REAL(cufftSetAutoAllocation, plan, allocates),
                          [&] { shadow_of(plan)->allocates_work_area = allocates != 0; });
}

cufftResult cufftSetWorkArea(cufftHandle plan, void* area) {
    return noting_success(FFTRIG_REAL(cufftSetWorkArea, plan, area),
                          [&] { shadow_of(plan)->work_area = area; });
}

cufftResult cufftXtSetWorkAreaPolicy(cufftHandle plan, cufftXtWorkAreaPolicy policy,
                                     size_t* bytes) {
    return noting_success(FFTRIG_REAL(cufftXtSetWorkAreaPolicy, plan, policy, bytes), [&] {
        shadow_of(plan)->rule_out("the plan has a policy for its work area");
    });
}

cufftResult cufftPlan1d(cufftHandle* plan, int nx, cufftType type, int batch) {
    return noting_success(FFTRIG_REAL(cufftPlan1d, plan, nx, type, batch), [&] {
        made(*plan, {{nx}, batch}, types_of(type), nullptr);
    });
}

cufftResult cufftPlan2d(cufftHandle* plan, int nx, int ny, cufftType type) {
    return noting_success(FFTRIG_REAL(cufftPlan2d, plan, nx, ny, type), [&] {
        made(*plan, {{nx, ny}}, types_of(type), nullptr);
    });
}

cufftResult cufftPlan3d(cufftHandle* plan, int nx, int ny, int nz, cufftType type) {
    return noting_success(FFTRIG_REAL(cufftPlan3d, plan, nx, ny, nz, type), [&] {
        made(*plan, {{nx, ny, nz}}, types_of(type), nullptr);
    });
}

cufftResult cufftMakePlan1d(cufftHandle plan, int nx, cufftType type, int batch, size_t* bytes) {
    return noting_success(FFTRIG_REAL(cufftMakePlan1d, plan, nx, type, batch, bytes), [&] {
        made(plan, {{nx}, batch}, types_of(type), bytes);
    });
}

cufftResult cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType type, size_t* bytes) {
    return noting_success(FFTRIG_REAL(cufftMakePlan2d, plan, nx, ny, type, bytes), [&] {
        made(plan, {{nx, ny}}, types_of(type), bytes);
    });
}

cufftResult cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType type,
                            size_t* bytes) {
    return noting_success(FFTRIG_REAL(cufftMakePlan3d, plan, nx, ny, nz, type, bytes), [&] {
        made(plan, {{nx, ny, nz}}, types_of(type), bytes);
    });
}

cufftResult cufftPlanMany(cufftHandle* plan, int rank, int* n, int* inembed, int istride, int idist,
                          int* onembed, int ostride, int odist, cufftType type, int batch) {
    return noting_success(FFTRIG_REAL(cufftPlanMany, plan, rank, n, inembed, istride, idist,
                                      onembed, ostride, odist, type, batch),
                          [&] {
                              made_many<int>(*plan, rank, n, {inembed, onembed},
                                             {istride, idist, ostride, odist}, batch,
                                             types_of(type), nullptr);
                          });
}

cufftResult cufftMakePlanMany(cufftHandle plan, int rank, int* n, int* inembed, int istride,
                              int idist, int* onembed, int ostride, int odist, cufftType type,
                              int batch, size_t* bytes) {
    return noting_success(FFTRIG_REAL(cufftMakePlanMany, plan, rank, n, inembed, istride, idist,
                                      onembed, ostride, odist, type, batch, bytes),
                          [&] {
                              made_many<int>(plan, rank, n, {inembed, onembed},
                                             {istride, idist, ostride, odist}, batch,
                                             types_of(type), bytes);
                          });
}

cufftResult cufftMakePlanMany64(cufftHandle plan, int rank, long long* n, long long* inembed,
                                long long istride, long long idist, long long* onembed,
                                long long ostride, long long odist, cufftType type, long long batch,
                                size_t* bytes) {
    return noting_success(FFTRIG_REAL(cufftMakePlanMany64, plan, rank, n, inembed, istride, idist,
                                      onembed, ostride, odist, type, batch, bytes),
                          [&] {
                              made_many<long long>(plan, rank, n, {inembed, onembed},
                                                   {istride, idist, ostride, odist}, batch,
                                                   types_of(type), bytes);
                          });
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed,
                                long long istride, long long idist, cudaDataType input,
                                long long* onembed, long long ostride, long long odist,
                                cudaDataType output, long long batch, size_t* bytes,
                                cudaDataType execution) {
    return noting_success(FFTRIG_REAL(cufftXtMakePlanMany, plan, rank, n, inembed, istride, idist,
                                      input, onembed, ostride, odist, output, batch, bytes,
                                      execution),
                          [&] {
                              made_many<long long>(plan, rank, n, {inembed, onembed},
                                                   {istride, idist, ostride, odist}, batch,
                                                   {dtype_of(input), dtype_of(output)}, bytes);
                          });
}

cufftResult cufftXtExec(cufftHandle plan, void* in, void* out, int sign) {
    return execute(plan, in, out, sign, {}, FFTRIG_REAL(cufftXtExec, plan, in, out, sign));
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* in, cufftComplex* out, int sign) {
    return execute(plan, in, out, sign, CUFFT_C2C, FFTRIG_REAL(cufftExecC2C, plan, in, out, sign));
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleComplex* out,
                         int sign) {
    return execute(plan, in, out, sign, CUFFT_Z2Z, FFTRIG_REAL(cufftExecZ2Z, plan, in, out, sign));
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal* in, cufftComplex* out) {
    return execute(plan, in, out, 0, CUFFT_R2C, FFTRIG_REAL(cufftExecR2C, plan, in, out));
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* in, cufftDoubleComplex* out) {
    return execute(plan, in, out, 0, CUFFT_D2Z, FFTRIG_REAL(cufftExecD2Z, plan, in, out));
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* in, cufftReal* out) {
    return execute(plan, in, out, 0, CUFFT_C2R, FFTRIG_REAL(cufftExecC2R, plan, in, out));
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleReal* out) {
    return execute(plan, in, out, 0, CUFFT_Z2D, FFTRIG_REAL(cufftExecZ2D, plan, in, out));
}
