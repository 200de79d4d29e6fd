#pragma once

#include "planner/kernel.hpp"

#include <vector>

namespace fftrig {

/// Kernels that run one after the other on each chunk of a range of M.
struct phase {
    std::vector<kernel> kernels = {};
    u64 m_begin = 0;
    u64 m_end = 1;
    u64 m_chunk = 1; ///< Divides the range.
};

/// Phases that run one after the other on each chunk of K.
struct walk {
    std::vector<phase> phases = {};
    u64 most_k = ~u64{0};
    // In complex elements. The parked data follows the scratch of the whole chunk.
    u64 scratch_per_k = 0;
    u64 parked_per_k = 0;
    /// Calls of the other placement skip it.
    placement serves = placement::either;
};

/// All that a plan does, as plain data. It is the same for every K.
struct schedule {
    precision fp = precision::f32;
    std::vector<walk> walks = {};
    /// The chirps and filters of Bluestein's algorithm over several passes.
    table_set chirps = {};
    /// Run once, to turn each chirp's response into its filter.
    std::vector<kernel> setup = {};
    /// Scratch may take the first for each k, or else the second in all. In complex elements.
    u64 slab = 0;
    u64 least_scratch_limit = 0;

    /// Even chunks, whose scratch is within the limit.
    [[nodiscard]] u64 k_chunk(walk const& w, u64 batch_count) const;
    [[nodiscard]] u64 scratch_bytes(u64 batch_count) const;
    /// In running order, the set-up's first.
    [[nodiscard]] std::vector<kernel const*> kernels() const;
};

/// The problem must be valid. Throws `bad_configuration` for an invalid device.
schedule make_schedule(problem const& p, target const& on);

/// The algorithms' own choice, with its kernels only sketched. It has no walks if the preferences
/// allow no pass.
schedule sketch_schedule(problem const& p, target const& on);

std::string describe(schedule const& s, u64 batch_count);

} // namespace fftrig
