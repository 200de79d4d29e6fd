#pragma once

#include "fftrig/configuration.hpp"
#include "fftrig/device_info.hpp"
#include "planner/arithmetic.hpp"

namespace fftrig {

/// Every choice that affects speed alone. Any values give a correct schedule.
struct preferences {
    u64 max_radix = 16;
    /// A convolution runs each stage twice, so a larger radix that saves one pays more.
    u64 max_convolution_radix = 25;
    /// Larger primes go through Rader's or Bluestein's convolution.
    u64 max_direct_prime = 31;
    bool allow_rader = true;
    /// With a larger butterfly inside it, Rader's convolution runs out of registers.
    u64 max_rader_prime = 31;
    bool largest_radix_first = true;
    /// A work group takes further transforms until its tile is about this large.
    u64 tile_bytes = 8192;
    /// Tiles with a convolution have more barriers, which are free if a group is one warp.
    u64 convolution_tile_bytes = 5120;
    /// How many contiguous bytes a tile should take from each row that it crosses.
    u64 segment_bytes = 128;
    /// A thread has at least so many, and at least one butterfly.
    u64 points_per_thread = 16;
    /// Of the number of threads that follows from that.
    u64 thread_percent = 100;
    /// Butterflies reach global memory directly if neighbouring threads cover this many contiguous
    /// bytes. Otherwise a copy through local memory comes between.
    u64 direct_load_bytes = 128;
    u64 direct_store_bytes = 128;
    /// Twiddle w^k is loaded if k has one non-zero digit in this base, and is a product otherwise.
    u64 twiddle_base = 2;
    /// Registers that a thread needs beyond its data.
    u64 spare_registers = 32;
    /// Resident groups are given up to let each thread have this many.
    u64 ample_registers = 128;
    /// There are too few groups to fill the device, so each has a thread for every butterfly and
    /// the whole compute unit to itself.
    bool for_latency = false;
    /// The batch is walked in chunks that need no more scratch than this, if they can.
    u64 scratch_bytes = u64{1} << 29;
    /// If not 0, the last factor of a length that is split.
    u64 last_factor = 0;
    /// Transforms that one thread runs side by side in vector registers, and the most local memory
    /// that it may take for them.
    u64 lanes = 1;
    u64 max_lane_tile_bytes = 262144;

    // For two passes joined in one launch.
    u64 max_unit_bytes = u64{1} << 30;
    /// A unit that is a narrow strip of the tensor must be small, so that its neighbours are under
    /// way too. Otherwise each visit to a page of memory fetches only one segment.
    u64 max_strip_bytes = u64{1} << 20;
    u64 joined_tile_bytes = 65536;
    /// How far the second stays behind the first, beyond one unit.
    u64 lag_bytes = u64{10} << 20;
};

/// All that the planner's decisions depend on, besides the transform's shape.
struct target {
    device_info device;
    precision fp;
    preferences prefer;
};

/// They depend on K through `is_small_batch` alone, so that two kernels serve every batch count.
preferences default_preferences(configuration const& cfg, device_info const& device);

} // namespace fftrig
