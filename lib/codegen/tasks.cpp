#include "codegen/tasks.hpp"

#include <algorithm>

namespace fftrig {

using ir::index;

namespace {

task empty_task(tiled_pass const& k, stage const& s, ir::condition const& valid) {
    return {valid,
            valid,
            std::vector<index>(k.factors.size()),
            std::vector<index>(s.is_copy() ? 0 : k.factors[s.along].radices.size()),
            {}};
}

void set_digit(task& j, tiled_pass const& k, task_digit const& digit, index const& value) {
    if (digit.what == task_digit::kind::bin) {
        j.bin = value;
    } else if (digit.what == task_digit::kind::level) {
        j.levels[digit.level] = value;
        j.coordinates[digit.along] +=
            value * product_after(k.factors[digit.along].radices, digit.level);
    } else {
        j.coordinates[digit.along] = value;
    }
}

task decode(tiled_pass const& k, stage const& s, tile_place const& tile, index number) {
    task j = empty_task(k, s, number < s.tasks());
    if (k.skew && !k.skew->dimension && &s == &k.stages.back()) {
        if (u64 const run = k.skew->turned_run; run != 0) {
            j.is_turned = tile.wraps(number % run);
            number = number / run * run + tile.skewed(number % run, run);
        } else {
            number = tile.skewed(number, s.tasks());
        }
    }
    index rest = number.assume_below(s.tasks());
    u64 below = 1;
    for (task_digit const& digit : s.digits) {
        bool const top = below * digit.extent == s.tasks();
        index const value = top ? rest.assume_below(digit.extent) : rest % digit.extent;
        rest = top ? index(0) : rest / digit.extent;
        set_digit(j, k, digit, value);
        if (factor const& m = k.factors[digit.along]; m.how == method::batch) {
            // For the slowest digit, one comparison settles both limits without a division.
            j.valid = top ? (j.valid & (number < tile.filled(m.dimension) * below))
                          : (j.valid & (value < tile.filled(m.dimension)));
        }
        below *= digit.extent;
    }
    // Even zeros would need their weights.
    j.active = k.resampling() != nullptr ? j.valid : j.active;
    return j;
}

/// A lone thread needs no division: it has a loop for each of the first `count` digits.
void loop_over_digits(ir::builder& b, tiled_pass const& k, stage const& s, tile_place const& tile,
                      std::size_t count, task const& outer,
                      std::function<void(std::vector<task> const&)> const& work) {
    if (count == 0) {
        work({outer});
        return;
    }
    task_digit const& digit = s.digits[count - 1];
    factor const& m = k.factors[digit.along];
    b.repeat(digit.extent, [&](index const& value) {
        task j = outer;
        set_digit(j, k, digit, value);
        b.branch(m.how == method::batch ? value * m.time_weight < tile.filled(m.dimension) : true,
                 [&] { loop_over_digits(b, k, s, tile, count - 1, j, work); });
    });
}

/// The number that the group would have if k were its slowest digit, and not its fastest.
index with_k_last(ir::builder& b, tiled_pass const& k, index const& group) {
    u64 const block = k.block(k.dimensions.size() - 1);
    u64 const tiles = k.units().of(1) * k.groups_per_unit();
    u64 const most_blocks = group.max() / tiles + 1;
    index const blocks = ((batch_count(b) + (block - 1)) / block).assume_below(most_blocks + 1);
    index const tile = (group / blocks).assume_below(tiles);
    return (group - tile * blocks).assume_below(most_blocks) * tiles + tile;
}

/// New bins are made of each old one twice, by tiles as far from the two ends of a row. If those
/// run together, the second finds it in the cache.
index from_both_ends(tiled_pass const& k, index const& group) {
    u64 const tiles = k.units().of(1) * k.groups_per_unit();
    index const turn = group % tiles;
    index const tile = select(equals(turn % 2, 0), turn / 2, (tiles - 1) - turn / 2);
    return group / tiles * tiles + tile.assume_below(tiles);
}

} // namespace

tile_place::tile_place(ir::builder& b, tiled_pass const& k, index group, data_port const& to)
    : k_(k), origin_(k.dimensions.size()), filled_(origin_.size()) {
    // Neighbouring groups run at the same time, so they get neighbouring tiles. Joined passes must
    // count their units alike, and K comes last, as only its extent is unknown.
    std::vector<std::size_t> order = by_rising_stride(k, k.time_side());
    auto const rank = [&](std::size_t i) {
        dimension const& d = k.dimensions[i];
        return std::pair(d.role == role::open_batch, d.counts_units ? d.label + 1 : 0);
    };
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t i, std::size_t j) { return rank(i) < rank(j); });
    group = k.walks_k_first ? with_k_last(b, k, group) : group;
    if (k.resampling() != nullptr && k.resampling()->shape.made_for == window::use::real_bins) {
        group = from_both_ends(k, group);
    }
    for (std::size_t const i : order) {
        u64 const extent = k.dimensions[i].extent;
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
    if (k.skew) {
        u64 const sector = k.skew->sector;
        index start = to.origin % sector;
        for (std::size_t i = 0; i < origin_.size(); ++i) {
            u64 const stride = k.out.address[k.dimensions[i].label];
            start += k.block(i) == 1 ? origin_[i] % sector * (stride % sector) : 0;
        }
        skew_ = start % sector;
    }
}

index tile_place::skewed(index const& number, u64 count) const {
    u64 const limit = std::max(number.max() + 1, count);
    return (select(wraps(number), number + count, number) - skew_).assume_below(limit);
}

point tile_place::point_of(task const& j, side s) const {
    point p = origin_;
    for (std::size_t i = 0; i < k_.factors.size(); ++i) {
        p[k_.factors[i].dimension] += j.coordinates[i] * k_.weight(k_.factors[i], s);
    }
    if (k_.skew && k_.skew->dimension) {
        std::size_t const along = *k_.skew->dimension;
        p[along] = skewed(p[along], k_.dimensions[along].extent);
    }
    return p;
}

void for_my_tasks(ir::builder& b, tiled_pass const& k, stage const& s, tile_place const& tile,
                  std::function<void(std::vector<task> const&)> const& work) {
    if (k.threads == 1) {
        loop_over_digits(b, k, s, tile, s.digits.size(), empty_task(k, s, true), work);
        return;
    }
    index const thread = b.input(ir::builtin::thread, k.threads - 1);
    u64 const per_trip = s.tasks_in_flight * k.threads;
    b.repeat(ceil_div(s.tasks(), per_trip), [&](index const& trip) {
        std::vector<task> tasks;
        for (u64 first = 0; first < std::min(per_trip, s.tasks()); first += k.threads) {
            tasks.push_back(decode(k, s, tile, trip * per_trip + thread + first));
        }
        work(tasks);
    });
}

} // namespace fftrig
