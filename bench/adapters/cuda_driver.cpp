// The functions of the CUDA driver that VkFFT and our own steps call, forwarded to a driver that is
// loaded on first use. Linking libcuda would need the driver, or a stub of it, to build.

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
FORWARD(cuDeviceGetAttribute, (int* pi, CUdevice_attribute attrib, CUdevice dev), (pi, attrib, dev))
FORWARD(cuMemcpyHtoD, (CUdeviceptr dstDevice, const void* srcHost, size_t ByteCount),
        (dstDevice, srcHost, ByteCount))
FORWARD(cuModuleLoadDataEx, (CUmodule* module, const void* image, unsigned numOptions,
        CUjit_option* options, void** optionValues),
        (module, image, numOptions, options, optionValues))
FORWARD(cuMemAlloc, (CUdeviceptr* dptr, size_t bytesize), (dptr, bytesize))
FORWARD(cuMemFree, (CUdeviceptr dptr), (dptr))
FORWARD(cuMemsetD8Async, (CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream),
        (dstDevice, uc, N, hStream))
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
// clang-format on
