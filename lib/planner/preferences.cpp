#include "planner/preferences.hpp"

#include "fftrig/layout.hpp"
#include "planner/factoring.hpp"

#include <algorithm>
#include <bit>

namespace fftrig {

namespace {

preferences cpu_preferences(precision fp) {
    constexpr u64 vector_bytes = 32;
    preferences prefer;
    prefer.max_radix = prefer.max_convolution_radix = 8; // There are 16 vector registers.
    prefer.max_direct_prime = 13;
    prefer.convolution_tile_bytes = prefer.tile_bytes = 16384;
    prefer.segment_bytes = 256;
    prefer.points_per_thread = 1;
    prefer.direct_load_bytes = prefer.direct_store_bytes = 512;
    prefer.twiddle_base = 64;
    prefer.lanes = vector_bytes / static_cast<u64>(fp);
    return prefer;
}

/// What counts is the length of one thread's code, which runs once and from a cold cache.
preferences with_short_paths(preferences prefer, u64 points, bool single) {
    prefer.for_latency = true;
    prefer.tile_bytes = prefer.convolution_tile_bytes = 0;
    prefer.direct_load_bytes = prefer.direct_store_bytes = 0;
    prefer.points_per_thread = 1;
    prefer.ample_registers = 255;
    prefer.max_direct_prime = std::min<u64>(prefer.max_direct_prime, points > 2048 ? 31
                                                                     : single      ? 29
                                                                                   : 23);
    if (points <= 1024) {
        bool const fills_warps = points > 64 && points <= 256 && std::has_single_bit(points);
        prefer.max_radix = std::min<u64>(prefer.max_radix, fills_warps ? 4 : 12);
    }
    if (points <= 2048) {
        prefer.max_rader_prime = 19;
    }
    if (points <= 512) {
        prefer.max_convolution_radix = 12;
        prefer.allow_rader = false; // It needs two copies through local memory.
    }
    return prefer;
}

} // namespace

preferences default_preferences(configuration const& cfg, device_info const& device) {
    if (device.type == device_type::cpu) {
        return cpu_preferences(cfg.fp);
    }
    preferences prefer;
    bool const single = cfg.fp == precision::f32;
    // Half of the registers hold data, and half the values on their way.
    u64 const register_points = device.register_space_max() / 2 / complex_bytes(cfg.fp);
    prefer.max_direct_prime = std::clamp<u64>(register_points, 13, 47);
    if (!single) {
        prefer.spare_registers = 48;
        prefer.max_convolution_radix = 21;
    }
    // More threads shorten a group's life. A convolution has so many barriers that it does better
    // with fewer, best of all in one warp.
    u64 const points = points_per_transform(cfg);
    bool const convolves = points > 1 && prime_factors(points).back() > prefer.max_direct_prime;
    prefer.points_per_thread = convolves && points <= 512 ? 128 / complex_bytes(cfg.fp) : 4;
    // Large radices compile slowly, and pay only where the stages would be many or the tile is large.
    if (cfg.dim > 1 || cfg.shape[1] >= 8192 || factor_length(cfg.shape[1], false, {device, cfg.fp, prefer}).size() > 4) {
        prefer.max_radix = single ? 32 : 24;
    }
    // A real element moves half the bytes for the same index arithmetic and the same registers.
    if (cfg.type != transform_type::c2c) {
        prefer.tile_bytes = 6144;

        prefer.spare_registers = 32;
        prefer.ample_registers = 96;
    }
    prefer.max_radix = std::min(prefer.max_radix, std::max<u64>(register_points, 8));
    return is_small_batch(cfg) ? with_short_paths(prefer, points, single) : prefer;
}

} // namespace fftrig
