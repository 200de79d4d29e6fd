#pragma once

#include "core/arithmetic.hpp"

#include <vector>

namespace fftrig {

/// How many units a pass has for a batch count K.
struct unit_count {
    u64 for_each_block = 1;
    u64 k_block = 0; ///< 0 if the pass does not depend on K.

    [[nodiscard]] u64 of(u64 batch_count) const {
        return for_each_block * (k_block == 0 ? 1 : ceil_div(batch_count, k_block));
    }
};

/// The size of a kernel's launch, for any K.
struct launch_grid {
    static constexpr u64 max_group = (u64{1} << 31) - 2;
    /// The first 32-bit counter gives out tickets, and has a cache line to itself.
    static constexpr u64 first_unit_counter = 32;

    unit_count first_units;
    unit_count last_units;
    std::vector<u64> groups_per_unit; ///< Of the passes from each one on.
    std::vector<u64> lags;            ///< Of each handover.

    [[nodiscard]] u64 groups(u64 batch_count) const {
        // Each pass alternates evenly with the later ones, until they have caught up.
        u64 count = last_units.of(batch_count) * groups_per_unit.back();
        for (std::size_t i = lags.size(); i-- > 0;) {
            count = ceil_div((count + lags[i]) * groups_per_unit[i], groups_per_unit[i + 1]);
        }
        return count;
    }

    /// They must be 0 at the start, and are 0 again at the end.
    [[nodiscard]] u64 counters(u64 batch_count) const {
        return lags.empty() ? 0 : first_unit_counter + first_units.of(batch_count) * lags.size();
    }
};

} // namespace fftrig
