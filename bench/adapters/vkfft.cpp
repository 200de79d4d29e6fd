// Built once for each of VkFFT's back ends, which VKFFT_BACKEND selects.

#include "adapter_of.hpp"
#include "vkfft_layout.hpp"

#include <vkFFT.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace fftrig::adapters {
namespace {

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
        throw refusal("VkFFT does not support this shape: " + text);
    }
    throw std::runtime_error(text);
}

std::vector<char> read_binaries(char const* path) {
    std::vector<char> bytes(std::filesystem::file_size(path));
    std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
    return bytes;
}

struct vkfft_library {
    static constexpr char const* back_end = handles::back_end;
    // Version 1.2 saves binaries as text, which ends at their first zero byte.
    static inline bool const stores_plans = VkFFTGetVersion() >= 10300;

    explicit vkfft_library(fftrig_adapter_request const&) {}

    static std::string version() {
        int const v = VkFFTGetVersion();
        return std::to_string(v / 10000) + "." + std::to_string(v / 100 % 100) + "." +
               std::to_string(v % 100);
    }
};

class vkfft_transform {
  public:
    vkfft_transform(vkfft_library const&, problem const& p)
        : handles_(p), is_backward_(p.sign > 0) {
        VkFFTConfiguration c{};
        vkfft_layout const layout = to_vkfft_layout(p, std::size(c.size));
        c.FFTdim = layout.lengths.size();
        std::copy(layout.lengths.begin(), layout.lengths.end(), c.size);
        c.omitDimension[0] = layout.first_is_batch;
        c.numberBatches = layout.batch;
        c.doublePrecision = p.is_double;
        c.performR2C = p.type != FFTRIG_ADAPTER_C2C;
        c.makeForwardPlanOnly = !is_backward_;
        c.makeInversePlanOnly = is_backward_;

        // VkFFT works in `buffer`, which is always complex. Out of place, the other side is its
        // `inputBuffer`, even when that receives a real result.
        bool const works_in_input = p.type == FFTRIG_ADAPTER_C2R;
        work_.set(p, works_in_input, c.buffer, c.bufferSize);
        auto const& work_strides = works_in_input ? layout.in_strides : layout.out_strides;
        std::copy(work_strides.begin(), work_strides.end(), c.bufferStride);
        if (p.input != p.output) {
            c.isInputFormatted = 1;
            c.inverseReturnToInputBuffer = works_in_input;
            other_.set(p, !works_in_input, c.inputBuffer, c.inputBufferSize);
            auto const& other_strides = works_in_input ? layout.out_strides : layout.in_strides;
            std::copy(other_strides.begin(), other_strides.end(), c.inputBufferStride);
        }
        handles_.attach(c, launch_);

        std::vector<char> binaries;
        if (p.load_from != nullptr) {
            binaries = read_binaries(p.load_from);
            c.loadApplicationFromString = 1;
            c.loadApplicationString = binaries.data();
        }
        c.saveApplicationToString = p.store_to != nullptr;

        std::memset(&app_, 0, sizeof(app_)); // VkFFT checks the padding too.
        check(initializeVkFFT(&app_, c), "initializeVkFFT");
        if (p.store_to != nullptr) {
            std::ofstream(p.store_to, std::ios::binary)
                .write(static_cast<char const*>(app_.saveApplicationString),
                       static_cast<std::streamsize>(app_.applicationStringSize));
        }
    }
    vkfft_transform(vkfft_transform const&) = delete;
    vkfft_transform& operator=(vkfft_transform const&) = delete;
    ~vkfft_transform() { deleteVkFFT(&app_); }

    void execute() { check(VkFFTAppend(&app_, is_backward_ ? 1 : -1, &launch_), "VkFFTAppend"); }

  private:
    struct buffer_binding {
        void set(problem const& p, bool is_input, handles::memory*& memory_field,
                 uint64_t*& size_field) {
            memory = static_cast<handles::memory>(is_input ? p.input : p.output);
            bytes = is_input ? p.input_bytes : p.output_bytes;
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

} // namespace
} // namespace fftrig::adapters

fftrig_adapter const* fftrig_open_adapter(fftrig_adapter_request const* request, char* message) {
    using namespace fftrig::adapters;
    return adapter_of<vkfft_library, vkfft_transform>::open(*request, message);
}
