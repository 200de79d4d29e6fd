// The functions of the CUDA driver that the harness and VkFFT call, forwarded to a driver that is
// loaded on first use. Linking libcuda would keep the programs from starting where there is none.

#include <cuda.h>
#include <dlfcn.h>

namespace {

void* driver_symbol(char const* name) {
    static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
    return driver != nullptr ? dlsym(driver, name) : nullptr;
}

} // namespace

// cuda.h renames many functions to a versioned symbol, so the name is expanded before it is quoted.
#define QUOTE(name) #name
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FORWARD(name, parameters, arguments)                                                       \
    extern "C" CUresult name parameters {                                                          \
        static auto* const target = reinterpret_cast<decltype(&name)>(driver_symbol(QUOTE(name))); \
        return target != nullptr ? target arguments : CUDA_ERROR_NOT_FOUND;                        \
    }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
FORWARD(cuInit, (unsigned Flags), (Flags))
FORWARD(cuGetErrorName, (CUresult error, const char** pStr), (error, pStr))
FORWARD(cuDriverGetVersion, (int* driverVersion), (driverVersion))
FORWARD(cuDeviceGet, (CUdevice* device, int ordinal), (device, ordinal))
FORWARD(cuDeviceGetCount, (int* count), (count))
FORWARD(cuDeviceGetName, (char* name, int len, CUdevice dev), (name, len, dev))
FORWARD(cuDeviceTotalMem, (size_t* bytes, CUdevice dev), (bytes, dev))
FORWARD(cuDeviceGetAttribute, (int* pi, CUdevice_attribute attrib, CUdevice dev), (pi, attrib, dev))
FORWARD(cuDevicePrimaryCtxRetain, (CUcontext* pctx, CUdevice dev), (pctx, dev))
FORWARD(cuDevicePrimaryCtxRelease, (CUdevice dev), (dev))
FORWARD(cuCtxSetCurrent, (CUcontext ctx), (ctx))

FORWARD(cuStreamCreate, (CUstream* phStream, unsigned Flags), (phStream, Flags))
FORWARD(cuStreamDestroy, (CUstream hStream), (hStream))
FORWARD(cuStreamSynchronize, (CUstream hStream), (hStream))
FORWARD(cuEventCreate, (CUevent* phEvent, unsigned Flags), (phEvent, Flags))
FORWARD(cuEventDestroy, (CUevent hEvent), (hEvent))
FORWARD(cuEventRecord, (CUevent hEvent, CUstream hStream), (hEvent, hStream))
FORWARD(cuEventElapsedTime, (float* pMilliseconds, CUevent hStart, CUevent hEnd),
        (pMilliseconds, hStart, hEnd))

FORWARD(cuDeviceGetDefaultMemPool, (CUmemoryPool* pool_out, CUdevice dev), (pool_out, dev))
FORWARD(cuMemPoolSetAttribute, (CUmemoryPool pool, CUmemPool_attribute attr, void* value),
        (pool, attr, value))
FORWARD(cuMemAlloc, (CUdeviceptr* dptr, size_t bytesize), (dptr, bytesize))
FORWARD(cuMemAllocAsync, (CUdeviceptr* dptr, size_t bytesize, CUstream hStream),
        (dptr, bytesize, hStream))
FORWARD(cuMemFree, (CUdeviceptr dptr), (dptr))
FORWARD(cuMemFreeAsync, (CUdeviceptr dptr, CUstream hStream), (dptr, hStream))
FORWARD(cuMemcpyHtoD, (CUdeviceptr dstDevice, const void* srcHost, size_t ByteCount),
        (dstDevice, srcHost, ByteCount))
FORWARD(cuMemcpyHtoDAsync, (CUdeviceptr dstDevice, const void* srcHost, size_t ByteCount,
        CUstream hStream),
        (dstDevice, srcHost, ByteCount, hStream))
FORWARD(cuMemcpyDtoHAsync, (void* dstHost, CUdeviceptr srcDevice, size_t ByteCount,
        CUstream hStream),
        (dstHost, srcDevice, ByteCount, hStream))
FORWARD(cuMemcpyDtoDAsync, (CUdeviceptr dstDevice, CUdeviceptr srcDevice, size_t ByteCount,
        CUstream hStream),
        (dstDevice, srcDevice, ByteCount, hStream))
FORWARD(cuMemsetD32Async, (CUdeviceptr dstDevice, unsigned ui, size_t N, CUstream hStream),
        (dstDevice, ui, N, hStream))

FORWARD(cuModuleLoadData, (CUmodule* module, const void* image), (module, image))
FORWARD(cuModuleLoadDataEx, (CUmodule* module, const void* image, unsigned numOptions,
        CUjit_option* options, void** optionValues),
        (module, image, numOptions, options, optionValues))
FORWARD(cuModuleUnload, (CUmodule hmod), (hmod))
FORWARD(cuModuleGetFunction, (CUfunction* hfunc, CUmodule hmod, const char* name),
        (hfunc, hmod, name))
FORWARD(cuModuleGetGlobal, (CUdeviceptr* dptr, size_t* bytes, CUmodule hmod, const char* name),
        (dptr, bytes, hmod, name))
FORWARD(cuFuncSetAttribute, (CUfunction hfunc, CUfunction_attribute attrib, int value),
        (hfunc, attrib, value))
FORWARD(cuLaunchKernel, (CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ, unsigned sharedMemBytes,
        CUstream hStream, void** kernelParams, void** extra),
        (f, gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes, hStream,
         kernelParams, extra))

FORWARD(cuStreamBeginCapture, (CUstream hStream, CUstreamCaptureMode mode), (hStream, mode))
FORWARD(cuStreamEndCapture, (CUstream hStream, CUgraph* phGraph), (hStream, phGraph))
FORWARD(cuGraphInstantiateWithFlags, (CUgraphExec* phGraphExec, CUgraph hGraph,
        unsigned long long flags),
        (phGraphExec, hGraph, flags))
FORWARD(cuGraphLaunch, (CUgraphExec hGraphExec, CUstream hStream), (hGraphExec, hStream))
FORWARD(cuGraphDestroy, (CUgraph hGraph), (hGraph))
FORWARD(cuGraphExecDestroy, (CUgraphExec hGraphExec), (hGraphExec))
// clang-format on
