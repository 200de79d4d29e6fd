#pragma once

#include "planner/grid.hpp"
#include "planner/pass.hpp"
#include "planner/preferences.hpp"
#include "planner/table_set.hpp"

#include <vector>

// A work group holds a tile: a small tensor in local memory, whose axes are called factors. There
// is one for each factor of each transformed length, and one for each block of a batch dimension. A
// stage transforms along one factor, in place, so one barrier separates two stages. A factor's
// weight in its dimension is large on the time side and small on the frequency side if it is taken
// early, so reordering costs no more than a choice of addresses where the tile meets global memory.
namespace fftrig {

enum class method {
    batch,
    butterfly,
    rader,     ///< A prime p, as a cyclic convolution of length p - 1.
    bluestein, ///< Any length n, as a cyclic convolution of length 2 n - 2 or more.
    filter     ///< The convolution of a pass that convolves.
};

struct factor {
    std::size_t dimension = 0;
    u64 length = 1;
    method how = method::batch;
    /// The length itself, or the factors of a convolution's length, slowest first.
    std::vector<u64> radices = {};
    u64 time_weight = 1;
    u64 frequency_weight = 1;
    /// The first factor of a real transform. Only its outputs up to length / 2 are kept, since the
    /// rest would lead to conjugates. That halves all later work, for odd lengths too.
    bool hermitian = false;

    /// In local memory, one for each radix.
    std::vector<u64> strides = {};
    u64 zero_slot = 0; ///< The local offset of Rader's element 0.

    // Offsets in the kernel's tables.
    u64 slot_table = 0;
    u64 chirp_table = 0;
    u64 filter_table = 0;

    [[nodiscard]] bool is_convolution() const {
        return how != method::batch && how != method::butterfly;
    }
    /// The local slots along one radix.
    [[nodiscard]] u64 slots(std::size_t level) const {
        return hermitian ? length / 2 + 1 : radices[level];
    }
};

/// One digit of the number that tells a stage's tasks apart.
struct task_digit {
    enum class kind {
        coordinate, ///< Along a factor.
        level,      ///< One radix of the convolution that the stage works on.
        bin         ///< Along the whole halved dimension of a real transform.
    };
    kind what;
    std::size_t along;
    std::size_t level;
    u64 extent;
};

enum class action {
    copy_time,      ///< Between global and local memory, on the time side.
    copy_frequency, ///< The same on the frequency side.
    untangle,       ///< Such a copy, which untangles the bins. Its radix counts a task's bins.
    butterfly,
    descend, ///< A radix of a convolution's first transform.
    filter,  ///< Its last radix, the filter, and the first radix of the way back.
    ascend
};

struct stage {
    action what = action::butterfly;
    std::size_t along = 0;
    std::size_t level = 0;
    u64 radix = 1;
    std::vector<task_digit> digits = {}; ///< Fastest first.
    u64 tasks_in_flight = 1;             ///< How many tasks a thread loads before it works on them.
    u64 twiddle_table = 0;
    /// A task is a butterfly and that of its bins' partners, and untangles them in registers.
    bool is_paired = false;
    /// A task takes the same place in so many k, which share the weights of their new samples. The
    /// digits then leave out the last factor, which is K's.
    u64 rows = 1;

    [[nodiscard]] bool is_copy() const { return what <= action::untangle; }
    [[nodiscard]] bool untangles() const { return is_paired || what == action::untangle; }
    /// Of one task.
    [[nodiscard]] u64 points() const { return (is_paired ? 2 * radix : radix) * rows; }
    [[nodiscard]] u64 tasks() const;
};

/// Where the rows of a batch begin anywhere, as those of n / 2 + 1 bins do, the stores of each row
/// are moved back to the sector's start. What that cuts off at the front comes from the end.
struct skew {
    u64 sector; ///< In elements. It may be a whole line of the cache.
    /// The contiguous batch whose tiles move. Without one, the tasks of the last stage do.
    std::optional<std::size_t> dimension;
    /// If not 0, the tasks move within runs of so many. Those that come from the end of a run are
    /// turned: each of their stores takes the butterfly's element before its own, which is next
    /// to the others in memory.
    u64 turned_run = 0;
};

/// A pass with every tuning choice made. The first stage reads global memory, the last writes it.
struct tiled_pass : pass {
    std::vector<factor> factors = {}; ///< In order from time to frequency, then batch blocks.
    std::vector<stage> stages = {};
    u64 threads = 1;
    u64 resident_groups = 1; ///< The compiler must leave registers for so many.
    u64 local_elements = 0;
    u64 twiddle_base = 2;
    u64 untangling_table = 0;
    /// Neighbouring groups take the same tile of successive k, and so share their part of a table.
    bool walks_k_first = false;
    std::optional<fftrig::skew> skew = std::nullopt;
    /// Each slot of the tile holds so many transforms, which are neighbours along one dimension.
    u64 lanes = 1;
    std::size_t lane_dimension = 0;

    [[nodiscard]] u64 slot_bytes() const { return lanes * complex_bytes(fp); }
    [[nodiscard]] u64 local_bytes() const { return local_elements * slot_bytes(); }
    /// The data of one tile, without padding.
    [[nodiscard]] u64 tile_bytes() const;
    /// How much of a dimension one tile holds.
    [[nodiscard]] u64 block(std::size_t dimension) const;
    /// Tiles along the dimensions that count units, and along the others.
    [[nodiscard]] unit_count units() const;
    [[nodiscard]] u64 groups_per_unit() const;
    [[nodiscard]] u64 weight(factor const& m, side s) const {
        return s == time_side() ? m.time_weight : m.frequency_weight;
    }
    /// The weight of the factors that a stage's twiddles couple its radix with; 1 if it has none.
    [[nodiscard]] u64 twiddle_span(stage const& s) const;
    /// Of its table. In mirrored columns, a partner's twiddles lie one further on.
    [[nodiscard]] u64 twiddle_columns(stage const& s) const {
        return twiddle_span(s) + (s.is_paired ? 1 : 0);
    }
};

/// The factors and stages, without threads, layout or tables.
tiled_pass shape_tile(pass const& p, target const& on);

} // namespace fftrig
