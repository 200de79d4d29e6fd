// A convolution with the user's filter: forward, multiply, and back. The outermost axis does all
// three in one pass, between the passes of the other axes. What fits the chip is a chain.

#include "algorithms/chain.hpp"
#include "algorithms/convolution.hpp"
#include "planner/factoring.hpp"

namespace fftrig {

namespace {

/// A pass that convolves has only butterflies.
bool has_small_factors(dimension const& d, target const& on) {
    return prime_factors(d.extent).empty() ||
           prime_factors(d.extent).back() <= direct_prime_limit(on);
}

/// The outermost axis, if it is complex and so can be the middle step.
std::optional<std::size_t> middle_axis(subproblem const& p, target const& on) {
    std::vector<std::size_t> const axes = p.transformed();
    if (axes.empty() || p.dimensions[axes.back()].role == role::halved) {
        return std::nullopt;
    }
    return axes.size() > 1 || has_small_factors(p.dimensions[axes.back()], on)
               ? std::optional(axes.back())
               : std::nullopt;
}

/// Of the data between the steps.
std::vector<dimension> resting_shape(subproblem const& p, std::optional<std::size_t> middle) {
    std::vector<dimension> shape = spectrum_of(p.dimensions);
    if (middle) {
        shape[*middle].extent = std::max(as_stored(p, *middle, side::in).extent,
                                         as_stored(p, *middle, side::out).extent);
    }
    return shape;
}

/// Without a middle axis, the forward step multiplies as it stores.
std::vector<subproblem> steps_of(subproblem const& p, std::optional<std::size_t> middle,
                                 view const& rest) {
    subproblem there = p;
    there.filter.reset();
    subproblem back = there;
    there.out = back.in = rest;
    there.out_is_writable = back.in_is_writable = true;
    back.sign = 1;
    if (!middle) {
        there.out = with(rest, *p.product());
        return {there, back};
    }
    dimension const& axis = p.dimensions[*middle];
    there.dimensions[*middle] = as_stored(p, *middle, side::in);
    there.in = without_pad(p.in, axis.label);
    back.dimensions[*middle] = as_stored(p, *middle, side::out);
    back.out = without_pad(p.out, axis.label);

    subproblem between = p;
    between.dimensions = spectrum_of(p.dimensions);
    between.dimensions[*middle] = axis;
    between.in = with_pad_of(rest, p.in, axis.label);
    between.out = with_pad_of(rest, p.out, axis.label);
    between.aliasing = aliasing::transforms;
    between.in_is_writable = between.out_is_writable = false;
    return {there, between, back};
}

solution convolve_on_chip(subproblem const& p, target const& on) {
    std::optional<std::size_t> middle = middle_axis(p, on);
    if (middle && p.transformed().size() == 1) {
        return on_chip(p, on);
    }
    middle = middle && has_small_factors(p.dimensions[*middle], on) ? middle : std::nullopt;
    auto const make = [&](subproblem const& blocked, view const& array) {
        solution passes{0};
        for (subproblem const& step : steps_of(blocked, middle, array)) {
            passes += step.filter ? on_chip(step, on) : solve_as_it_runs(step, on, in_one_pass);
        }
        return passes;
    };
    return chain(p, resting_shape(p, middle), false, make, on);
}

solution in_steps(subproblem p, std::optional<std::size_t> middle, target const& on) {
    bool const rests_in_output = p.out_is_writable && !p.halves();
    scratch_area rest{plain(p.out), p.scratch_begin};
    if (!rests_in_output) {
        rest = pack(resting_shape(p, middle), p.fp, p.scratch_begin);
        p.aliasing = aliasing::none;
    }
    p.scratch_begin = rest.end;
    std::vector<subproblem> steps = steps_of(p, middle, rest.view);
    steps.back().aliasing = rests_in_output ? aliasing::transforms : aliasing::none;

    solution passes{0, {}, rest.end};
    for (subproblem const& step : steps) {
        passes += solve_any(step, on);
    }
    return passes;
}

} // namespace

solution fused_convolution(subproblem const& p, target const& on) {
    solution best = convolve_on_chip(p, on);
    if (best.cost < 2) {
        return best;
    }
    std::vector<std::size_t> const axes = p.transformed();
    if (axes.size() == 1 && has_small_factors(p.dimensions[axes[0]], on)) {
        keep_cheaper(best, convolution(p, *p.filter, on));
    }
    if (axes.size() > 1 || best.cost == impossible) {
        keep_cheaper(best, in_steps(p, axes.size() > 1 ? middle_axis(p, on) : std::nullopt, on));
    }
    return best;
}

} // namespace fftrig
