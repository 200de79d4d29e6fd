#pragma once

#include "bench/measure/nvml.hpp"

#include <functional>
#include <optional>
#include <string>

namespace fftrig::bench {

/// The state of the machine while a case was timed.
struct conditions {
    std::optional<double> clock_mhz = {};
    std::optional<double> free_memory_bytes = {};
    std::string throttling = {};  ///< What held the clock down, if anything did.
    std::string disturbance = {}; ///< Why the times cannot be trusted, if they cannot.
};

/// Runs `timing`, and reads the sensors around it. None is polled meanwhile, which could itself
/// disturb the device.
conditions observe(verify::device_description const& dev, nvml_device const& gpu,
                   std::function<void()> const& timing);

/// Waits, for at most a second, until no other thread of the process is running. Thread pools spin
/// after their work, OpenMP's for 200 ms, and would take cores from whoever is timed next.
void await_idle_threads();

/// What NVML's throttle reasons mean for a measurement.
conditions judge_throttling(std::uint64_t reasons);

} // namespace fftrig::bench
