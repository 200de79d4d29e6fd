#pragma once

#include "problem.hpp"

#include <vkFFT.h>
#if VKFFT_BACKEND != 1
#include <CL/cl_ext.h>
#endif

#include <cstdint>
#include <memory>

namespace fftrig::adapters {

/// VkFFT keeps pointers to the driver's handles, so they need a home.
#if VKFFT_BACKEND == 1
struct handles {
    using memory = void*;
    static constexpr char const* back_end = "cuda";

    explicit handles(problem const& p)
        : device(static_cast<CUdevice>(reinterpret_cast<std::intptr_t>(p.device))),
          stream(static_cast<cudaStream_t>(p.queue)) {}

    void attach(VkFFTConfiguration& c, VkFFTLaunchParams&) {
        c.device = &device;
        c.stream = &stream;
        c.num_streams = 1;
    }

    static bool has_half(problem const&) { return true; }

    /// Null if there is no room.
    [[nodiscard]] static std::shared_ptr<void> allocate(std::size_t bytes) {
        void* made = nullptr;
        cudaMalloc(&made, bytes);
        return {made, cudaFree};
    }
    void copy(memory to, std::size_t to_byte, memory from, std::size_t from_byte,
              std::size_t bytes) const {
        cudaMemcpyAsync(static_cast<char*>(to) + to_byte, static_cast<char*>(from) + from_byte,
                        bytes, cudaMemcpyDeviceToDevice, stream);
    }

    CUdevice device;
    cudaStream_t stream;
};
#else
struct handles {
    using memory = cl_mem;
    static constexpr char const* back_end = "opencl";

    explicit handles(problem const& p)
        : device(static_cast<cl_device_id>(p.device)), context(static_cast<cl_context>(p.context)),
          queue(static_cast<cl_command_queue>(p.queue)) {
        clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
    }

    void attach(VkFFTConfiguration& c, VkFFTLaunchParams& launch) {
        c.platform = &platform;
        c.device = &device;
        c.context = &context;
        launch.commandQueue = &queue;
    }

    static bool has_half(problem const& p) {
        cl_device_fp_config abilities = 0;
        clGetDeviceInfo(static_cast<cl_device_id>(p.device), CL_DEVICE_HALF_FP_CONFIG,
                        sizeof(abilities), &abilities, nullptr);
        return abilities != 0;
    }

    [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) const {
        return {clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr),
                clReleaseMemObject};
    }
    void copy(memory to, std::size_t to_byte, memory from, std::size_t from_byte,
              std::size_t bytes) const {
        clEnqueueCopyBuffer(queue, from, to, from_byte, to_byte, bytes, 0, nullptr, nullptr);
    }

    cl_platform_id platform = nullptr;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};
#endif

} // namespace fftrig::adapters
