#include "planner/joining.hpp"

#include "planner/lone_pass.hpp"
#include "planner/search.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace fftrig {

namespace {

dimension* find_dimension(pass& p, label wanted) {
    auto const found = std::ranges::find(p.dimensions, wanted, &dimension::label);
    return found == p.dimensions.end() ? nullptr : &*found;
}

/// Two algorithms may lay out one part of scratch differently, with only K's stride in common.
bool reuses_scratch(std::vector<pass> const& passes) {
    for (auto p = passes.begin(); p != passes.end(); ++p) {
        auto const is_its_input = [&](pass const& later) {
            return later.out.at.where == buffer::scratch && later.out.at.offset == p->in.at.offset;
        };
        if (p->in.at.where == buffer::scratch && !is_its_input(*p) &&
            std::any_of(p, passes.end(), is_its_input)) {
            return true;
        }
    }
    return false;
}

/// Marks the dimensions along which no unit's passes touch another's data.
void mark_units(std::vector<pass>& passes, bool m_is_independent) {
    bool const only_k = reuses_scratch(passes);
    for (dimension const d : passes.front().dimensions) {
        bool const is_batch = std::ranges::all_of(passes, [&](pass& p) {
            dimension const* const same = find_dimension(p, d.label);
            bool const is_mirrored = p.untangling && p.untangling->position[d.label] != 0;
            return same != nullptr && !same->is_transformed() && same->extent == d.extent &&
                   !is_mirrored;
        });
        bool const is_safe = d.role == role::open_batch ||
                             (!only_k && (d.label != axis_label(0) || m_is_independent));
        for (std::size_t i = 0; i < passes.size() && is_batch && is_safe; ++i) {
            find_dimension(passes[i], d.label)->counts_units = true;
        }
    }
}

u64 block_of(tiled_pass const& p, label along) {
    auto const found = std::ranges::find(p.dimensions, along, &dimension::label);
    return found == p.dimensions.end()
               ? 1
               : p.block(static_cast<std::size_t>(found - p.dimensions.begin()));
}

/// Whether a unit takes only part of the fastest dimension.
bool is_strip(tiled_pass const& p, side s) {
    std::size_t const fastest = by_rising_stride(p, s).front();
    dimension const& d = p.dimensions[fastest];
    return d.counts_units && (d.role == role::open_batch || p.block(fastest) < d.extent);
}

/// Neighbouring strips then share sectors, which go to memory half written.
bool cuts_sectors(tiled_pass const& p, machine const& device) {
    std::vector<std::size_t> const order = by_rising_stride(p, side::out);
    return is_strip(p, side::out) &&
           std::any_of(order.begin() + 1, order.end(), [&](std::size_t i) {
               return !p.dimensions[i].counts_units && stride_of(p, i, side::out) *
                                                               element_bytes(p, side::out) %
                                                               device.sector_bytes !=
                                                           0;
           });
}

/// They share a launch, so they get tiles of one size, the same threads and the same units.
kernel plan_joined(std::vector<pass> passes, target on) {
    u64 tile_bytes = on.prefer.joined_tile_bytes;
    for (pass const& p : passes) {
        tile_bytes = std::max(tile_bytes, shape_tile(p, on).tile_bytes());
    }
    // A tile that untangles needs padding, which in a larger one leaves no first-level cache.
    if (std::ranges::any_of(passes, [](pass const& p) { return p.untangling.has_value(); })) {
        tile_bytes = std::min<u64>(tile_bytes, 65536);
    }
    u64 const usual_tile_bytes = std::exchange(on.prefer.tile_bytes, tile_bytes);
    std::vector<tiled_pass> alone;
    std::ranges::transform(passes, std::back_inserter(alone),
                           [&](pass const& p) { return shape_tile(p, on); });
    for (pass& p : passes) {
        for (dimension& d : p.dimensions) {
            auto const block = [&](tiled_pass const& each) { return block_of(each, d.label); };
            d.fixed_block =
                d.counts_units ? block(std::ranges::min(alone, {}, block)) : d.fixed_block;
        }
    }
    kernel joined = sketch_kernel(passes, on);
    for (std::size_t i = 1; i < passes.size(); ++i) {
        // One group more than a unit is the least with which no group waits for a later one.
        joined.handovers.push_back(
            {joined.groups_per_unit(i) + 1 + joined.lag_bytes() / joined.passes[i].tile_bytes()});
    }
    // Streaming the input has a price, which pays only once a unit strains the cache.
    joined.streams_input = joined.unit_bytes() > on.device.handover_cache_size / 4;
    joined.streams_output = true;
    joined.chosen.tile_bytes = usual_tile_bytes;
    return joined;
}

std::optional<kernel> sketch_joined(std::vector<pass> const& passes, target on) {
    // Smaller tiles make narrower strips.
    for (;; on.prefer.joined_tile_bytes /= 2) {
        kernel joined = plan_joined(passes, on);
        if (on.prefer.searches && cuts_sectors(joined.passes.back(), on.device)) {
            return std::nullopt;
        }
        bool const strip =
            is_strip(joined.passes.front(), side::in) || is_strip(joined.passes.back(), side::out);
        u64 const limit = strip ? on.prefer.max_strip_bytes : on.prefer.max_unit_bytes;
        if (joined.unit_bytes() <= std::min<u64>(on.device.handover_cache_size, limit)) {
            return joined;
        }
        if (!strip || on.prefer.joined_tile_bytes <= 2 * on.prefer.tile_bytes) {
            return std::nullopt;
        }
    }
}

bool has_symmetry(view const& v) {
    return v.find<operation::symmetry>() != nullptr;
}

/// The two reach what lies between them through one parameter. Copies move the reals of a slab
/// among its transforms.
bool cannot_hand_over(pass const& a, pass const& b) {
    return a.out.stored() != b.in.stored() || a.out.may_be_unaligned != b.in.may_be_unaligned ||
           (a.out.stored().is_real && !(has_symmetry(a.out) && has_symmetry(b.in)));
}

/// In single precision, arithmetic sets the pace of Bluestein's passes. They gain more from threads
/// and tiles of their own than from the cache, and so does resampling.
bool is_better_alone(pass const& p) {
    return (p.fp == precision::f32 && p.filter && !p.filter->users) || p.resampling() != nullptr ||
           p.ends_resampling();
}

bool is_part_of_a_convolution(pass const& p) {
    return p.filter || p.in.find<operation::chirp>() != nullptr ||
           p.out.find<operation::chirp>() != nullptr;
}

/// A tile that fills a compute unit has no other group to hide its barriers, and registers for
/// larger butterflies than the search tries in double precision. They pay if they shorten the last
/// pass.
kernel with_registers_to_spare(kernel k, std::vector<pass> const& passes, target on) {
    constexpr u64 large_tile_bytes = 64 << 10; // OpenCL offers less memory than a unit has.
    auto const is_plain = [](pass const& p) {
        return p.type() == transform_type::c2c && !is_part_of_a_convolution(p);
    };
    if (on.fp != precision::f64 || !on.prefer.searches || on.is_pinned(&preferences::max_radix) ||
        k.launched_local_bytes <= large_tile_bytes ||
        on.device.groups_with(k.launched_local_bytes) > 1 ||
        !std::ranges::all_of(passes, is_plain)) {
        return k;
    }
    on.prefer = k.chosen;
    on.prefer.max_radix = 32;
    std::optional<kernel> other = sketch_joined(passes, on);
    if (!other || !other->fits(on.device) ||
        other->passes.back().stages.size() >= k.passes.back().stages.size()) {
        return k;
    }
    other->predicted_microseconds = k.predicted_microseconds; // The model ranks the two wrongly.
    return std::move(*other);
}

std::optional<kernel> try_joining(std::vector<pass> passes, bool m_is_independent, target on) {
    if (std::ranges::any_of(passes, &pass::array_slots) ||
        std::ranges::any_of(passes, is_better_alone) ||
        std::ranges::adjacent_find(passes, cannot_hand_over) != passes.end()) {
        return std::nullopt;
    }
    mark_units(passes, m_is_independent);
    if (std::ranges::any_of(passes, is_part_of_a_convolution)) {
        on.prefer.max_unit_bytes =
            std::min(on.prefer.max_unit_bytes, on.prefer.max_chirped_unit_bytes);
    }
    // The model gives these too few threads, which then wait for their twiddles one by one.
    auto const untangles_slowly = [](pass const& p) {
        return p.mirrors_columns() || (p.untangling && p.fp == precision::f64 &&
                                       !has_symmetry(p.in) && !has_symmetry(p.out));
    };
    if (on.prefer.searches && std::ranges::any_of(passes, untangles_slowly) &&
        !on.is_pinned(&preferences::thread_percent)) {
        on.prefer.thread_percent = 150;
        on.pinned.emplace_back(&preferences::thread_percent);
    }
    auto best = fastest_sketch([&](target const& t) { return sketch_joined(passes, t); }, on);
    return best ? with_registers_to_spare(std::move(*best), passes, on) : best;
}

/// The kernel of the first pass alone, or of the chain that it begins.
kernel sketch_alone(std::span<pass const> passes, target const& on) {
    auto const last = std::ranges::find_if(passes, [](pass const& p) { return !p.out.is_local(); });
    return *fastest_sketch(
        [&](target const& t) {
            return sketch_kernel({passes.begin(), last + 1}, t);
        },
        for_lone_pass(passes.front(), on));
}

} // namespace

std::vector<kernel> sketch_kernels(std::vector<pass> const& passes, bool m_is_independent,
                                   target const& on) {
    bool const can_join = on.device.handover_cache_size > 0 && on.prefer.lanes == 1 &&
                          on.device.local_memory_size >= complex_bytes(on.fp);
    std::vector<kernel> alone(passes.size());
    for (std::size_t i = 0; i < passes.size(); i += alone[i].passes.size()) {
        alone[i] = sketch_alone(std::span(passes).subspan(i), on);
    }
    // The longest run that begins with each pass.
    std::vector<std::optional<kernel>> joined(passes.size());
    for (std::size_t i = 0; i < passes.size() && can_join; ++i) {
        for (u64 count = std::min(on.prefer.max_joined_passes, passes.size() - i);
             count > 1 && !joined[i]; --count) {
            joined[i] = try_joining({&passes[i], &passes[i] + count}, m_is_independent, on);
            double apart = 0;
            for (std::size_t j = i; j < i + count; ++j) {
                apart += alone[j].predicted_microseconds;
            }
            if (joined[i] && joined[i]->predicted_microseconds > apart * on.least_gain_apart) {
                joined[i].reset();
            }
        }
    }

    std::vector<kernel> kernels;
    for (std::size_t i = 0; i < passes.size(); i += kernels.back().passes.size()) {
        // With a pass to spare, the run with the smaller unit is the one to join.
        bool const waits = joined[i] && (passes.size() - i) % joined[i]->passes.size() != 0 &&
                           joined[i + 1] && joined[i + 1]->unit_bytes() < joined[i]->unit_bytes();
        kernels.push_back(std::move(joined[i] && !waits ? *joined[i] : alone[i]));
    }
    if (on.prefer.streams_input && kernels.size() > 1 && !kernels.front().joins()) {
        kernels.front().streams_input = true;
    }
    return kernels;
}

} // namespace fftrig
