#include "planner/preferences.hpp"

#include "planner/pass.hpp"

#include <algorithm>

namespace fftrig {

preferences default_preferences(configuration const& cfg, device_info const& device) {
    preferences prefer;
    // Half of the registers hold data, and half the values on their way.
    u64 const register_points = device.register_space_max() / 2 / complex_bytes(cfg.fp);
    prefer.max_direct_prime = std::clamp<u64>(register_points, 13, 31);
    if (cfg.fp == precision::f64) {
        prefer.points_per_thread = 8;
        prefer.spare_registers = 48;
        prefer.max_convolution_radix = 21;
    }
    if (device.type == device_type::cpu) {
        prefer.max_direct_prime = 13;
        prefer.max_convolution_radix = prefer.max_radix;
        prefer.tile_bytes = prefer.convolution_tile_bytes = 16384;
        prefer.points_per_thread = 1;
        prefer.direct_load_bytes = prefer.direct_store_bytes = 0;
        prefer.twiddle_base = 64;
    }
    return prefer;
}

} // namespace fftrig
