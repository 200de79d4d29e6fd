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
// Either real transform becomes a complex one of m / 2 points:
//
// - Of real samples only the bins from 0 to n / 2 are wanted. The window is twice as wide, and is
//   multiplied by i^(-sign u) at the distance u, which centres it on those.
// - For real bins, the new samples lie a quarter of their step further on. The nearest images
//   then come out imaginary, once bin k is turned by exp(sign 2 pi i k / (2 m)).
//
// Where the first pass cannot do it, real rows have a pass that only resamples. Complex to real
// then takes the way of real to complex backwards.

#include "algorithms/digits.hpp"
#include "algorithms/fine_digits.hpp"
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

/// On the chip, shorter convolutions have so few stages that they cost less than the weights. Those
/// of real rows waste half of their work.
u64 shortest_worth_replacing(subproblem const& p) {
    return p.fp == precision::f32 && p.halves() ? 900 : longest_quick_convolution;
}

class resampling_of {
  public:
    resampling_of(subproblem const& p, target const& on)
        : p_(p), on_(on), number_(p.transformed().front()), n_(p.dimensions[number_].extent),
          position_(p.dimensions[number_].label, 1) {}

    /// At the price of its one trip, like the convolution inside a tile that it may replace.
    [[nodiscard]] solution on_chip() const {
        if (!can_resample_on_load() || n_ < shortest_worth_replacing(p_)) {
            return {};
        }
        return in_order_of(p_, fftrig::on_chip(complex_twin(padded_length(least_points())), on_));
    }

    [[nodiscard]] solution in_passes() const {
        if (!can_resample_on_load()) {
            bool const can_gather = p_.is_transposed || can_gather_from(p_.in);
            return p_.halves() && can_gather ? with_own_pass() : solution{};
        }
        // One group would take long over a row, if there are too few to fill the device.
        solution best =
            has_at_most_mib(2) ? solution{} : priced(on_chip(), padded_length(least_points()));
        keep_cheaper(best, by_digits());
        return best;
    }

  private:
    [[nodiscard]] solution by_digits() const {
        // So few groups wait longer for the weights of doubles than for Bluestein's third pass.
        if (p_.fp == precision::f64 && has_at_most_mib(p_.halves() ? 2 : 16)) {
            return {};
        }
        std::vector<u64> const cut = fine_digits(least_points(), p_.fp, use(), neighbours_of(p_));
        subproblem const twin = complex_twin(product(cut));
        solution found = digit_by_digit(twin, {number_, p_.dimensions[number_].label, cut}, on_);
        return priced(in_order_of(p_, found.cost < impossible ? found : cooley_tukey(twin, on_)),
                      product(cut));
    }

    [[nodiscard]] bool can_resample_on_load() const {
        return on_.prefer.resamples_on_load && can_gather_from(p_.is_transposed ? p_.out : p_.in);
    }

    /// In the largest batch that the plan serves.
    [[nodiscard]] bool has_at_most_mib(u64 mib) const {
        u64 bytes = p_.halves() ? real_bytes(p_.fp) : complex_bytes(p_.fp);
        for (dimension const& d : p_.dimensions) {
            bytes *= d.role == role::open_batch ? 1 : d.extent;
        }
        return on_.batches.last <= (mib << 20) / bytes;
    }

    [[nodiscard]] window::use use() const {
        if (!p_.halves()) {
            return window::use::plain;
        }
        return p_.is_transposed ? window::use::real_bins : window::use::real_samples;
    }

    [[nodiscard]] u64 least_points() const {
        return ceil_div(window::least_fine_length(n_, p_.fp), p_.halves() ? 2 : 1);
    }

    /// The passes move all the points, but only n at the two ends. The weights are in copies of the
    /// data too, as measured on an H200.
    [[nodiscard]] solution priced(solution found, u64 points) const {
        double const growth =
            static_cast<double>(points * (p_.halves() ? 2 : 1)) / static_cast<double>(n_);
        double const weights = (p_.fp == precision::f32 ? 1.3 : 2.3) * (p_.halves() ? 1.35 : 1);
        found.cost = found.cost * growth - (growth - 1) + weights;
        return found;
    }

    /// With the wanted bins of real data.
    [[nodiscard]] view lower_bins(window const& shape) const {
        return with(with(p_.out, operation::pad{position_, n_ / 2 + 1}),
                    operation::correct{position_, shape});
    }

    [[nodiscard]] subproblem with_length(u64 length) const {
        subproblem fine = p_;
        fine.dimensions[number_].extent = length;
        fine.in_is_writable = fine.out_is_writable = false;
        return fine;
    }

    /// From its input to its output as they will be when it runs.
    [[nodiscard]] subproblem complex_twin(u64 points) const {
        window const shape{n_, points, p_.fp, use()};
        subproblem twin = with_length(points);
        twin.dimensions[number_].role = role::transform;
        twin.is_transposed = false;
        twin.in = with(p_.is_transposed ? p_.out : p_.in, operation::resample{position_, shape});
        twin.out = use() == window::use::real_samples ? lower_bins(shape)
                                                      : with(p_.is_transposed ? p_.in : p_.out,
                                                             operation::shorten{position_, shape});
        twin.in.element.is_real &= !p_.halves();
        twin.out.element.is_real &= !p_.halves();
        return twin;
    }

    /// From the first view to the second, as it will run.
    [[nodiscard]] pass own_pass(window const& shape, view const& from, view const& to) const {
        pass copy{p_.fp, p_.sign, spectrum_of(p_.dimensions), from, to};
        copy.dimensions[number_].extent = shape.to;
        copy.in = with(from, operation::resample{position_, shape});
        // Rows share their weights, as far as a thread's registers can hold their taps.
        copy.dimensions.back().fixed_block =
            std::min<u64>(std::bit_floor(on_.batches.first), shape.taps() > 8 ? 2 : 4);
        return copy;
    }

    [[nodiscard]] solution with_own_pass() const {
        u64 const m = 2 * padded_length(least_points());
        window const shape{p_.is_transposed ? m : n_, p_.is_transposed ? n_ : m, p_.fp};
        subproblem fine = with_length(m);
        scratch_area const samples = pack(fine.dimensions, p_.fp, p_.scratch_begin, true);
        fine.in = samples.view;
        fine.out = lower_bins(shape);
        fine.aliasing = aliasing::none;
        fine.in_is_writable = true;
        fine.scratch_begin = samples.end;

        // The pass hides part of what the weights cost.
        solution both{0.5,
                      p_.is_transposed ? transposed({own_pass(shape, samples.view, p_.in)})
                                       : std::vector{own_pass(shape, p_.in, samples.view)},
                      samples.end};
        return priced(both += solve(fine, on_), m / 2);
    }

    subproblem const& p_;
    target const& on_;
    std::size_t number_;
    u64 n_;
    form position_;
};

} // namespace

solution resampled(subproblem const& p, target const& on) {
    return applies_to(p, on) ? resampling_of(p, on).in_passes() : solution{};
}

solution resampled_on_chip(subproblem const& p, target const& on) {
    // The weights of doubles pay only for real rows that cannot be packed.
    if (!applies_to(p, on) || (p.fp == precision::f64 && (!p.halves() || can_pack(p, on)))) {
        return {};
    }
    u64 const n = p.dimensions[p.transformed().front()].extent;
    if (n < shortest_worth_replacing(p) || in_one_pass(p, on).cost == impossible) {
        return {};
    }
    factor const last = factor_length(n, p.halves(), on).back();
    // Many complex columns gain nothing over a convolution whose length is a power of two.
    bool const has_many = neighbours_of(p) * complex_bytes(p.fp) > on.device.sector_bytes;
    if (!p.halves() && has_many && std::has_single_bit(product(last.radices))) {
        return {};
    }
    return last.how == method::bluestein && last.length >= shortest_worth_replacing(p)
               ? resampling_of(p, on).on_chip()
               : solution{};
}

} // namespace fftrig
