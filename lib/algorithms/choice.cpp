// The algorithms count trips through memory. The cost model then weighs their schedule against
// those with smaller transforms in more passes, which have more groups and wider rows.

#include "algorithms/schedule.hpp"
#include "planner/factoring.hpp"
#include "planner/timing.hpp"

#include <algorithm>
#include <bit>

namespace fftrig {

namespace {

/// The local memory that one transform of the schedule takes at most.
u64 largest_transform_bytes(schedule const& s) {
    u64 most = 0;
    for (kernel const* const k : s.kernels()) {
        for (tiled_pass const& p : k->passes) {
            std::vector<factor> factors = p.factors;
            std::erase_if(factors, [](factor const& m) { return m.how == method::batch; });
            most = std::max(most, tile_slots(factors) * (p.mirrors_columns() ? 2 : 1));
        }
    }
    return most * complex_bytes(s.fp);
}

/// Callers may count on a transform that has needed no workspace, and chunks are not modelled.
bool can_stand_in(schedule const& other, schedule const& usual) {
    return other.walks.size() == 1 && other.walks[0].phases.size() == 1 &&
           other.walks[0].scratch_per_k <= (usual.scratch_bytes(1) == 0 ? 0 : other.slab) &&
           other.chirps.size() == 0;
}

bool untangles_columns(schedule const& s) {
    return std::ranges::any_of(s.kernels(), [](kernel const* k) {
        return std::ranges::any_of(k->passes, &pass::mirrors_columns);
    });
}

/// The even factor with the most twos in each of three octaves. Those give aligned rows.
std::vector<u64> short_factors(u64 length) {
    std::vector<u64> found;
    for (u64 const most : {64, 128, 256}) {
        u64 best = 1;
        for (u64 factor = most; factor > most / 2; --factor) {
            if (length % factor == 0 && std::countr_zero(factor) > std::countr_zero(best)) {
                best = factor;
            }
        }
        if (best > 1) {
            found.push_back(best);
        }
    }
    return found;
}

double microseconds_of(schedule const& s) {
    std::vector<kernel const*> const kernels = s.kernels();
    return predicted_microseconds(kernels);
}

schedule fastest_schedule(problem const& p, target on) {
    constexpr u64 least_split_bytes = 8192;
    constexpr double hopeless = 1.25;
    schedule usual = sketch_schedule(p, on);
    if (!on.prefer.searches || !can_stand_in(usual, usual)) {
        return usual;
    }
    schedule best = usual;
    double least = microseconds_of(usual) / on.least_gain;
    // Returns the size of its largest transform, or 0 if smaller ones are not worth a try.
    auto const consider = [&]() -> u64 {
        schedule other = sketch_schedule(p, on);
        if (!can_stand_in(other, usual)) {
            return 0;
        }
        double const time = microseconds_of(other);
        u64 const bytes = largest_transform_bytes(other);
        if (time < least) {
            least = time;
            best = std::move(other);
        }
        return time < hopeless * least ? bytes : 0;
    };
    u64 const usual_limit = on.prefer.max_transform_bytes;
    u64 best_limit = usual_limit;
    for (u64 bytes = largest_transform_bytes(usual);
         bytes > least_split_bytes && !on.is_pinned(&preferences::max_transform_bytes);) {
        double const before = least;
        on.prefer.max_transform_bytes = bytes * 3 / 4;
        bytes = std::min(consider(), on.prefer.max_transform_bytes);
        best_limit = least < before ? on.prefer.max_transform_bytes : best_limit;
    }
    // The pass that untangles holds each column with its mirror image, so short ones may pay.
    if (untangles_columns(usual) && !on.is_pinned(&preferences::last_factor)) {
        on.prefer.max_transform_bytes = usual_limit;
        for (u64 const factor : short_factors(p.lengths().front() / 2)) {
            on.prefer.last_factor = factor;
            consider();
        }
        on.prefer.last_factor = 0;
    }
    // Unpacked rows in a joined launch are far slower than the model knows.
    if (p.is_real() && p.lengths().front() % 2 == 0 && !on.is_pinned(&preferences::pack_reals)) {
        on.prefer.max_joined_passes = 1;
        on.prefer.max_transform_bytes = best_limit;
        on.prefer.pack_reals = !on.prefer.pack_reals;
        consider();
    }
    return best;
}

} // namespace

schedule make_schedule(problem const& p, target const& on) {
    schedule s = fastest_schedule(p, on);
    for (kernel& k : s.setup) {
        complete_kernel(k, on);
    }
    for (walk& w : s.walks) {
        for (phase& each : w.phases) {
            for (kernel& k : each.kernels) {
                complete_kernel(k, on);
            }
        }
    }
    return s;
}

} // namespace fftrig
