#pragma once

#include <cuda.h>

#include <string>

namespace fftrig::cuda {

// cuda.h maps some of these names to versioned symbols, such as cuMemAlloc_v2. The members and the
// names that are looked up go through the same macros.
#define FFTRIG_DRIVER_FUNCTIONS(X)                                                                 \
    X(cuCtxGetCurrent)                                                                             \
    X(cuCtxGetDevice)                                                                              \
    X(cuCtxGetId)                                                                                  \
    X(cuCtxPopCurrent)                                                                             \
    X(cuCtxPushCurrent)                                                                            \
    X(cuCtxSynchronize)                                                                            \
    X(cuDeviceGet)                                                                                 \
    X(cuDeviceGetAttribute)                                                                        \
    X(cuDevicePrimaryCtxRetain)                                                                    \
    X(cuDeviceTotalMem)                                                                            \
    X(cuDriverGetVersion)                                                                          \
    X(cuEventCreate)                                                                               \
    X(cuEventDestroy)                                                                              \
    X(cuEventElapsedTime)                                                                          \
    X(cuEventRecord)                                                                               \
    X(cuEventSynchronize)                                                                          \
    X(cuFuncGetAttribute)                                                                          \
    X(cuFuncSetAttribute)                                                                          \
    X(cuGetErrorName)                                                                              \
    X(cuInit)                                                                                      \
    X(cuLaunchKernel)                                                                              \
    X(cuLinkAddData)                                                                               \
    X(cuLinkComplete)                                                                              \
    X(cuLinkCreate)                                                                                \
    X(cuLinkDestroy)                                                                               \
    X(cuMemAlloc)                                                                                  \
    X(cuMemAllocManaged)                                                                           \
    X(cuMemFree)                                                                                   \
    X(cuMemcpyAsync)                                                                               \
    X(cuMemcpyHtoDAsync)                                                                           \
    X(cuModuleGetFunction)                                                                         \
    X(cuModuleLoadData)                                                                            \
    X(cuModuleUnload)                                                                              \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor)                                                 \
    X(cuStreamCreate)                                                                              \
    X(cuStreamDestroy)                                                                             \
    X(cuStreamGetCtx)                                                                              \
    X(cuStreamSynchronize)

struct driver_functions {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is declared.
#define FFTRIG_MEMBER(name) decltype(&::name) name;
    FFTRIG_DRIVER_FUNCTIONS(FFTRIG_MEMBER)
#undef FFTRIG_MEMBER
};

/// Loads and starts the driver on first use. Throws `cuda::error` on a machine without one.
driver_functions const& driver();

/// Changes with every release of the driver.
std::string driver_version();

void check(CUresult status, char const* call);

std::size_t attribute(CUdevice device, CUdevice_attribute which);

/// Makes a context current for as long as it lives.
class context_scope {
  public:
    explicit context_scope(CUcontext context);
    context_scope(context_scope const&) = delete;
    context_scope& operator=(context_scope const&) = delete;
    ~context_scope();

  private:
    bool pushed_ = false;
};

} // namespace fftrig::cuda

#define FFTRIG_CU_CALL(call) ::fftrig::cuda::check(::fftrig::cuda::driver().call, #call)
