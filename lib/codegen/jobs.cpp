#include "codegen/jobs.hpp"

namespace fftrig {

using ir::index;

namespace {

constexpr u64 max_batch_count = u64{1} << 56;

job decode(kernel const& k, stage const& s, tile_place const& tile, index const& number) {
    job j{number < s.jobs(), number < s.jobs(), std::vector<index>(k.modes.size()), {}, {}};
    if (!s.is_copy()) {
        j.levels.resize(k.modes[s.mode].radices.size());
    }
    index rest = number.assume_below(s.jobs());
    u64 below = 1;
    for (job_digit const& digit : s.digits) {
        bool const top = below * digit.extent == s.jobs();
        index const value = top ? rest.assume_below(digit.extent) : rest % digit.extent;
        rest = top ? index(0) : rest / digit.extent;

        mode const& m = k.modes[digit.mode];
        if (digit.what == job_digit::kind::bin) {
            j.bin = value;
        } else if (digit.what == job_digit::kind::level) {
            j.levels[digit.level] = value;
            j.coordinates[digit.mode] += value * product_after(m.radices, digit.level);
        } else {
            j.coordinates[digit.mode] = value;
        }
        if (m.how == method::batch) {
            // For the slowest digit, one comparison settles both limits without a division.
            j.valid = top ? (j.valid & (number < tile.filled(m.dimension) * below))
                          : (j.valid & (value < tile.filled(m.dimension)));
        }
        below *= digit.extent;
    }
    if (k.threads == 1) {
        j.active = j.valid;
    }
    return j;
}

} // namespace

tile_place::tile_place(ir::builder& b, kernel const& k, index group)
    : origin_(k.problem.dimensions.size()), filled_(origin_.size()) {
    // Neighbouring groups run at the same time, so they get neighbouring tiles. K comes last, as
    // only its extent is unknown.
    std::size_t const open = origin_.size() - 1;
    for (std::size_t const i : by_rising_stride(k.problem, k.time_side())) {
        u64 const extent = k.problem.dimensions[i].extent;
        if (i != open) {
            u64 const tiles = ceil_div(extent, k.block(i));
            origin_[i] = group % tiles * k.block(i);
            filled_[i] =
                extent % k.block(i) == 0 ? k.block(i) : minimum(extent - origin_[i], k.block(i));
            group = group / tiles;
        }
    }
    index const batch_count = b.input(ir::builtin::batch_count, max_batch_count);
    origin_[open] = group * k.block(open);
    filled_[open] = minimum(batch_count - origin_[open], k.block(open));
    exists_ = origin_[open] < batch_count;
}

void for_my_jobs(ir::builder& b, kernel const& k, stage const& s, tile_place const& tile,
                 std::function<void(std::vector<job> const&)> const& work) {
    index const thread = b.input(ir::builtin::thread, k.threads - 1);
    u64 const per_trip = s.jobs_in_flight * k.threads;
    b.repeat(ceil_div(s.jobs(), per_trip), [&](index const& trip) {
        std::vector<job> jobs;
        for (u64 first = 0; first < std::min(per_trip, s.jobs()); first += k.threads) {
            jobs.push_back(decode(k, s, tile, trip * per_trip + thread + first));
        }
        work(jobs);
    });
}

} // namespace fftrig
