#pragma once

#include "fftrig/configuration.hpp"
#include "fftrig/device_info.hpp"
#include "planner/arithmetic.hpp"

namespace fftrig {

/// Every choice that affects speed alone. Any values give a correct schedule.
struct preferences {
    u64 max_radix = 16;
    /// Larger primes go through Rader's or Bluestein's convolution.
    u64 max_direct_prime = 31;
    bool allow_rader = true;
    bool largest_radix_first = true;
    /// A work group takes further transforms until its tile is about this large.
    u64 tile_bytes = 16384;
    /// How many contiguous bytes a tile should take from each row that it crosses.
    u64 segment_bytes = 128;
    u64 points_per_thread = 16;
    /// Butterflies reach global memory directly if neighbouring threads cover this many contiguous
    /// bytes. Otherwise a copy through local memory comes between.
    u64 direct_load_bytes = 64;
    u64 direct_store_bytes = 64;
    /// Twiddle w^k is loaded if k has one non-zero digit in this base, and is a product otherwise.
    u64 twiddle_base = 4;
    /// Registers that a thread needs beyond its data. Fewer let more groups be resident.
    u64 spare_registers = 32;
    /// A transform of several passes walks the batch in chunks of about this size.
    u64 chunk_bytes = u64{1} << 29;
    /// If not 0, a pass that crosses rows is no longer than this.
    u64 max_column_length = 0;
    bool prefetch = false;
    bool stream_input = false;
    bool stream_output = false;
};

/// All that the planner's decisions depend on, besides the transform's shape.
struct target {
    device_info device;
    precision fp;
    preferences prefer;
};

/// It must not depend on K, so that one module serves every batch count.
preferences default_preferences(configuration const& cfg, device_info const& device);

} // namespace fftrig
