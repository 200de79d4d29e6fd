#pragma once

#include "core/arithmetic.hpp"
#include "fftrig/device_info.hpp"

#include <algorithm>

namespace fftrig {

/// Whether groups that take so much of a compute unit's local memory leave so little first-level
/// cache that few loads can be under way. Where the two share their space, the last step of local
/// memory halves the cache.
constexpr bool starves_the_cache(u64 taken_bytes, u64 unit_bytes) {
    constexpr u64 least_shared_space = 160 << 10;
    constexpr u64 step = 32 << 10;
    return unit_bytes > least_shared_space && taken_bytes + step > unit_bytes;
}

/// All that the planner believes about the hardware. Whatever changes a kernel's code is a function
/// of the `device_info`, so that a plan made ahead of time agrees with the device's.
struct machine : device_info {
    // A compute unit.
    u64 registers = 65536;
    u64 max_groups = 16;
    u64 reserved_local_bytes = 1024; ///< The hardware keeps so many for each group.
    u64 small_tile_bytes = 24576;    ///< Several tiles of this size are resident on any GPU.
    u64 bank_row_bytes = 128;

    // Global memory. The fractions are of a copy's speed, on Hopper, with powers of two.
    u64 sector_bytes = 32; ///< The least that is moved.
    u64 line_bytes = 128;
    double speed_of_lines = 0.98;
    double speed_of_half_lines = 0.95;
    double speed_of_single_sectors = 0.78;
    double speed_of_double_sectors = 0.68; ///< A sector holds only two such elements.
    /// With few resident groups, no other's loads cover the time that one spends computing.
    double speed_of_two_groups = 0.98;
    double speed_of_one_group = 0.93;
    double joined_pass_cost = 0.33; ///< Of a pass that finds its input in the cache.

    // These change a launch and not its code. They are 0 where they have not been measured.

    /// How much data each compute unit must have under way to saturate memory.
    u64 saturating_bytes = 0;
    /// Local memory and the first-level cache share their space. Among so many groups, loads under
    /// way gain up to 10% more from the cache than from a few more groups.
    u64 crowded_groups = 0;
    u64 crowded_local_bytes = 0;

    /// How many groups with this much local memory can share a compute unit.
    [[nodiscard]] u64 groups_with(u64 local_bytes) const {
        return (local_memory_size + reserved_local_bytes) / (local_bytes + reserved_local_bytes);
    }
    [[nodiscard]] bool starve_the_cache(u64 groups, u64 local_bytes) const {
        return starves_the_cache(groups * (local_bytes + reserved_local_bytes),
                                 local_memory_size + reserved_local_bytes);
    }
    /// The most local memory that each of so many groups can have.
    [[nodiscard]] u64 local_share(u64 groups) const {
        return (local_memory_size + reserved_local_bytes) / groups - reserved_local_bytes;
    }
};

inline constexpr u64 hopper_architecture = 90;
inline constexpr u64 hopper_crowded_groups = 7;

/// Passes are joined on Hopper alone, where it was measured. Its cache has two halves that may each
/// hold a copy, and other data passes through too.
constexpr u64 handover_cache_size(u64 cuda_architecture, u64 cache_bytes = u64{50} << 20) {
    return cuda_architecture == hopper_architecture
               ? std::min<u64>(cache_bytes * 2 / 5, u64{20} << 20)
               : 0;
}

inline machine hopper_machine(device_info const& info, u64 bytes_per_ms_and_unit) {
    constexpr u64 held_ns = 1900;
    machine m{info};
    // By Little's law, from the time for which a group holds its tile.
    m.saturating_bytes = bytes_per_ms_and_unit * held_ns / 1'000'000;
    m.crowded_groups = hopper_crowded_groups;
    m.crowded_local_bytes = u64{164} << 10;
    return m;
}

} // namespace fftrig
