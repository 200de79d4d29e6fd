#include "planner/fusion.hpp"

#include "planner/factoring.hpp"

#include <algorithm>
#include <optional>

namespace fftrig {

namespace {

dimension* find_dimension(pass& p, u64 label) {
    auto const found = std::find_if(p.dimensions.begin(), p.dimensions.end(),
                                    [&](dimension const& d) { return d.label == label; });
    return found == p.dimensions.end() ? nullptr : &*found;
}

/// Marks the dimensions along which no unit's second pass touches another's data.
void mark_units(transfer& first, transfer& second, bool m_is_independent) {
    // One leg may lay out scratch differently from the last, with only K's stride in common.
    bool const reuses_scratch =
        first.from.where == buffer::scratch && first.from.offset != first.to.offset &&
        second.to.where == buffer::scratch && second.to.offset == first.from.offset;
    for (dimension& d : first.problem.dimensions) {
        dimension* const same = find_dimension(second.problem, d.label);
        bool const is_batch = same != nullptr && d.role != role::transform &&
                              same->role == d.role && same->extent == d.extent;
        bool const is_safe = d.role == role::open_batch ||
                             (!reuses_scratch && (d.label != axis_label(0) || m_is_independent));
        if (is_batch && is_safe) {
            d.counts_units = same->counts_units = true;
        }
    }
}

u64 block_of(kernel const& k, u64 label) {
    for (std::size_t i = 0; i < k.problem.dimensions.size(); ++i) {
        if (k.problem.dimensions[i].label == label) {
            return k.block(i);
        }
    }
    return 1;
}

u64 tile_bytes(kernel const& k) {
    return tile_slots(k.modes) * complex_bytes(k.problem.fp);
}

u64 unit_bytes(kernel const& k) {
    return k.groups_per_unit() * tile_bytes(k);
}

/// Whether a unit takes only part of the fastest dimension.
bool is_strip(kernel const& k, side s) {
    std::size_t const fastest = by_rising_stride(k.problem, s).front();
    dimension const& d = k.problem.dimensions[fastest];
    return d.counts_units && (d.role == role::open_batch || k.block(fastest) < d.extent);
}

/// The two share a launch, so they get tiles of one size, the same threads and the same units.
kernel plan_joined(pass first, pass second, target on) {
    on.prefer.tile_bytes =
        std::max({tile_bytes(shape_tile(first, on)), tile_bytes(shape_tile(second, on)),
                  on.prefer.joined_tile_bytes});
    kernel const a = shape_tile(first, on);
    kernel const b = shape_tile(second, on);
    for (dimension& d : first.dimensions) {
        if (d.counts_units) {
            d.fixed_block = std::min(block_of(a, d.label), block_of(b, d.label));
            find_dimension(second, d.label)->fixed_block = d.fixed_block;
        }
    }
    kernel joined = plan_kernel_pair(first, second, on);
    kernel const& follower = joined.follower.front();
    // One group more than a unit is the least with which no group waits for a later one.
    joined.lag = follower.groups_per_unit() + 1 + on.prefer.lag_bytes / tile_bytes(follower);
    // Data that is used once is marked so, lest it evict what the second pass is about to read.
    // On the input that has a price, which pays only once a unit strains the cache.
    joined.stream_input = unit_bytes(follower) > on.device.handover_cache_size / 4;
    joined.stream_output = true;
    return joined;
}

std::optional<step> try_joining(transfer first, transfer second, bool m_is_independent, target on) {
    if (first.problem.out.real) {
        return std::nullopt;
    }
    mark_units(first, second, m_is_independent);
    // Smaller tiles make narrower strips.
    for (;; on.prefer.joined_tile_bytes /= 2) {
        kernel joined = plan_joined(first.problem, second.problem, on);
        kernel const& follower = joined.follower.front();
        bool const strip = is_strip(joined, side::in) || is_strip(follower, side::out);
        u64 const limit = strip ? on.prefer.max_strip_bytes : on.prefer.max_unit_bytes;
        if (unit_bytes(follower) <= std::min<u64>(on.device.handover_cache_size, limit)) {
            return step{std::move(joined), first.from, second.to, first.to};
        }
        if (!strip || on.prefer.joined_tile_bytes <= 2 * on.prefer.tile_bytes) {
            return std::nullopt;
        }
    }
}

} // namespace

std::vector<step> plan_steps(std::vector<transfer> const& passes, bool m_is_independent,
                             target const& on) {
    bool const can_join = on.device.handover_cache_size > 0 && on.prefer.lanes == 1;
    std::vector<std::optional<step>> joined(passes.size());
    for (std::size_t i = 0; i + 1 < passes.size() && can_join; ++i) {
        joined[i] = try_joining(passes[i], passes[i + 1], m_is_independent, on);
    }
    auto const unit_of = [&](std::size_t i) {
        return unit_bytes(joined[i]->kernel.follower.front());
    };

    std::vector<step> steps;
    for (std::size_t i = 0; i < passes.size(); ++i) {
        // With a pass to spare, the pair with the smaller unit is the one to join.
        bool const odd_one_out = (passes.size() - i) % 2 == 1;
        if (joined[i] && !(odd_one_out && joined[i + 1] && unit_of(i + 1) < unit_of(i))) {
            steps.push_back(*joined[i++]);
        } else {
            steps.push_back({plan_kernel(passes[i].problem, on), passes[i].from, passes[i].to});
        }
    }
    return steps;
}

} // namespace fftrig
