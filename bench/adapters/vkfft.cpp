// Compiled once for each of VkFFT's back ends, which VKFFT_BACKEND selects. Its types differ
// between the two, so they must stay out of anything with external linkage, templates included.

#include "bench/adapters/library.hpp"
#include "bench/adapters/vkfft_layout.hpp"

#include <fftrig/bad_configuration.hpp>

#include <vkFFT.h>

#include <algorithm>
#include <cstring>

namespace fftrig::bench {
namespace {

/// VkFFT keeps pointers to the driver's handles, so they need a home.
#if VKFFT_BACKEND == 1
struct handles {
    using memory = void*;

    explicit handles(verify::device& dev)
        : device(static_cast<CUdevice>(reinterpret_cast<std::intptr_t>(dev.id().value))),
          stream(dev.queue()) {}

    void attach(VkFFTConfiguration& c, VkFFTLaunchParams&) {
        c.device = &device;
        c.stream = &stream;
        c.num_streams = 1;
    }

    CUdevice device;
    cudaStream_t stream;
};
#else
struct handles {
    using memory = cl_mem;

    explicit handles(verify::device& dev)
        : device(dev.id()), context(dev.context()), queue(dev.queue()) {
        clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
    }

    void attach(VkFFTConfiguration& c, VkFFTLaunchParams& launch) {
        c.platform = &platform;
        c.device = &device;
        c.context = &context;
        launch.commandQueue = &queue;
    }

    cl_platform_id platform = nullptr;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};
#endif

void check(VkFFTResult status, char const* call) {
    if (status == VKFFT_SUCCESS) {
        return;
    }
    std::string const text = std::string(call) + " returned " + std::to_string(status);
    if (status >= VKFFT_ERROR_UNSUPPORTED_RADIX && status <= VKFFT_ERROR_UNSUPPORTED_FFT_OMIT) {
        throw bad_configuration("VkFFT does not support this shape: " + text);
    }
    throw std::runtime_error(text);
}

class vkfft_contender final : public contender {
  public:
    explicit vkfft_contender(problem const& p)
        : handles_(p.device), is_backward_(p.cfg.dir == direction::backward) {
        VkFFTConfiguration c{};
        vkfft_layout const layout = to_vkfft_layout(p.cfg, std::size(c.size));
        c.FFTdim = layout.lengths.size();
        std::copy(layout.lengths.begin(), layout.lengths.end(), c.size);
        c.omitDimension[0] = layout.first_is_batch;
        c.numberBatches = layout.batch;
        c.doublePrecision = p.cfg.fp == precision::f64;
        c.performR2C = p.cfg.type != transform_type::c2c;
        c.makeForwardPlanOnly = !is_backward_;
        c.makeInversePlanOnly = is_backward_;

        // VkFFT works in `buffer`, which is always complex. Out of place, the other side is its
        // `inputBuffer`, even when that receives a real result.
        bool const works_in_input = p.cfg.type == transform_type::c2r;
        work_.set(works_in_input ? p.input : p.output, c.buffer, c.bufferSize);
        auto const& work_strides = works_in_input ? layout.in_strides : layout.out_strides;
        std::copy(work_strides.begin(), work_strides.end(), c.bufferStride);
        if (p.cfg.placement != placement::in_place) {
            c.isInputFormatted = 1;
            c.inverseReturnToInputBuffer = works_in_input;
            other_.set(works_in_input ? p.output : p.input, c.inputBuffer, c.inputBufferSize);
            auto const& other_strides = works_in_input ? layout.out_strides : layout.in_strides;
            std::copy(other_strides.begin(), other_strides.end(), c.inputBufferStride);
        }
        handles_.attach(c, launch_);

        std::memset(&app_, 0, sizeof(app_)); // VkFFT checks the padding too.
        check(initializeVkFFT(&app_, c), "initializeVkFFT");
    }
    vkfft_contender(vkfft_contender const&) = delete;
    vkfft_contender& operator=(vkfft_contender const&) = delete;
    ~vkfft_contender() override { deleteVkFFT(&app_); }

    void execute() override {
        check(VkFFTAppend(&app_, is_backward_ ? 1 : -1, &launch_), "VkFFTAppend");
    }

  private:
    struct buffer_binding {
        void set(verify::buffer const& b, handles::memory*& memory_field, uint64_t*& size_field) {
            memory = static_cast<handles::memory>(b.native());
            bytes = b.bytes;
            memory_field = &memory;
            size_field = &bytes;
        }

        handles::memory memory = nullptr;
        uint64_t bytes = 0;
    };

    handles handles_;
    bool is_backward_;
    buffer_binding work_;
    buffer_binding other_;
    VkFFTLaunchParams launch_{};
    VkFFTApplication app_;
};

library vkfft_library(char const* back_end) {
    int const v = VkFFTGetVersion();
    return {"vkfft",
            std::to_string(v / 10000) + "." + std::to_string(v / 100 % 100) + "." +
                std::to_string(v % 100),
            back_end, plan_with<vkfft_contender>};
}

} // namespace

#if VKFFT_BACKEND == 1
library vkfft_cuda_library() {
    return vkfft_library("cuda");
}
#else
library vkfft_opencl_library() {
    return vkfft_library("opencl");
}
#endif

} // namespace fftrig::bench
