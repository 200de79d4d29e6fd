// A transform with cosine or sine axes. Each of those is a step, and all Fourier axes are one more,
// on the side of the complex data. As many steps as fit the chip form a chain.

#include "algorithms/chain.hpp"

namespace fftrig {

namespace {

bool is_series(dimension const& d) {
    return d.kind != transform_kind::fourier;
}

/// A series takes the parts of complex data one at a time, which such a view cannot give.
bool needs_whole_values(view const& v) {
    return !v.element.is_real && (v.element.is_split || v.find<operation::callback>() != nullptr);
}

std::vector<axis_group> steps_of(subproblem const& p) {
    std::vector<axis_group> steps;
    axis_group fourier;
    for (std::size_t const i : p.transformed()) {
        (is_series(p.dimensions[i]) ? steps.emplace_back() : fourier).push_back(i);
    }
    if (p.time_side() == side::out) {
        steps.insert(steps.begin(), fourier);
        return steps;
    }
    if (needs_whole_values(p.in)) {
        steps.insert(steps.begin(), axis_group{});
    }
    if (!fourier.empty() || needs_whole_values(p.out)) {
        steps.push_back(fourier);
    }
    return steps;
}

/// Whether a series along contiguous rows would touch parts of sectors on that side. A load finds
/// the rest of its sector in the first-level cache, unless rows are short.
bool is_scattered(subproblem const& p, axis_group const& step, side s, target const& on) {
    constexpr u64 short_row_bytes = 256;
    if (step.size() != 1 || !is_series(p.dimensions[step[0]]) || stride_of(p, step[0], s) != 1 ||
        on.device.type == device_type::cpu) {
        return false;
    }
    using enum transform_kind;
    dimension const& d = p.dimensions[step[0]];
    bool const interleaves = d.kind == dct3 || d.kind == dst3 || d.kind == dct4 || d.kind == dst4;
    return d.extent * element_bytes(p, s) < short_row_bytes || (s == side::out && interleaves);
}

solution step_in_one_pass(subproblem const& p, target const& on) {
    return std::ranges::any_of(p.dimensions, is_series) ? cosine_or_sine(p, on, in_one_pass)
                                                        : solve_as_it_runs(p, on, in_one_pass);
}

/// In one trip through global memory, with copies where they make whole sectors.
solution on_one_trip(subproblem const& p, target const& on) {
    constexpr double worth_of_copies = 0.15;
    std::vector<axis_group> steps = steps_of(p);
    auto const linked = [&] {
        return steps.size() == 1
                   ? step_in_one_pass(p, on)
                   : chain_groups(p, steps, p.in.element.is_real || p.out.element.is_real,
                                  step_in_one_pass, on);
    };
    solution bare = linked();
    std::size_t const count = steps.size();
    if (is_scattered(p, steps.front(), side::in, on)) {
        steps.insert(steps.begin(), axis_group{});
    }
    if (is_scattered(p, steps.back(), side::out, on)) {
        steps.emplace_back();
    }
    solution staged = steps.size() > count && bare.cost < impossible ? linked() : solution{};
    return staged.cost < bare.cost + worth_of_copies ? staged : bare;
}

} // namespace

solution by_kinds(subproblem const& p, target const& on) {
    constexpr double dearest_trip = 1.6;
    solution best = on_one_trip(p, on);
    std::vector<axis_group> const steps = steps_of(p);
    if (best.cost < dearest_trip) {
        return best;
    }
    if (steps.size() == 1) {
        keep_cheaper(best, cosine_or_sine(p, on, solve));
        return best;
    }
    for (std::size_t count = steps.size() - 1;; --count) {
        axis_group axes;
        for (std::size_t i = 0; i < count; ++i) {
            axes.insert(axes.end(), steps[i].begin(), steps[i].end());
        }
        auto const [head, tail] =
            divide(p, axes, !p.out_is_writable, p.in.element.is_real || p.out.element.is_real);
        solution both = count > 1 ? on_one_trip(head, on) : solve_any(head, on);
        if (count == 1 || both.cost < dearest_trip) {
            both += solve_any(tail, on);
            both.scratch_end = std::max(both.scratch_end, tail.scratch_begin);
            keep_cheaper(best, both);
            return best;
        }
    }
}

} // namespace fftrig
