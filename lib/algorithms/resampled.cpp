// For one real axis with a prime factor that no pass can hold. A period of n samples is also one of
// any larger number m, with the same bins and zeros above them. Each of the m samples is a weighted
// sum of a few of the n, and a smooth m is easy to transform:
//
//     y[j] = sum over i of x[i] w(j n / m - i),      X[k] = Y[k] n / (m W(k / n)),
//
// where W is the spectrum of the window w. With m a little over 2 n, the images of the bins that
// fall onto others are below a rounding error. Complex to real takes the same way back.
//
// The data stays real, so it is two thirds of what Bluestein's algorithm moves, and is transformed
// once and not twice. Complex data would be no less than there, and was no faster.

#include "algorithms/algorithm.hpp"
#include "algorithms/padding.hpp"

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

/// From the first view to the second, as it will run.
pass resampling(subproblem const& p, window const& shape, view const& from, view const& to,
                target const& on) {
    pass copy{p.fp, p.sign, spectrum_of(p.dimensions), from, to};
    dimension& axis = copy.dimensions[p.transformed().front()];
    axis.extent = shape.to;
    copy.in = with(from, operation::resample{{axis.label, 1}, shape});
    copy.dimensions.back().fixed_block =
        std::min(std::bit_floor(on.least_batch_count), shape.rows_at_once());
    return copy;
}

} // namespace

solution resampled(subproblem const& p, target const& on) {
    constexpr u64 longest = u64{1} << 29; // The product of the two lengths must fit an index.
    if (!p.halves() || p.transformed().size() != 1 || !on.prefer.allow_resampling ||
        (!p.is_transposed && !can_gather_from(p.in))) {
        return {};
    }
    std::size_t const number = p.transformed().front();
    dimension const& axis = p.dimensions[number];
    u64 const n = axis.extent;
    // Callers may count on a transform that fits the chip to need no workspace.
    if (!has_large_prime(n) || n > longest || in_one_pass(p, on).cost < impossible) {
        return {};
    }
    u64 const m = 2 * padded_length(ceil_div(window::least_fine_length(n, p.fp), 2));
    window const shape{p.is_transposed ? m : n, p.is_transposed ? n : m, p.fp};

    subproblem fine = p;
    fine.dimensions[number].extent = m;
    scratch_area const samples = pack(fine.dimensions, p.fp, p.scratch_begin, true);
    form const bin(axis.label, 1);
    fine.in = samples.view;
    fine.out = with(with(p.out, operation::pad{bin, n / 2 + 1}), operation::correct{bin, shape});
    fine.aliasing = aliasing::none;
    fine.in_is_writable = true;
    fine.out_is_writable = false;
    fine.scratch_begin = samples.end;

    double const growth = static_cast<double>(m) / static_cast<double>(n);
    // In double precision, arithmetic sets the pace of the many taps.
    solution both{(1 + growth) / 2 * (p.fp == precision::f32 ? 1 : 1.4),
                  p.is_transposed ? transposed({resampling(p, shape, samples.view, p.in, on)})
                                  : std::vector{resampling(p, shape, p.in, samples.view, on)},
                  samples.end};
    solution transform = solve(fine, on);
    transform.cost = transform.cost * growth - (growth - 1) / 2;
    return both += transform;
}

} // namespace fftrig
