#include "bench/measure/nvml.hpp"

#include <dlfcn.h>

#include <array>

namespace fftrig::bench {
namespace {

/// True on success, which is 0 in both NVML and the CUDA driver. The arguments' types must be
/// exactly those of the function.
template <typename... Arguments>
bool call(void* library, char const* name, Arguments... arguments) {
    void* const symbol = library != nullptr ? dlsym(library, name) : nullptr;
    return symbol != nullptr && reinterpret_cast<int (*)(Arguments...)>(symbol)(arguments...) == 0;
}

void* nvml() {
    static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    return library;
}

std::optional<double> value_if(bool is_known, double value) {
    return is_known ? std::optional(value) : std::nullopt;
}

} // namespace

nvml_device::nvml_device(verify::device_description const& dev) {
    if (dev.back_end() != "cuda") {
        return;
    }
    // CUDA and NVML number the devices differently, but agree on their places on the bus.
    static void* const cuda = dlopen("libcuda.so.1", RTLD_NOW);
    int const ordinal = std::stoi(dev.id.substr(dev.id.find(':') + 1));
    int device = 0;
    std::array<char, 32> bus{};
    void* handle = nullptr;
    if (call(cuda, "cuDeviceGet", &device, ordinal) &&
        call(cuda, "cuDeviceGetPCIBusId", bus.data(), static_cast<int>(bus.size()), device) &&
        call(nvml(), "nvmlInit_v2") &&
        call(nvml(), "nvmlDeviceGetHandleByPciBusId_v2", static_cast<char const*>(bus.data()),
             &handle)) {
        handle_ = handle;
    }
}

std::optional<double> nvml_device::clock_mhz() const {
    constexpr int multiprocessor_clock = 1;
    unsigned mhz = 0;
    bool const is_known = handle_ != nullptr && call(nvml(), "nvmlDeviceGetClockInfo", handle_,
                                                     multiprocessor_clock, &mhz);
    return value_if(is_known, mhz);
}

std::optional<double> nvml_device::free_memory_bytes() const {
    struct {
        unsigned long long total, free, used;
    } memory{};
    bool const is_known =
        handle_ != nullptr && call(nvml(), "nvmlDeviceGetMemoryInfo", handle_, &memory);
    return value_if(is_known, static_cast<double>(memory.free));
}

std::optional<double> nvml_device::joules() const {
    unsigned long long millijoules = 0;
    bool const is_known = handle_ != nullptr && call(nvml(), "nvmlDeviceGetTotalEnergyConsumption",
                                                     handle_, &millijoules);
    return value_if(is_known, static_cast<double>(millijoules) / 1000);
}

std::uint64_t nvml_device::throttle_reasons() const {
    unsigned long long reasons = 0;
    bool const is_known =
        handle_ != nullptr &&
        call(nvml(), "nvmlDeviceGetCurrentClocksThrottleReasons", handle_, &reasons);
    return is_known ? reasons : 0;
}

} // namespace fftrig::bench
