#pragma once

#include "planner/machine.hpp"
#include "planner/work_class.hpp"

#include <variant>
#include <vector>

namespace fftrig {

struct preferences;
using preference = std::variant<u64 preferences::*, bool preferences::*>;

/// Every choice that affects speed alone. Any values give a correct schedule.
struct preferences {
    /// The other values are only where a search starts, in which the cost model decides.
    bool searches = false;
    u64 max_radix = 16;
    /// A convolution runs each stage twice, so a larger radix that saves one pays more.
    u64 max_convolution_radix = 25;
    /// Larger primes go through Rader's or Bluestein's convolution.
    u64 max_direct_prime = 31;
    bool allow_rader = true;
    /// With a larger butterfly inside it, Rader's convolution runs out of registers.
    u64 max_rader_prime = 31;
    /// Rows with a large prime factor may take a smooth length in place of theirs.
    bool allow_resampling = false;
    /// The transform's first pass may do that as it loads. Otherwise it takes a pass of its own.
    bool resamples_on_load = false;
    /// Then so many rows share the weights of their new samples.
    u64 resampled_rows = 1;
    bool largest_radix_first = true;
    /// Reals are taken two at a time, as complex numbers, where they lie so in memory.
    bool pack_reals = true;
    /// Then a bin and its partner are written together. That saves work, but scatters short rows.
    bool untangle_in_pairs = true;
    /// The butterflies next to the bins untangle them, two to a thread. That saves a trip through
    /// local memory, but takes twice the registers.
    bool untangle_in_butterflies = false;
    /// A transform that takes more local memory is split into passes.
    u64 max_transform_bytes = u64{1} << 30;
    /// Tiles share a batch dimension evenly. Otherwise they take a power of two, and the last less.
    bool even_blocks = true;
    /// A work group takes further transforms until its tile is about this large.
    u64 tile_bytes = 8192;
    /// Tiles with a convolution have more barriers, which are free if a group is one warp.
    u64 convolution_tile_bytes = 5120;
    /// How many contiguous bytes a tile should take from each row that it crosses.
    u64 segment_bytes = 128;
    /// The same for a short pass on its own, if each of its rows lies in another page of memory.
    u64 far_segment_bytes = 0;
    /// Where rows do not begin on a sector, each warp's stores are moved so that they do.
    bool skews_stores = false;
    /// A thread has at least so many, and at least one butterfly.
    u64 points_per_thread = 16;
    /// Of the number of threads that follows from that.
    u64 thread_percent = 100;
    /// A group has no warp that its butterflies can do without.
    bool spares_power = false;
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
    /// If not 0, the first pass takes whole axes and a digit of the next, up to so many bytes.
    u64 first_pass_bytes = 0;
    /// If not 0, the outer passes of Bluestein's convolution get a factor of at most this, and the
    /// middle one the rest, as far as it can hold that.
    u64 outer_factor = 0;
    /// Transforms that one thread runs side by side in vector registers, and the most local memory
    /// that it may take for them.
    u64 lanes = 1;
    u64 max_lane_tile_bytes = 262144;

    /// The first of several launches marks its input as used once, so that its output stays cached.
    bool streams_input = false;

    /// If not 0, a group whose tile is one stretch of the input asks the cache for the stretch that
    /// lies so far ahead. That pays where arithmetic leaves too few loads under way.
    u64 prefetch_bytes = 0;

    // For passes joined in one launch.
    u64 max_joined_passes = 2;
    u64 max_unit_bytes = u64{1} << 30;
    /// The same for Bluestein's passes, whose tables need their share of the cache.
    u64 max_chirped_unit_bytes = u64{1} << 30;
    /// A unit that is a narrow strip of the tensor must be small, so that its neighbours are under
    /// way too. Otherwise each visit to a page of memory fetches only one segment.
    u64 max_strip_bytes = u64{1} << 20;
    u64 joined_tile_bytes = 65536;
    /// How far a pass stays behind the one before, beyond one unit.
    u64 lag_bytes = u64{10} << 20;

    [[nodiscard]] u64 get(preference which) const {
        return std::visit([&](auto member) -> u64 { return this->*member; }, which);
    }
    void set(preference which, u64 value) {
        std::visit([&](auto member) { this->*member = value; }, which);
    }
};

/// All that the planner's decisions depend on, besides the transform's shape.
struct target {
    machine device;
    precision fp;
    preferences prefer;
    work_class work = work_class::large;
    batch_range batches = {1, ~u64{0}}; ///< Of that class.
    // For the search.
    batch_sample batch_counts = {1, 1, 1, 1};
    bool is_in_place = false;
    std::size_t sweeps = 2; ///< Over the preferences. With none, the starting point is only priced.
    /// The model errs by a few percent, so the starting point stands unless another is so much
    /// faster.
    double least_gain = 1.02;
    double least_gain_joined = 1.012;
    double least_gain_of_fewer_stages = 1.1; ///< Where that is the lesser.
    double least_gain_of_cut = 1.005;        ///< Into other passes.
    double least_gain_of_trip = 1;           ///< Of a cut that goes to memory once more.
    double least_gain_apart = 1;             ///< Of passes that could be joined.
    std::vector<preference> pinned = {};     ///< The search leaves these alone.

    [[nodiscard]] bool is_pinned(preference which) const {
        return std::ranges::find(pinned, which) != pinned.end();
    }
};

/// The most points that a butterfly may have.
u64 register_points(precision fp, machine const& device);

/// It does not look at K.
target default_target(problem const& p, work_class work, machine const& device);

} // namespace fftrig
