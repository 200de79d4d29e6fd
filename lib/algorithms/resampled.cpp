// For one axis with a large prime factor. A period of n samples is also one of any larger number m,
// with the same bins and zeros between the positive and the negative ones. Each of the m samples is
// a weighted sum of a few of the n, and a smooth m is easy to transform:
//
//     y[j] = sum over i of x[i] w(j n / m - i),      X[k] = Y[k] n / (m W(k / n)),
//
// where W is the spectrum of the window w. With m a little over 2 n, the images of the bins that
// fall onto others are below a rounding error. Bluestein's algorithm transforms as many points
// twice, and cannot keep them real.
//
// The first pass makes the new samples as it loads. For complex to real, the samples are the bins.
// Real rows may have a pass that only resamples, where they share the weights. Complex to real then
// takes the way of real to complex backwards.

#include "algorithms/packed_reals.hpp"
#include "algorithms/padding.hpp"
#include "planner/factoring.hpp"

#include <algorithm>
#include <bit>

namespace fftrig {

namespace {

/// Each sample is read several times, so nothing may be done to it on the way.
bool can_gather_from(view const& v) {
    return std::ranges::all_of(v.operations, [](operation::any const& each) {
        return std::holds_alternative<operation::pad>(each) ||
               std::holds_alternative<operation::pair>(each);
    });
}

bool applies_to(subproblem const& p, target const& on) {
    constexpr u64 longest = u64{1} << 29; // The product of the two lengths must fit an index.
    if (p.transformed().size() != 1 || !on.prefer.allow_resampling) {
        return false;
    }
    u64 const n = p.dimensions[p.transformed().front()].extent;
    return n <= longest && has_large_prime(n);
}

class resampling_of {
  public:
    resampling_of(subproblem const& p, target const& on)
        : p_(p), on_(on), number_(p.transformed().front()), n_(p.dimensions[number_].extent),
          m_(2 * padded_length(ceil_div(window::least_fine_length(n_, p.fp), 2))),
          position_(p.dimensions[number_].label, 1) {}

    [[nodiscard]] solution on_chip() const {
        return can_resample_on_load() ? in_one_pass(resampled_on_load(), packing()) : solution{};
    }

    [[nodiscard]] solution in_passes() const {
        bool const has_own_pass = p_.halves() && (p_.is_transposed || can_gather_from(p_.in));
        if (!can_resample_on_load()) {
            return has_own_pass ? with_own_pass() : solution{};
        }
        // One group would take long over a row, if there are too few to fill the device.
        constexpr u64 few_rows = 32;
        if (solution one = on_chip(); one.cost < impossible) {
            return has_own_pass && (on_.batches.last <= few_rows || p_.fp == precision::f64)
                       ? with_own_pass()
                       : priced(std::move(one), arithmetic());
        }
        if (!pays_on_load()) {
            return has_own_pass ? with_own_pass() : solution{};
        }
        return priced(solve(resampled_on_load(), with_digits()), arithmetic());
    }

  private:
    [[nodiscard]] double growth() const {
        return static_cast<double>(m_) / static_cast<double>(n_);
    }

    /// What the weights cost in the first pass, in copies of the data, as measured on an H200.
    [[nodiscard]] double arithmetic() const {
        bool const is_single = p_.fp == precision::f32;
        return !p_.halves() ? (is_single ? 1.3 : 2.2) : is_single ? 2 : p_.is_transposed ? 3 : 4.5;
    }

    /// The passes move m points, but only n at the two ends.
    [[nodiscard]] solution priced(solution found, double more) const {
        found.cost = found.cost * growth() - (growth() - 1) + more;
        return found;
    }

    [[nodiscard]] bool can_resample_on_load() const {
        return on_.prefer.resamples_on_load && can_gather_from(p_.is_transposed ? p_.out : p_.in);
    }

    /// It saves a trip, which costs little while a row stays in the cache. But each row computes
    /// its own weights, and those of doubles cost about as much as Bluestein's second transform.
    [[nodiscard]] bool pays_on_load() const {
        constexpr u64 mib = 1 << 20;
        u64 const row_bytes = m_ * (p_.halves() ? real_bytes(p_.fp) : complex_bytes(p_.fp));
        if (p_.halves() && p_.is_transposed) {
            return row_bytes > 20 * mib;
        }
        if (p_.fp == precision::f64) {
            return row_bytes > 32 * mib;
        }
        bool const is_large_batch = on_.batches.last == ~u64{0};
        return !p_.halves() || row_bytes > (is_large_batch ? 3 : 32) * mib;
    }

    /// With the wanted bins of real data.
    [[nodiscard]] view lower_bins(window const& shape) const {
        return with(with(p_.out, operation::pad{position_, n_ / 2 + 1}),
                    operation::correct{position_, shape});
    }

    [[nodiscard]] subproblem longer() const {
        subproblem fine = p_;
        fine.dimensions[number_].extent = m_;
        fine.in_is_writable = fine.out_is_writable = false;
        return fine;
    }

    [[nodiscard]] subproblem resampled_on_load() const {
        window const shape{n_, m_, p_.fp};
        operation::resample const samples{position_, shape, p_.is_transposed && p_.halves()};
        operation::shorten const results{position_, shape};
        subproblem fine = longer();
        fine.in = p_.is_transposed ? with(p_.in, results) : with(p_.in, samples);
        fine.out = p_.is_transposed ? with(p_.out, samples)
                   : p_.halves()    ? lower_bins(shape)
                                    : with(p_.out, results);
        return fine;
    }

    [[nodiscard]] target packing() const {
        target on = on_;
        on.prefer.pack_reals = true;
        return on;
    }

    /// The first pass has much arithmetic, so its tiles must be small, and a power of two keeps its
    /// indices cheap. A third pass costs less than tiles that take under half a line from each row.
    [[nodiscard]] target with_digits() const {
        constexpr u64 longest_first = 512;
        constexpr u64 first_of_three_bytes = 2048;
        u64 const images = p_.halves() ? 2 : 1;
        u64 const points = m_ / images;
        u64 const longest =
            on_.device.local_memory_size * 4 / 5 / (on_.device.line_bytes / 2) / images;
        u64 const twos = u64{1} << std::countr_zero(points);
        u64 const root = u64{1} << (std::bit_width(points) - 1) / 2;

        target on = packing();
        on.prefer.first_factor = std::min({longest_first, root, twos});
        on.prefer.last_factor = 0;
        if (points / on.prefer.first_factor > longest && !p_.halves() && p_.fp == precision::f32) {
            on.prefer.first_factor = std::min(2 * longest_first, twos);
        }
        if (points / on.prefer.first_factor > longest) {
            on.prefer.first_factor =
                std::min(first_of_three_bytes / (complex_bytes(p_.fp) * images), twos);
            u64 const rest = points / on.prefer.first_factor;
            for (u64 const d : divisors(rest)) {
                on.prefer.last_factor = std::max(on.prefer.last_factor, d <= rest / d ? d : 0);
            }
        }
        if (p_.is_transposed && !p_.halves()) { // Its passes will run backwards.
            std::swap(on.prefer.first_factor, on.prefer.last_factor);
        }
        return on;
    }

    /// From the first view to the second, as it will run.
    [[nodiscard]] pass own_pass(window const& shape, view const& from, view const& to) const {
        pass copy{p_.fp, p_.sign, spectrum_of(p_.dimensions), from, to};
        copy.dimensions[number_].extent = shape.to;
        copy.in = with(from, operation::resample{position_, shape});
        copy.dimensions.back().fixed_block =
            std::min(std::bit_floor(on_.batches.first), shape.rows_at_once());
        return copy;
    }

    [[nodiscard]] solution with_own_pass() const {
        window const shape{p_.is_transposed ? m_ : n_, p_.is_transposed ? n_ : m_, p_.fp};
        subproblem fine = longer();
        scratch_area const samples = pack(fine.dimensions, p_.fp, p_.scratch_begin, true);
        fine.in = samples.view;
        fine.out = lower_bins(shape);
        fine.aliasing = aliasing::none;
        fine.in_is_writable = true;
        fine.scratch_begin = samples.end;

        // In double precision, arithmetic sets the pace of the many taps.
        solution both{(1 + growth()) / 2 * (p_.fp == precision::f32 ? 1 : 1.4),
                      p_.is_transposed ? transposed({own_pass(shape, samples.view, p_.in)})
                                       : std::vector{own_pass(shape, p_.in, samples.view)},
                      samples.end};
        return both += priced(solve(fine, on_), (growth() - 1) / 2);
    }

    subproblem const& p_;
    target const& on_;
    std::size_t number_;
    u64 n_;
    u64 m_;
    form position_;
};

} // namespace

solution resampled(subproblem const& p, target const& on) {
    // Callers may count on a transform that fits the chip to need no workspace.
    return applies_to(p, on) && in_one_pass(p, on).cost == impossible
               ? resampling_of(p, on).in_passes()
               : solution{};
}

solution resampled_on_chip(subproblem const& p, target const& on) {
    if (p.fp != precision::f32 || !applies_to(p, on)) {
        return {};
    }
    // Shorter convolutions have so few stages that they cost less than the weights. Those of real
    // rows waste half of their work, or if the rows are packed cover only half of the points.
    u64 const n = p.dimensions[p.transformed().front()].extent;
    u64 const shortest = p.halves() ? 900 : 2000;
    if (n < shortest || can_pack(p, on) || on_chip(p, on).cost == impossible) {
        return {};
    }
    factor const last = factor_length(n, p.halves(), on).back();
    return last.how == method::bluestein && last.length >= shortest ? resampling_of(p, on).on_chip()
                                                                    : solution{};
}

} // namespace fftrig
