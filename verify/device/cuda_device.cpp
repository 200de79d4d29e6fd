#include "verify/device/cuda_device.hpp"

#include <fftrig/cuda/device.hpp>
#include <fftrig/cuda/error.hpp>
#include <fftrig/cuda/make_plan.hpp>
#include <fftrig/cuda/online_compiler.hpp>

#include <fmt/core.h>
#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>
#include <utility>

namespace fftrig::verify {
namespace {

constexpr char const* cuda_prelude = R"(
#define KERNEL extern "C" __global__ void
#define FUNCTION __device__
#define GLOBAL
#define ITEM ((u64)blockIdx.x * blockDim.x + threadIdx.x)
typedef unsigned long long u64;
)";

// `cuMemAlloc` takes a lock that all processes share, which would serialise a sweep of thousands of
// small cases. Buffers up to this size come from the stream's pool.
constexpr std::size_t largest_pooled_bytes = std::size_t{8} << 20;
constexpr cuuint64_t pool_keeps_bytes = cuuint64_t{64} << 20;

CUdeviceptr address(void* pointer) {
    return std::bit_cast<CUdeviceptr>(pointer);
}

CUdevice device_at(std::size_t index) {
    FFTRIG_VERIFY_CUDA(cuInit(0));
    CUdevice device = 0;
    FFTRIG_VERIFY_CUDA(cuDeviceGet(&device, static_cast<int>(index)));
    return device;
}

int attribute(CUdevice device, CUdevice_attribute key) {
    int value = 0;
    FFTRIG_VERIFY_CUDA(cuDeviceGetAttribute(&value, key, device));
    return value;
}

std::string driver_version() {
    int api = 0;
    FFTRIG_VERIFY_CUDA(cuDriverGetVersion(&api));
    std::string const cuda = fmt::format("CUDA {}.{}", api / 1000, api % 1000 / 10);
    std::string release;
    std::ifstream("/sys/module/nvidia/version") >> release;
    return release.empty() ? cuda : release + " (" + cuda + ")";
}

device_description describe(CUdevice device, std::size_t index) {
    std::array<char, 256> name{};
    FFTRIG_VERIFY_CUDA(cuDeviceGetName(name.data(), static_cast<int>(name.size()) - 1, device));
    std::size_t memory = 0;
    FFTRIG_VERIFY_CUDA(cuDeviceTotalMem(&memory, device));
    return {.id = "cuda:" + std::to_string(index),
            .name = name.data(),
            .driver = driver_version(),
            .info = get_device_info(device),
            .memory_bytes = memory,
            .largest_buffer_bytes = memory,
            .cache_bytes =
                static_cast<std::size_t>(attribute(device, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE))};
}

void check_nvrtc(nvrtcResult status, std::string const& log = {}) {
    if (status != NVRTC_SUCCESS) {
        throw cuda::error(fmt::format("{}\n{}", nvrtcGetErrorString(status), log),
                          CUDA_ERROR_INVALID_SOURCE);
    }
}

std::string compile_to_cubin(std::string const& source, CUdevice device) {
    nvrtcProgram p = nullptr;
    check_nvrtc(nvrtcCreateProgram(&p, source.c_str(), "verify.cu", 0, nullptr, nullptr));
    shared_handle<nvrtcProgram> const owner(p, [](nvrtcProgram o) { nvrtcDestroyProgram(&o); });

    std::string const architecture =
        fmt::format("--gpu-architecture=sm_{}{}",
                    attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                    attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
    char const* const option = architecture.c_str();
    nvrtcResult const status = nvrtcCompileProgram(p, 1, &option);

    std::size_t size = 0;
    check_nvrtc(nvrtcGetProgramLogSize(p, &size));
    std::string log(size, '\0');
    check_nvrtc(nvrtcGetProgramLog(p, log.data()));
    check_nvrtc(status, log);

    check_nvrtc(nvrtcGetCUBINSize(p, &size));
    std::string cubin(size, '\0');
    check_nvrtc(nvrtcGetCUBIN(p, cubin.data()));
    return cubin;
}

class plan_on_cuda final : public device_plan {
  public:
    explicit plan_on_cuda(cuda_plan plan) : plan_(std::move(plan)) {}

    void execute(buffer const& in, buffer const& out) override {
        plan_.execute(in.native(), out.native());
    }
    void set_workspace(buffer const& b) override { plan_.set_workspace(b.native()); }
    void set_user_data(buffer const& b) override { plan_.set_user_data(b.native()); }
    [[nodiscard]] std::size_t workspace_size() const override { return plan_.workspace_size(); }
    [[nodiscard]] std::string describe() const override { return plan_.describe(); }

  private:
    cuda_plan plan_;
};

} // namespace

void check_cuda(CUresult status, char const* call) {
    if (status != CUDA_SUCCESS) {
        char const* name = nullptr;
        cuGetErrorName(status, &name);
        throw cuda::error(
            fmt::format("{} failed with {}", call, name != nullptr ? name : std::to_string(status)),
            status);
    }
}

std::vector<device_description> cuda_device::list() {
    int count = 0;
    if (cuInit(0) != CUDA_SUCCESS || cuDeviceGetCount(&count) != CUDA_SUCCESS) {
        return {};
    }
    std::vector<device_description> found;
    for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
        found.push_back(describe(device_at(i), i));
    }
    return found;
}

cuda_device::cuda_device(std::size_t index)
    : id_(device_at(index)), description_(describe(id_, index)),
      has_memory_pool_(attribute(id_, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) != 0) {
    CUcontext context = nullptr;
    FFTRIG_VERIFY_CUDA(cuDevicePrimaryCtxRetain(&context, id_));
    context_ = {context, [id = id_](CUcontext) { cuDevicePrimaryCtxRelease(id); }};
    FFTRIG_VERIFY_CUDA(cuCtxSetCurrent(context));

    // A blocking stream: peers upload their tables on the default stream, and ours must wait.
    CUstream stream = nullptr;
    FFTRIG_VERIFY_CUDA(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    stream_ = {stream, cuStreamDestroy};

    if (has_memory_pool_) {
        CUmemoryPool pool = nullptr;
        cuuint64_t threshold = pool_keeps_bytes;
        FFTRIG_VERIFY_CUDA(cuDeviceGetDefaultMemPool(&pool, id_));
        FFTRIG_VERIFY_CUDA(
            cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold));
    }
}

buffer cuda_device::allocate(std::size_t bytes) {
    bytes = std::max(bytes, sizeof(std::uint32_t));
    CUdeviceptr memory = 0;
    if (has_memory_pool_ && bytes <= largest_pooled_bytes &&
        cuMemAllocAsync(&memory, bytes, stream()) == CUDA_SUCCESS) {
        return {{std::bit_cast<void*>(memory),
                 [s = stream()](void* m) { cuMemFreeAsync(address(m), s); }},
                bytes};
    }
    FFTRIG_VERIFY_CUDA(cuMemAlloc(&memory, bytes));
    return {{std::bit_cast<void*>(memory),
             [s = stream()](void* m) {
                 cuStreamSynchronize(s);
                 cuMemFree(address(m));
             }},
            bytes};
}

void cuda_device::upload(buffer const& to, void const* from, std::size_t bytes) {
    FFTRIG_VERIFY_CUDA(cuMemcpyHtoDAsync(address(to.native()), from, bytes, stream()));
    finish();
}

void cuda_device::download(void* to, buffer const& from, std::size_t bytes) {
    FFTRIG_VERIFY_CUDA(cuMemcpyDtoHAsync(to, address(from.native()), bytes, stream()));
    finish();
}

void cuda_device::copy(buffer const& to, buffer const& from, std::size_t bytes) {
    FFTRIG_VERIFY_CUDA(
        cuMemcpyDtoDAsync(address(to.native()), address(from.native()), bytes, stream()));
}

void cuda_device::fill(buffer const& target, std::uint32_t word) {
    FFTRIG_VERIFY_CUDA(
        cuMemsetD32Async(address(target.native()), word, target.bytes / sizeof(word), stream()));
}

void cuda_device::finish() {
    FFTRIG_VERIFY_CUDA(cuStreamSynchronize(stream()));
}

void cuda_device::mark() {
    if (marks_used_ == marks_.size()) {
        CUevent event = nullptr;
        FFTRIG_VERIFY_CUDA(cuEventCreate(&event, CU_EVENT_DEFAULT));
        marks_.emplace_back(event, cuEventDestroy);
    }
    FFTRIG_VERIFY_CUDA(cuEventRecord(marks_[marks_used_++].get(), stream()));
}

double cuda_device::take_timed_seconds() {
    std::size_t const used = std::exchange(marks_used_, 0);
    finish();
    double seconds = 0;
    for (std::size_t i = 0; i + 1 < used; i += 2) {
        float milliseconds = 0;
        FFTRIG_VERIFY_CUDA(cuEventElapsedTime(&milliseconds, marks_[i].get(), marks_[i + 1].get()));
        seconds += milliseconds * 1e-3;
    }
    return seconds;
}

program cuda_device::compile(std::string const& source) {
    CUmodule loaded = nullptr;
    FFTRIG_VERIFY_CUDA(
        cuModuleLoadData(&loaded, compile_to_cubin(cuda_prelude + source, id_).data()));
    return
        [this, built = shared_handle<CUmodule>(loaded, cuModuleUnload)](
            char const* name, std::size_t items, std::initializer_list<kernel_argument> arguments) {
            CUfunction kernel = nullptr;
            FFTRIG_VERIFY_CUDA(cuModuleGetFunction(&kernel, built.get(), name));
            std::vector<void*> values;
            for (auto const& a : arguments) {
                values.push_back(const_cast<void*>(a.data));
            }
            constexpr unsigned block = 256;
            auto const grid = static_cast<unsigned>((items + block - 1) / block);
            FFTRIG_VERIFY_CUDA(cuLaunchKernel(kernel, grid, 1, 1, block, 1, 1, 0, stream(),
                                              values.data(), nullptr));
        };
}

std::unique_ptr<device_plan> cuda_device::make_plan(configuration const& cfg,
                                                    plan_options const& options) {
    return std::make_unique<plan_on_cuda>(fftrig::make_plan(cfg, stream(), options));
}

void cuda_device::warm_cache(std::vector<configuration> const& cfgs, jit_cache* cache) {
    fftrig::warm_cache(cfgs, stream(), cache);
}

aot_binary cuda_device::compile_aot(std::vector<configuration> const& cfgs) {
    return cuda::compile_aot(cfgs, get_device_id(id_), description_.info);
}

aot_module cuda_device::create_aot_module(std::vector<std::uint8_t> const& bundle) {
    return cuda::create_aot_module(bundle.data(), bundle.size(), module_format::native,
                                   context_.get(), id_);
}

std::vector<std::uint8_t> cuda_device::compile_to_native(std::string const& source) {
    return cuda::compile_to_native(source, get_device_id(id_));
}

} // namespace fftrig::verify
