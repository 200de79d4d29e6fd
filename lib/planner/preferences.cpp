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

/// The most points that a butterfly may have. Half of the registers hold data, and half the values
/// on their way.
u64 register_points(configuration const& cfg, device_info const& device) {
    return std::max<u64>(device.register_space_max() / 2 / complex_bytes(cfg.fp), 8);
}

/// Large radices compile slowly, and pay only where they save one of many stages, or where a real
/// transform, whose stages are dearer, can do with two.
u64 largest_radix(configuration const& cfg, target const& on) {
    constexpr u64 longest_single_pass = 16384;
    bool const single = cfg.fp == precision::f32;
    u64 const length = cfg.shape[1];
    u64 const room = register_points(cfg, on.device);
    if (cfg.dim == 1 && cfg.type != transform_type::c2c && length <= 1024) {
        // The larger butterfly is on reals, which take half the registers.
        return std::min<u64>(single && length <= 64 ? 64 : 40, (room + 1) * 5 / 4);
    }
    bool const many_stages =
        cfg.dim > 1 || length > longest_single_pass || factor_length(length, false, on).size() > 3;
    return std::min<u64>(many_stages ? (single ? 32 : 24) : on.prefer.max_radix, room);
}

/// Measured on an H100, where memory is the limit, and on an H200, where power often is.
preferences gpu_preferences(configuration const& cfg, device_info const& device) {
    preferences prefer;
    bool const single = cfg.fp == precision::f32;
    bool const real = cfg.type != transform_type::c2c;
    u64 const points = points_per_transform(cfg);
    prefer.max_direct_prime = std::clamp<u64>(register_points(cfg, device), 13, 47);
    prefer.max_radix = largest_radix(cfg, {device, cfg.fp, prefer});
    if (!single) {
        prefer.spare_registers = real ? 32 : 48;
        prefer.max_convolution_radix = 21;
    }
    if (real && single) {
        prefer.ample_registers = 96;
    }

    // More threads shorten a group's life. But each has indices to compute, which weighs on short
    // real rows, and a convolution's many barriers are free only if a group is one warp.
    bool const convolves = points > 1 && prime_factors(points).back() > prefer.max_direct_prime;
    bool const large = single && points * cfg.shape[0] >= 4096;
    prefer.points_per_thread =
        (convolves && points <= 512) || large ? 128 / complex_bytes(cfg.fp) : 4;
    if (real) {
        prefer.tile_bytes = cfg.dim == 1 ? 4096 : 6144;
    }
    if (real && cfg.dim == 1 && points <= 1024) {
        prefer.points_per_thread = single ? 32 : 8;
    }
    // Three stages of unlike radices should not take two rounds for the one that loads. Its
    // loads are narrowest on single-precision reals.
    if (cfg.dim == 1 && !convolves && points > 1024 && points < 8192) {
        prefer.thread_percent = single && cfg.type == transform_type::r2c ? 200 : 150;
    }

    // Short runs cost less than a copy, unless its indices are shifts and masks.
    if (cfg.dim == 1 && points <= 8192 && (real || !std::has_single_bit(points))) {
        prefer.direct_load_bytes = real ? 32 : 56;
    }
    return prefer;
}

} // namespace

preferences default_preferences(configuration const& cfg, device_info const& device) {
    if (device.type == device_type::cpu) {
        return cpu_preferences(cfg.fp);
    }
    preferences const prefer = gpu_preferences(cfg, device);
    return is_small_batch(cfg)
               ? with_short_paths(prefer, points_per_transform(cfg), cfg.fp == precision::f32)
               : prefer;
}

} // namespace fftrig
