// Preloaded by the tests, it makes the OpenCL driver go wrong on one generated kernel: the first
// that it meets which FFTRIG_FAULT_SPARES does not name. The file FFTRIG_FAULT_LOG remembers the
// victim across processes, and gets a line for each fault.

#include <fftrig/cl/api.hpp>

#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <mutex>
#include <string>

namespace {

bool is_victim(std::string const& kernel, std::string const& fault) {
    if (fault != std::getenv("FFTRIG_FAULT") || !kernel.starts_with("fftrig_c2c") ||
        kernel == std::getenv("FFTRIG_FAULT_SPARES")) {
        return false;
    }
    static std::mutex mutex;
    std::lock_guard const lock(mutex);
    std::string victim = kernel;
    if (std::ifstream log(std::getenv("FFTRIG_FAULT_LOG")); log) {
        log >> victim;
    }
    if (victim == kernel) {
        std::ofstream(std::getenv("FFTRIG_FAULT_LOG"), std::ios::app) << kernel << '\n';
    }
    return victim == kernel;
}

template <typename Function>
Function real(char const* name) {
    return reinterpret_cast<Function>(dlsym(RTLD_NEXT, name));
}

bool is_context_spoilt = false;

} // namespace

/// As Khronos's loader does, it cuts the list of drivers in the environment. It logs what it found.
cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    static std::once_flag first;
    std::call_once(first, [] {
        if (char* const list = std::getenv("OCL_ICD_FILENAMES");
            list != nullptr && std::string(std::getenv("FFTRIG_FAULT")) == "cut-list") {
            std::ofstream(std::getenv("FFTRIG_FAULT_LOG"), std::ios::app) << list << '\n';
            list[std::strcspn(list, ":")] = '\0';
        }
    });
    return real<decltype(&clGetPlatformIDs)>(__func__)(room, platforms, count);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, char const** strings,
                                     size_t const* lengths, cl_int* status) {
    std::string const source = lengths == nullptr ? strings[0] : "";
    if (std::size_t const at = source.find("fftrig_c2c");
        at != std::string::npos &&
        is_victim(source.substr(at, source.find('(', at) - at), "compiler-crash")) {
        std::raise(SIGKILL);
    }
    return real<decltype(&clCreateProgramWithSource)>(__func__)(context, count, strings, lengths,
                                                                status);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                              size_t const* offset, size_t const* global, size_t const* local,
                              cl_uint waits, cl_event const* wait_for, cl_event* done) {
    std::array<char, 256> name{};
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
    if (is_victim(name.data(), "crash")) {
        std::raise(SIGKILL);
    }
    if (is_victim(name.data(), "hang")) {
        pause();
    }
    is_context_spoilt = is_context_spoilt || is_victim(name.data(), "spoilt-context");
    return real<decltype(&clEnqueueNDRangeKernel)>(__func__)(queue, kernel, axes, offset, global,
                                                             local, waits, wait_for, done);
}

/// As on CUDA, where every call fails once a kernel has faulted.
cl_int clFinish(cl_command_queue queue) {
    cl_int const status = real<decltype(&clFinish)>(__func__)(queue);
    return is_context_spoilt ? CL_OUT_OF_RESOURCES : status;
}
