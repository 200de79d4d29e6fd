#include "codegen/jobs.hpp"

#include <algorithm>

namespace fftrig {

using ir::index;

namespace {

job empty_job(kernel const& k, stage const& s, ir::condition const& valid) {
    return {valid,
            valid,
            std::vector<index>(k.modes.size()),
            std::vector<index>(s.is_copy() ? 0 : k.modes[s.mode].radices.size()),
            {}};
}

void set_digit(job& j, kernel const& k, job_digit const& digit, index const& value) {
    if (digit.what == job_digit::kind::bin) {
        j.bin = value;
    } else if (digit.what == job_digit::kind::level) {
        j.levels[digit.level] = value;
        j.coordinates[digit.mode] +=
            value * product_after(k.modes[digit.mode].radices, digit.level);
    } else {
        j.coordinates[digit.mode] = value;
    }
}

job decode(kernel const& k, stage const& s, tile_place const& tile, index const& number) {
    job j = empty_job(k, s, number < s.jobs());
    index rest = number.assume_below(s.jobs());
    u64 below = 1;
    for (job_digit const& digit : s.digits) {
        bool const top = below * digit.extent == s.jobs();
        index const value = top ? rest.assume_below(digit.extent) : rest % digit.extent;
        rest = top ? index(0) : rest / digit.extent;
        set_digit(j, k, digit, value);
        if (mode const& m = k.modes[digit.mode]; m.how == method::batch) {
            // For the slowest digit, one comparison settles both limits without a division.
            j.valid = top ? (j.valid & (number < tile.filled(m.dimension) * below))
                          : (j.valid & (value < tile.filled(m.dimension)));
        }
        below *= digit.extent;
    }
    return j;
}

/// A lone thread needs no division: it has a loop for each of the first `count` digits.
void loop_over_digits(ir::builder& b, kernel const& k, stage const& s, tile_place const& tile,
                      std::size_t count, job const& outer,
                      std::function<void(std::vector<job> const&)> const& work) {
    if (count == 0) {
        work({outer});
        return;
    }
    job_digit const& digit = s.digits[count - 1];
    mode const& m = k.modes[digit.mode];
    b.repeat(digit.extent, [&](index const& value) {
        job j = outer;
        set_digit(j, k, digit, value);
        b.branch(m.how == method::batch ? value * m.time_weight < tile.filled(m.dimension) : true,
                 [&] { loop_over_digits(b, k, s, tile, count - 1, j, work); });
    });
}

} // namespace

tile_place::tile_place(ir::builder& b, kernel const& k, index group)
    : origin_(k.problem.dimensions.size()), filled_(origin_.size()) {
    // Neighbouring groups run at the same time, so they get neighbouring tiles. Joined passes must
    // count their units alike, and K comes last, as only its extent is unknown.
    std::vector<std::size_t> order = by_rising_stride(k.problem, k.time_side());
    auto const rank = [&](std::size_t i) {
        dimension const& d = k.problem.dimensions[i];
        return std::pair(d.role == role::open_batch, d.counts_units ? d.label + 1 : 0);
    };
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t i, std::size_t j) { return rank(i) < rank(j); });
    for (std::size_t const i : order) {
        u64 const extent = k.problem.dimensions[i].extent;
        u64 const block = k.block(i);
        if (i == order.back()) {
            origin_[i] = group * block;
            filled_[i] = block == 1 ? 1 : minimum(batch_count(b) - origin_[i], block);
        } else {
            origin_[i] = group % ceil_div(extent, block) * block;
            filled_[i] = extent % block == 0 ? block : minimum(extent - origin_[i], block);
            group = group / ceil_div(extent, block);
        }
    }
}

void for_my_jobs(ir::builder& b, kernel const& k, stage const& s, tile_place const& tile,
                 std::function<void(std::vector<job> const&)> const& work) {
    if (k.threads == 1) {
        loop_over_digits(b, k, s, tile, s.digits.size(), empty_job(k, s, true), work);
        return;
    }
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
