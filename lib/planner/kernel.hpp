#pragma once

#include "planner/tile.hpp"

#include <span>
#include <vector>

namespace fftrig {

/// How a pass gets its input from the one before it in the same launch: through the cache, a unit
/// at a time. A counter for each unit tells when it is complete.
struct handover {
    /// By how many groups the later passes stay behind, counted among their own.
    u64 lag;
};

/// What one launch does. It may have several passes. *Chained* ones work on the same transforms:
/// a group does each in turn, and hands over through local memory. *Joined* ones have groups of
/// their own, and handovers.
struct kernel {
    std::vector<tiled_pass> passes;
    std::vector<handover> handovers = {}; ///< One fewer, if they are joined.
    table_set tables = {};
    u64 threads = 1;
    u64 resident_groups = 1;
    u64 local_elements = 0;       ///< A chain's array is the last of them.
    u64 launched_local_bytes = 0; ///< It may exceed what is used; see `occupancy.hpp`.
    /// Data that is used once is marked so, lest it evict what a later pass is about to read.
    bool streams_input = false;
    bool streams_output = false;
    preferences chosen = {};
    double predicted_microseconds = 0; ///< If there was a search.

    /// Place 0 is the first pass's input, and place i the output of the i-th. The imaginary parts
    /// of a split input and output and the user's filter come after those.
    [[nodiscard]] view data(std::size_t place) const;
    [[nodiscard]] std::size_t imaginary_place(side s) const {
        return passes.size() + (s == side::in ? 1 : 2);
    }
    [[nodiscard]] std::size_t filter_place() const { return passes.size() + 3; }
    /// Null if no pass uses the user's filter.
    [[nodiscard]] operation::multiply const* product() const;
    [[nodiscard]] u64 array_slots() const { return passes.front().array_slots; }
    [[nodiscard]] bool joins() const { return passes.size() > 1 && array_slots() == 0; }
    /// Of the passes from `first` on.
    [[nodiscard]] u64 groups_per_unit(std::size_t first = 0) const;
    [[nodiscard]] u64 unit_bytes() const;
    /// How far a joined pass stays behind the one before, beyond one unit.
    [[nodiscard]] u64 lag_bytes() const;
    /// Other radices may need more local memory than those with which a pass was found to fit.
    [[nodiscard]] bool fits(machine const& device) const;
    [[nodiscard]] launch_grid grid() const;
};

/// The target as the tiles of a chain see it, whose array takes so much of each group's memory.
target beside_array(target on, u64 bytes);

/// Tiles the passes for one launch, with the same threads. The caller adds the handovers.
kernel sketch_kernel(std::span<pass const> passes, target const& whole);

/// Adds what takes long to plan: the layout of local memory, and the tables.
void complete_kernel(kernel& k, target on);

} // namespace fftrig
