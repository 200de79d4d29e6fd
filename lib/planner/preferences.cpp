#include "planner/preferences.hpp"

#include "planner/factoring.hpp"

#include <algorithm>
#include <bit>

namespace fftrig {

namespace {

preferences cpu_preferences(precision fp) {
    constexpr u64 vector_bytes = 32;
    preferences prefer;
    prefer.max_radix = prefer.max_convolution_radix = 8; // There are 16 vector registers.
    prefer.max_direct_prime = 13;
    prefer.allow_resampling = true;
    prefer.pack_reals = false;
    prefer.convolution_tile_bytes = prefer.tile_bytes = 16384;
    prefer.segment_bytes = 256;
    prefer.points_per_thread = 1;
    prefer.direct_load_bytes = prefer.direct_store_bytes = 512;
    prefer.twiddle_base = 64;
    prefer.lanes = vector_bytes / real_bytes(fp);
    return prefer;
}

/// What counts is the length of one thread's code, which runs once and from a cold cache.
preferences with_short_paths(preferences prefer, u64 points, bool single) {
    prefer.for_latency = true;
    prefer.pack_reals = false;
    prefer.tile_bytes = prefer.convolution_tile_bytes = 0;
    prefer.direct_load_bytes = prefer.direct_store_bytes = 0;
    prefer.points_per_thread = 1;
    prefer.ample_registers = 255;
    prefer.max_direct_prime = std::min<u64>(prefer.max_direct_prime, points > 2048 ? 31
                                                                     : single      ? 29
                                                                                   : 23);
    if (points <= 1024) {
        bool const fills_warps = points > 64 && points <= 256 && std::has_single_bit(points);
        prefer.max_radix = std::min<u64>(prefer.max_radix, fills_warps ? 4 : 12);
    }
    if (points <= 2048) {
        prefer.max_rader_prime = 19;
    }
    if (points <= 512) {
        prefer.max_convolution_radix = 12;
        prefer.allow_rader = false; // It needs two copies through local memory.
    }
    return prefer;
}

/// Large radices compile slowly, and pay only where they save one of many stages, or where a real
/// transform, whose stages are dearer, can do with two.
u64 largest_radix(problem const& p, target const& on) {
    constexpr u64 longest_single_pass = 16384;
    bool const single = p.compute == precision::f32;
    bool const has_one_axis = p.lengths().size() == 1;
    u64 const length = p.lengths().front();
    u64 const room = register_points(p.compute, on.device);
    if (has_one_axis && p.is_real() && length <= 1024) {
        // The larger butterfly is on reals, which take half the registers.
        return std::min<u64>(single && length <= 64 ? 64 : 40, (room + 1) * 5 / 4);
    }
    std::size_t const most_stages =
        is_narrow(p.in.element.part) && !p.is_real() && std::has_single_bit(length) ? 2 : 3;
    bool const many_stages = !has_one_axis || length > longest_single_pass ||
                             factor_length(length, false, on).size() > most_stages;
    return std::min<u64>(many_stages ? (single ? 32 : 24) : on.prefer.max_radix, room);
}

/// Measured on an H100, where memory is the limit, and on an H200, where power often is.
preferences gpu_preferences(problem const& p, machine const& device) {
    preferences prefer;
    bool const single = p.compute == precision::f32;
    bool const real = p.is_real();
    bool const has_one_axis = p.lengths().size() == 1;
    u64 const points = p.points();
    prefer.max_direct_prime = std::clamp<u64>(register_points(p.compute, device), 13, 47);
    prefer.allow_resampling = prefer.resamples_on_load = true;
    prefer.skews_stores = true;
    prefer.outer_factor = 256;
    prefer.pack_reals = points > 1024; // Short rows are faster with a butterfly on reals.
    prefer.max_radix = largest_radix(p, {device, p.compute, prefer});
    if (!single) {
        prefer.spare_registers = real ? 32 : 48;
        prefer.max_convolution_radix = 21;
    }
    if (real && single) {
        prefer.ample_registers = 96;
    }
    if (real && points * real_bytes(p.compute) > device.local_memory_size) {
        // Rows of bins have an odd length, so that even blocks of them would lie across sectors.
        prefer.even_blocks = false;
        prefer.joined_tile_bytes = 32768;
        prefer.ample_registers = single ? 64 : prefer.ample_registers;
    }

    if (!real && std::has_single_bit(points) &&
        points * complex_bytes(p.compute) > device.local_memory_size) {
        // Smaller groups hide each other's wait for a ticket, and these tiles halve without waste.
        prefer.joined_tile_bytes = 32768;
        prefer.ample_registers = 64;
    }

    // More threads shorten a group's life. But each has indices to compute, which weighs on short
    // real rows, and a convolution's many barriers are free only if a group is one warp.
    bool const convolves = points > 1 && prime_factors(points).back() > prefer.max_direct_prime;
    bool const large = single && points * p.axes.front().length >= 4096;
    prefer.points_per_thread =
        (convolves && points <= 512) || large ? 128 / complex_bytes(p.compute) : 4;
    if (real) {
        prefer.tile_bytes = has_one_axis ? 4096 : 6144;
    }
    if (real && has_one_axis && points <= 1024) {
        prefer.points_per_thread = single ? 32 : 8;
    }
    if (convolves && has_one_axis) {
        prefer.max_joined_passes = 3; // There, through the filter, and back.
        prefer.max_chirped_unit_bytes = u64{4} << 20;
    }
    // Three stages of unlike radices should not take two rounds for the one that loads. Its
    // loads are narrowest on single-precision reals.
    if (has_one_axis && !convolves && points > 1024 && points < 8192) {
        prefer.thread_percent = single && p.in.element.is_real ? 200 : 150;
    }

    // Short runs cost less than a copy, unless its indices are shifts and masks.
    if (has_one_axis && points <= 8192 && (real || !std::has_single_bit(points))) {
        prefer.direct_load_bytes = real ? 32 : 56;
    }
    return prefer;
}

/// Several short axes, whose butterflies are light.
bool is_small_block(problem const& p) {
    return p.lengths().size() > 1 && p.points() <= 1024;
}

/// Narrow types, cosines and sines, and filters all leave more arithmetic for each byte.
preferences with_more_arithmetic(preferences prefer, problem const& p) {
    bool const has_one_axis = p.lengths().size() == 1;
    // So a copy costs more than short runs do.
    u64 const short_run = p.is_real() && !prefer.pack_reals ? 16 : 32;
    if (is_narrow(p.out.element.part)) {
        prefer.direct_store_bytes = short_run;
    }
    if (is_narrow(p.in.element.part)) {
        prefer.direct_load_bytes = short_run;
        if (!p.is_real() && has_one_axis && !std::has_single_bit(p.points()) &&
            prime_factors(p.points()).back() <= prefer.max_direct_prime) {
            prefer.tile_bytes *= 2; // As many bytes under way as in single precision.
            prefer.points_per_thread = 16;
        }
    }
    if (p.has_cosines_or_sines() && has_one_axis) {
        prefer.points_per_thread = std::min<u64>(prefer.points_per_thread, 16);
    } else if (p.has_cosines_or_sines()) {
        prefer.direct_store_bytes = 0;
        prefer.tile_bytes = is_small_block(p) ? 2048 : prefer.tile_bytes;
    }
    // Type III reads its row from both ends at once.
    if (has_one_axis && p.compute == precision::f32 &&
        std::ranges::any_of(p.axes, [](axis const& a) {
            return a.kind == transform_kind::dct3 || a.kind == transform_kind::dst3;
        })) {
        prefer.direct_load_bytes = 128;
    }
    prefer.untangle_in_butterflies = p.has_filter() && has_one_axis && p.points() <= 4096;
    return prefer;
}

/// Whether the model chooses better than the rules even for a large batch. It does for rows that
/// butterflies alone transform on the chip, unless large ones in double precision may spill.
bool suits_the_model(problem const& p, target const& on) {
    constexpr u64 longest_row = 16384;
    return p.is_plain() && p.lengths().size() == 1 && p.points() > 1 && p.points() <= longest_row &&
           prime_factors(p.points()).back() <= on.prefer.max_direct_prime &&
           (p.compute == precision::f32 || on.prefer.max_radix <= 24);
}

/// Short complex rows with small factors only wait for memory. With less data under way, the
/// groups that are resident touch fewer of its pages at once, which gains about 1%.
void keep_less_under_way(target& on, problem const& p) {
    bool const are_rows = p.lengths().size() == 1 && p.axes.front().length == 1;
    if (!are_rows || !p.is_plain() || p.is_real() || p.points() == 1 ||
        p.points() * complex_bytes(p.compute) > on.prefer.tile_bytes * 3 / 4 ||
        prime_factors(p.points()).back() > 7) {
        return;
    }
    on.prefer.tile_bytes /= 2;
    if (p.compute == precision::f32 && std::has_single_bit(p.points())) {
        on.prefer.max_radix = 8; // Larger butterflies would leave such a tile only one warp.
        on.pinned.emplace_back(&preferences::max_radix);
    }
}

/// Lighter transforms already run at the speed of a copy, which a prefetch only disturbs.
bool gains_from_prefetch(problem const& p) {
    return p.has_cosines_or_sines() ? p.points() > 256 && !is_small_block(p)
                                    : !p.is_plain() && p.points() >= 1000;
}

} // namespace

/// Half of the registers hold data, and half the values on their way.
u64 register_points(precision fp, machine const& device) {
    return std::max<u64>(device.register_space_max() / 2 / complex_bytes(fp), 8);
}

target default_target(problem const& p, work_class work, machine const& device) {
    if (device.type == device_type::cpu) {
        return {device, p.compute, cpu_preferences(p.compute)};
    }
    target on{.device = device,
              .fp = p.compute,
              .prefer = with_more_arithmetic(gpu_preferences(p, device), p),
              .work = work,
              .batches = batches_of(p, work, device.type),
              .batch_counts = typical_batches(p, work, device.type),
              .is_in_place = p.placement == placement::in_place};
    preferences& prefer = on.prefer;
    if (device.handover_cache_size > 0) {
        prefer.lag_bytes = std::min(prefer.lag_bytes, device.handover_cache_size / 2);
    }
    if (work == work_class::small_batch) {
        prefer = with_short_paths(prefer, p.points(), p.compute == precision::f32);
        return on;
    }
    prefer.searches = true;
    if (work == work_class::large) {
        // The rules were measured on such batches, where a further pass is a whole trip to memory.
        on.least_gain = on.least_gain_apart = 1.1;
        // One plan serves all Hopper cards, and the model's memory is faster than an H100's.
        on.least_gain_of_trip = 1.08;
        // Under a power cap, a trip through local memory costs more than the model knows. Doubles
        // and powers of two need too little arithmetic to reach the cap.
        if (p.compute == precision::f32 && !std::has_single_bit(p.points())) {
            on.least_gain_of_fewer_stages = 1.01;
        }
        if (suits_the_model(p, on)) {
            constexpr double small_gain = 1.03;
            on.least_gain_of_fewer_stages = std::min(on.least_gain_of_fewer_stages, small_gain);
            // Of two ways to write bins, it often takes the worse.
            on.least_gain = p.in.element.is_real ? on.least_gain : small_gain;
        }
        prefer.spares_power = true;
        prefer.far_segment_bytes = 256;
        prefer.prefetch_bytes = gains_from_prefetch(p) ? device.handover_cache_size / 5 : 0;
        on.pinned = {&preferences::max_transform_bytes};
        keep_less_under_way(on, p);
        return on;
    }
    // A few waves of groups gain more from being resident than from registers to spare.
    prefer.even_blocks = false;
    prefer.ample_registers = 64;
    prefer.outer_factor = 128;
    if (work == work_class::cached) {
        prefer.streams_input = !on.is_in_place;
    } else {
        prefer.max_joined_passes = 1; // The data stays in the cache anyway.
    }
    return on;
}

} // namespace fftrig
