#include "backends/cuda/driver.hpp"

#include "core/text.hpp"
#include "fftrig/cuda/error.hpp"
#include "runtime/shared_library.hpp"

#include <filesystem>

namespace fftrig::cuda {

namespace {

std::string failure(driver_functions const& functions, CUresult status, char const* call) {
    char const* name = nullptr;
    functions.cuGetErrorName(status, &name);
    return concat(call, " failed with ", name != nullptr ? name : "an unknown error", " (",
                  static_cast<int>(status), ')');
}

driver_functions load_driver() {
    shared_library const library({"libcuda.so.1"});
    if (!library) {
        throw error("this machine has no CUDA driver (libcuda.so.1)", CUDA_ERROR_NO_DEVICE);
    }
    driver_functions functions{};
    auto const find = [&]<typename Function>(Function& function, char const* name) {
        function = library.find<Function>(name);
        if (function == nullptr) {
            throw error(concat("the CUDA driver lacks ", name, "; version 12.0 or later is needed"),
                        CUDA_ERROR_NOT_SUPPORTED);
        }
    };
#define FFTRIG_QUOTE(name) #name
#define FFTRIG_FIND(name) find(functions.name, FFTRIG_QUOTE(name));
    FFTRIG_DRIVER_FUNCTIONS(FFTRIG_FIND)
#undef FFTRIG_FIND
#undef FFTRIG_QUOTE
    find(functions.elapsed_time, "cuEventElapsedTime");
    find(functions.capture_info, "cuStreamGetCaptureInfo_v2");
    functions.add_edges = library.find<decltype(functions.add_edges)>("cuGraphAddDependencies_v2");
    if (CUresult const status = functions.cuInit(0); status != CUDA_SUCCESS) {
        throw error(failure(functions, status, "cuInit"), status);
    }
    return functions;
}

} // namespace

driver_functions const& driver() {
    static driver_functions const functions = load_driver();
    return functions;
}

std::string driver_version() {
    int api = 0;
    FFTRIG_CU_CALL(cuDriverGetVersion(&api));
    // Releases that share an API differ in the name of their file, such as libcuda.so.580.65.06.
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(driver().cuInit), &library);
    std::error_code no_link;
    auto const file = std::filesystem::read_symlink(
        library.dli_fname != nullptr ? library.dli_fname : "", no_link);
    return concat("driver ", api, no_link ? "" : " ", file.filename().string());
}

void check(CUresult status, char const* call) {
    if (status != CUDA_SUCCESS) {
        throw error(failure(driver(), status, call), status);
    }
}

std::size_t attribute(CUdevice device, CUdevice_attribute which) {
    int value = 0;
    FFTRIG_CU_CALL(cuDeviceGetAttribute(&value, which, device));
    return static_cast<std::size_t>(value);
}

current_context::current_context(CUcontext context) {
    CUcontext current = nullptr;
    FFTRIG_CU_CALL(cuCtxGetCurrent(&current));
    if (current != context) {
        FFTRIG_CU_CALL(cuCtxPushCurrent(context));
        pushed_ = true;
    }
}

// NOLINTNEXTLINE(bugprone-exception-escape): only the first call of driver() can throw.
current_context::~current_context() {
    if (pushed_) {
        CUcontext popped = nullptr;
        driver().cuCtxPopCurrent(&popped);
    }
}

context_scope::context_scope(CUcontext context) : current_(context) {
    driver().cuThreadExchangeStreamCaptureMode(&capture_mode_);
}

// NOLINTNEXTLINE(bugprone-exception-escape): only the first call of driver() can throw.
context_scope::~context_scope() {
    driver().cuThreadExchangeStreamCaptureMode(&capture_mode_);
}

} // namespace fftrig::cuda
