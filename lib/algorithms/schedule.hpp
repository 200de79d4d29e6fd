#pragma once

#include "planner/kernel.hpp"

#include <algorithm>
#include <vector>

namespace fftrig {

/// Kernels that run one after the other on each chunk of a range of M.
template <typename Kernel>
struct basic_phase {
    std::vector<Kernel> kernels = {};
    u64 m_begin = 0;
    u64 m_end = 1;
    u64 m_chunk = 1; ///< Divides the range.
};

/// Phases that run one after the other on each chunk of K.
template <typename Kernel>
struct basic_walk {
    std::vector<basic_phase<Kernel>> phases = {};
    u64 most_k = ~u64{0};
    u64 k_step = 1; ///< A chunk that is no multiple of it wastes work.
    // In complex elements. The parked data follows the scratch of the whole chunk.
    u64 scratch_per_k = 0;
    u64 parked_per_k = 0;
    /// Calls of the other placement skip it.
    placement serves = placement::either;
};

/// All that a plan does, as plain data. It is the same for every K.
template <typename Kernel>
struct basic_schedule {
    precision fp = precision::f32;
    std::vector<basic_walk<Kernel>> walks = {};
    /// The chirps and filters of Bluestein's algorithm over several passes.
    table_set chirps = {};
    /// Run once, to turn each chirp's response into its filter.
    std::vector<Kernel> setup = {};
    /// Scratch may take the first for each k, or else the second in all. In complex elements.
    u64 slab = 0;
    u64 least_scratch_limit = 0;

    /// Even chunks, whose scratch is within the limit.
    [[nodiscard]] u64 k_chunk(basic_walk<Kernel> const& w, u64 batch_count) const {
        u64 most = w.most_k;
        if (u64 const elements = w.scratch_per_k + w.parked_per_k; elements > 0) {
            most = std::min(most, std::max(slab * batch_count, least_scratch_limit) / elements);
        }
        if (batch_count == 0 || most >= batch_count) {
            return batch_count;
        }
        u64 const step = most >= w.k_step ? w.k_step : 1;
        most = std::max<u64>(most / step * step, 1);
        return round_up(ceil_div(batch_count, ceil_div(batch_count, most)), step);
    }

    [[nodiscard]] u64 scratch_bytes(u64 batch_count) const {
        u64 elements = 0;
        for (auto const& w : walks) {
            elements =
                std::max(elements, (w.scratch_per_k + w.parked_per_k) * k_chunk(w, batch_count));
        }
        return elements * complex_bytes(fp);
    }

    /// In running order, the set-up's first.
    [[nodiscard]] std::vector<Kernel const*> kernels() const {
        std::vector<Kernel const*> all;
        auto const add = [&](Kernel const& k) { all.push_back(&k); };
        std::ranges::for_each(setup, add);
        for (auto const& w : walks) {
            for (auto const& p : w.phases) {
                std::ranges::for_each(p.kernels, add);
            }
        }
        return all;
    }
};

using phase = basic_phase<kernel>;
using walk = basic_walk<kernel>;
using schedule = basic_schedule<kernel>;

/// The problem must be valid. Throws `bad_configuration` for an invalid device.
schedule make_schedule(problem const& p, target const& on);

/// The algorithms' own choice, with its kernels only sketched. It has no walks if the preferences
/// allow no pass.
schedule sketch_schedule(problem const& p, target const& on);

std::string describe(schedule const& s, u64 batch_count);

} // namespace fftrig
