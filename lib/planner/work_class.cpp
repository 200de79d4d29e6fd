#include "planner/work_class.hpp"

#include "fftrig/layout.hpp"

#include <algorithm>
#include <cmath>

namespace fftrig {

namespace {

struct size_class {
    work_class work;
    u64 most_bytes;
};

constexpr u64 mib = u64{1} << 20;
constexpr std::array<size_class, 4> size_classes = {{{work_class::few_groups, 2 * mib},
                                                     {work_class::few_waves, 16 * mib},
                                                     {work_class::cached, 40 * mib},
                                                     {work_class::large, ~u64{0}}}};

/// Of one k.
u64 slab_bytes(problem const& p) {
    u64 const element = p.is_real() ? real_bytes(p.compute) : complex_bytes(p.compute);
    return std::max<u64>(p.axes.front().length * p.middle_points() * element, 1);
}

/// Long rows with a large prime factor are padded to over twice their length, and scratch may be no
/// larger than the batch. With too few k, interleaved rows go a few at a time, which is slow.
constexpr u64 least_batch_of_padded_rows = 3;

bool has_padded_interleaved_rows(problem const& p) {
    constexpr u64 longest_on_chip = 16384;
    constexpr u64 largest_quick_prime = 1000;
    return p.axes.front().length > 1 && p.points() > longest_on_chip && p.lengths().size() == 1 &&
           prime_factors(p.points()).back() > largest_quick_prime;
}

} // namespace

u64 work_bytes(problem const& p) {
    return p.batch_count() * slab_bytes(p);
}

batch_range batches_of(problem const& p, work_class work, device_type device) {
    if (device == device_type::cpu) {
        return {1, work == work_class::large ? ~u64{0} : 0};
    }
    batch_range range{1, p.axes.front().length == 1 && p.middle_points() <= 4096 ? max_small_batch
                                                                                 : 0};
    work_class reached = work_class::small_batch;
    for (size_class const& next : size_classes) {
        if (reached != work) {
            range = {std::max(range.first, range.last + 1), next.most_bytes / slab_bytes(p)};
            reached = next.work;
        }
    }
    // Every plan asks for its class, so the length is factored only where that can matter.
    auto const large_from = [&](u64 first) {
        return first < least_batch_of_padded_rows && has_padded_interleaved_rows(p)
                   ? least_batch_of_padded_rows
                   : first;
    };
    if (work == work_class::large) {
        return {large_from(range.first), ~u64{0}};
    }
    if (work == work_class::cached) {
        range.last = large_from(range.last + 1) - 1;
    }
    return range;
}

work_class class_of(problem const& p, device_info const& device) {
    for (work_class const work : {work_class::small_batch, work_class::few_groups,
                                  work_class::few_waves, work_class::cached}) {
        if (std::max<u64>(p.batch_count(), 1) <= batches_of(p, work, device.type).last) {
            return work;
        }
    }
    return work_class::large;
}

std::vector<work_class> classes_of(problem const& p, device_info const& device) {
    std::vector<work_class> all = {work_class::small_batch, work_class::few_groups,
                                   work_class::few_waves, work_class::cached};
    std::erase_if(all, [&](work_class work) {
        batch_range const range = batches_of(p, work, device.type);
        return range.first > range.last;
    });
    all.push_back(work_class::large);
    return all;
}

std::size_t least_batch_of_class(configuration const& cfg, device_type device) {
    return least_batch_of_class(to_problem(cfg), device);
}

u64 least_batch_of_class(problem const& p, device_type device) {
    return batches_of(p, class_of(p, {0, {}, 0, device}), device).first;
}

batch_sample typical_batches(problem const& p, work_class work, device_type device) {
    // The outer classes are open-ended, and little changes beyond these sizes.
    constexpr u64 least_bytes = mib / 4;
    constexpr u64 most_bytes = 512 * mib;
    batch_range const range = batches_of(p, work, device);
    u64 const low = std::max(range.first, std::min(least_bytes / slab_bytes(p), range.last));
    u64 const high = std::max(low, std::min(most_bytes / slab_bytes(p), range.last));
    batch_sample sample;
    for (std::size_t i = 0; i < sample.size(); ++i) {
        double const place = (static_cast<double>(i) + 0.5) / static_cast<double>(sample.size());
        sample[i] = static_cast<u64>(
            std::lround(static_cast<double>(low) *
                        std::pow(static_cast<double>(high) / static_cast<double>(low), place)));
    }
    if (low == 1) {
        sample = {1, 1, 1, sample[2]}; // A grid on its own is by far the commonest batch.
    }
    return sample;
}

} // namespace fftrig
