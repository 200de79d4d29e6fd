// The algorithms count trips through memory. The cost model then weighs their schedule against
// those with smaller transforms in more passes, which have more groups and wider rows, and against
// other cuts between the passes.

#include "algorithms/schedule.hpp"
#include "planner/factoring.hpp"
#include "planner/timing.hpp"

#include <algorithm>
#include <bit>
#include <map>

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

/// Joined passes that strain the cache go to memory in part already, so they do not count.
bool adds_a_trip(schedule const& other, schedule const& usual) {
    return other.kernels().size() > usual.kernels().size() &&
           std::ranges::none_of(usual.kernels(), &kernel::joins);
}

bool splits_an_axis(schedule const& s) {
    return std::ranges::any_of(s.kernels(), [](kernel const* k) {
        return std::ranges::any_of(k->passes, [](pass const& p) {
            return p.in.find<operation::twiddle>() != nullptr ||
                   p.out.find<operation::twiddle>() != nullptr;
        });
    });
}

/// The even factors with the most twos, as those give aligned rows.
std::vector<u64> short_factors(u64 length) {
    constexpr std::size_t most_factors = 8;
    std::vector<u64> found = divisors(length);
    std::erase_if(found, [](u64 d) { return d <= 32 || d > 256 || d % 2 == 1; });
    std::ranges::sort(found, {}, [](u64 d) { return std::pair(-std::countr_zero(d), d); });
    found.resize(std::min(found.size(), most_factors));
    return found;
}

double microseconds_of(schedule const& s) {
    std::vector<kernel const*> const kernels = s.kernels();
    return predicted_microseconds(kernels);
}

class schedule_contest {
  public:
    schedule_contest(problem const& p, target const& on, schedule usual)
        : problem_(p), usual_target_(on), usual_(std::move(usual)), best_(usual_),
          least_(microseconds_of(usual_)) {}

    schedule run() {
        u64 const best_limit = try_smaller_transforms();
        try_other_cuts();
        try_other_packing(best_limit);
        return std::move(best_);
    }

  private:
    static constexpr double hopeless = 1.25;

    /// Returns the size of its largest transform, or 0 if smaller ones are not worth a try.
    u64 consider(target const& on, double least_gain) {
        schedule other = sketch_schedule(problem_, on);
        if (!can_stand_in(other, usual_)) {
            return 0;
        }
        double const time = microseconds_of(other);
        u64 const bytes = largest_transform_bytes(other);
        if (adds_a_trip(other, usual_)) {
            least_gain = std::max(least_gain, on.least_gain_of_trip);
        }
        if (time < least_ && time * least_gain < microseconds_of(usual_)) {
            least_ = time;
            best_ = std::move(other);
        }
        return time < hopeless * least_ ? bytes : 0;
    }

    /// Returns the limit on a transform's bytes that did best.
    u64 try_smaller_transforms() {
        constexpr u64 least_split_bytes = 8192;
        target on = usual_target_;
        u64 best_limit = on.prefer.max_transform_bytes;
        for (u64 bytes = largest_transform_bytes(usual_);
             bytes > least_split_bytes && !on.is_pinned(&preferences::max_transform_bytes);) {
            double const before = least_;
            on.prefer.max_transform_bytes = bytes * 3 / 4;
            bytes = std::min(consider(on, on.least_gain), on.prefer.max_transform_bytes);
            best_limit = least_ < before ? on.prefer.max_transform_bytes : best_limit;
        }
        return best_limit;
    }

    /// Where else the work could be cut into passes.
    [[nodiscard]] std::vector<target> other_cuts() const {
        std::vector<target> all;
        auto const add = [&](u64 preferences::*member, std::vector<u64> const& values) {
            for (u64 const value : usual_target_.is_pinned(member) ? std::vector<u64>() : values) {
                all.emplace_back(usual_target_).prefer.*member = value;
            }
        };
        std::vector<u64> const lengths = problem_.lengths();
        if (lengths.size() > 1) {
            add(&preferences::first_pass_bytes, {4096, 8192, 16384, 32768, 65536, 131072});
        } else if (splits_an_axis(best_)) {
            add(&preferences::last_factor,
                short_factors(lengths.front() / (problem_.is_real() ? 2 : 1)));
            for (target& on : all) { // Even if the whole axis fits the chip.
                on.prefer.max_transform_bytes = std::min(on.prefer.max_transform_bytes,
                                                         lengths.front() * real_bytes(on.fp) - 1);
            }
        }
        return all;
    }

    /// A search for each would take long, so only the best as they stand get one.
    void try_other_cuts() {
        constexpr int finalists = 2;
        std::map<double, target> by_time;
        for (target const& on : other_cuts()) {
            target hasty = on;
            hasty.sweeps = 0;
            schedule const other = sketch_schedule(problem_, hasty);
            if (can_stand_in(other, usual_) && splits_an_axis(other)) {
                by_time.emplace(microseconds_of(other), on);
            }
        }
        for (int tried = 0; auto const& [time, on] : by_time) {
            if (tried++ < finalists && time < hopeless * least_) {
                consider(on, on.least_gain_of_cut);
            }
        }
    }

    void try_other_packing(u64 max_transform_bytes) {
        target on = usual_target_;
        on.prefer.max_transform_bytes = max_transform_bytes;
        if (problem_.is_real() && problem_.lengths().front() % 2 == 0 &&
            !on.is_pinned(&preferences::pack_reals)) {
            // Unpacked rows in a joined launch are far slower than the model knows.
            on.prefer.max_joined_passes = 1;
            on.prefer.pack_reals = !on.prefer.pack_reals;
            consider(on, on.least_gain);
        }
    }

    problem const& problem_;
    target const& usual_target_;
    schedule usual_;
    schedule best_;
    double least_;
};

schedule fastest_schedule(problem const& p, target const& on) {
    schedule usual = sketch_schedule(p, on);
    if (!on.prefer.searches || !can_stand_in(usual, usual)) {
        return usual;
    }
    return schedule_contest(p, on, std::move(usual)).run();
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
