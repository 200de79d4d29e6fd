#pragma once

#include <cuda.h>

#include <array>
#include <string>

namespace fftrig::cuda {

// cuda.h maps some of these names to versioned symbols, such as cuMemAlloc_v2. The members and the
// names that are looked up go through the same macros.
// clang-format off
#define FFTRIG_DRIVER_FUNCTIONS(X) \
    X(cuCtxGetCurrent) X(cuCtxGetDevice) X(cuCtxGetId) X(cuCtxPopCurrent) X(cuCtxPushCurrent) \
    X(cuCtxSetCurrent) X(cuCtxSynchronize) X(cuDeviceGet) X(cuDeviceGetAttribute) \
    X(cuDeviceGetCount) X(cuDeviceGetName) X(cuDevicePrimaryCtxRelease) \
    X(cuDevicePrimaryCtxRetain) X(cuDeviceTotalMem) X(cuDriverGetVersion) X(cuEventCreate) \
    X(cuEventDestroy) X(cuEventQuery) X(cuEventRecord) X(cuEventSynchronize) \
    X(cuFuncGetAttribute) X(cuFuncSetAttribute) X(cuGetErrorName) X(cuGraphDestroy) \
    X(cuGraphExecDestroy) X(cuGraphInstantiateWithFlags) X(cuGraphLaunch) \
    X(cuGraphAddKernelNode) X(cuGraphCreate) X(cuGraphUpload) \
    X(cuGraphRetainUserObject) X(cuInit) X(cuLaunchKernelEx) X(cuLinkAddData) X(cuLinkComplete) \
    X(cuLinkCreate) X(cuLinkDestroy) X(cuMemAlloc) X(cuMemAllocFromPoolAsync) \
    X(cuMemAllocManaged) X(cuMemFree) X(cuMemFreeAsync) X(cuMemPoolCreate) \
    X(cuMemPoolSetAttribute) X(cuMemcpyAsync) X(cuMemsetD32Async) X(cuModuleGetFunction) \
    X(cuModuleLoadData) X(cuModuleUnload) X(cuOccupancyMaxActiveBlocksPerMultiprocessor) \
    X(cuPointerGetAttributes) X(cuStreamBeginCapture) X(cuStreamCreate) X(cuStreamDestroy) \
    X(cuStreamEndCapture) X(cuStreamGetCtx) X(cuStreamGetId) X(cuStreamQuery) \
    X(cuStreamSynchronize) X(cuStreamWaitEvent) X(cuThreadExchangeStreamCaptureMode) \
    X(cuUserObjectCreate)
// clang-format on

/// A `CUgraphEdgeData`, which headers before CUDA 12.3 lack.
struct graph_edge {
    unsigned char from_port;
    unsigned char to_port;
    unsigned char type;
    std::array<unsigned char, 5> reserved;
};

/// The later kernel is launched while the earlier one drains.
inline constexpr graph_edge programmatic_edge = {1, 0, 1, {}};

struct driver_functions {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is declared.
#define FFTRIG_MEMBER(name) decltype(&::name) name;
    FFTRIG_DRIVER_FUNCTIONS(FFTRIG_MEMBER)
#undef FFTRIG_MEMBER
    // CUDA 13's header maps these two to symbols that a driver of CUDA 12.0 lacks.
    CUresult (*elapsed_time)(float*, CUevent, CUevent);
    CUresult (*capture_info)(CUstream, CUstreamCaptureStatus*, cuuint64_t*, CUgraph*,
                             CUgraphNode const**, std::size_t*);
    /// Null before CUDA 12.3.
    CUresult (*add_edges)(CUgraph, CUgraphNode const*, CUgraphNode const*, graph_edge const*,
                          std::size_t);
};

/// Loads and starts the driver on first use. Throws `cuda::error` on a machine without one.
driver_functions const& driver();

/// Changes with every release of the driver.
std::string driver_version();

void check(CUresult status, char const* call);

std::size_t attribute(CUdevice device, CUdevice_attribute which);

/// Makes a context current for as long as it lives.
class current_context {
  public:
    explicit current_context(CUcontext context);
    current_context(current_context const&) = delete;
    current_context& operator=(current_context const&) = delete;
    ~current_context();

  private:
    bool pushed_ = false;
};

/// The same, which also lets the thread allocate and load while a graph is being captured. That
/// would otherwise spoil a capture in any thread.
class context_scope {
  public:
    explicit context_scope(CUcontext context);
    context_scope(context_scope const&) = delete;
    context_scope& operator=(context_scope const&) = delete;
    ~context_scope();

  private:
    current_context current_;
    CUstreamCaptureMode capture_mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

} // namespace fftrig::cuda

#define FFTRIG_CU_CALL(call) ::fftrig::cuda::check(::fftrig::cuda::driver().call, #call)
