#pragma once

#include "harness/device/device.hpp"

#include <optional>

namespace fftrig::bench {

/// Floating-point operations per second: the flat part of the device's roofline.
struct peak_flops {
    std::optional<double> in_single = {};
    std::optional<double> in_double = {};
};

/// Times kernels that do nothing but independent multiply-adds.
peak_flops measure_peak_flops(verify::device& dev);

} // namespace fftrig::bench
