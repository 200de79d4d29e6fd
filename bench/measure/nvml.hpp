#pragma once

#include "harness/device/device.hpp"

#include <cstdint>
#include <optional>

namespace fftrig::bench {

/// The sensors of an NVIDIA GPU. NVML comes with the driver, so it is loaded at run time. A reading
/// is empty if the device is not a CUDA one, or if NVML or that sensor is missing.
class nvml_device {
  public:
    explicit nvml_device(verify::device_description const& dev);

    [[nodiscard]] std::optional<double> clock_mhz() const;
    [[nodiscard]] std::optional<double> free_memory_bytes() const;
    /// Since the driver was loaded. The counter advances in steps, about ten a second.
    [[nodiscard]] std::optional<double> joules() const;
    /// NVML's `nvmlClocksThrottleReason` bits.
    [[nodiscard]] std::uint64_t throttle_reasons() const;

  private:
    void* handle_ = nullptr;
};

} // namespace fftrig::bench
