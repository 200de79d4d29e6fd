#include "algorithms/packed_reals.hpp"

#include <utility>

namespace fftrig {

std::vector<std::size_t> subproblem::transformed() const {
    std::vector<std::size_t> numbers;
    for (std::size_t i = 0; i < dimensions.size(); ++i) {
        if (dimensions[i].is_transformed()) {
            numbers.push_back(i);
        }
    }
    return numbers;
}

solution& solution::operator+=(solution const& next) {
    cost += next.cost;
    passes.insert(passes.end(), next.passes.begin(), next.passes.end());
    scratch_end = std::max(scratch_end, next.scratch_end);
    return *this;
}

void keep_cheaper(solution& best, solution candidate) {
    constexpr double rounding = 1e-9;
    if (candidate.cost < best.cost - rounding) {
        best = std::move(candidate);
    }
}

solution in_order_of(subproblem const& p, solution running) {
    running.passes = p.is_transposed ? transposed(running.passes) : running.passes;
    return running;
}

solution in_one_pass(subproblem const& p, target const& on) {
    if (solution pruned = pruned_on_chip(p, on); pruned.cost < impossible) {
        return pruned;
    }
    solution packed = packed_on_chip(p, on);
    return packed.cost < impossible ? packed : on_chip(p, on);
}

namespace {

solution cheapest(subproblem const& p, target const& on) {
    solution best = in_one_pass(p, on);
    // Every other algorithm takes at least two passes.
    if (best.cost <= 1 + on.device.joined_pass_cost) {
        return best;
    }
    bool const fits_chip = best.cost < impossible;
    if (solution packed = packed_reals(p, on); packed.cost < impossible) {
        keep_cheaper(best, std::move(packed));
    } else {
        for (auto const algorithm : {by_axes, buffered, cooley_tukey}) {
            keep_cheaper(best, algorithm(p, on));
        }
    }
    // Callers may count on a transform that has needed no workspace. Wherever resampling applies,
    // it is at least as fast as Bluestein's passes.
    if (solution padded = bluestein(p, on); padded.cost < best.cost || best.scratch_end > 0) {
        solution smooth = fits_chip ? solution{} : resampled(p, on);
        keep_cheaper(best, std::move(smooth.cost < impossible ? smooth : padded));
    }
    return best;
}

} // namespace

solution solve(subproblem const& p, target const& on) {
    if (solution asked_for = across_axes(p, on); asked_for.cost < impossible) {
        return asked_for;
    }
    solution best = cheapest(p, on);
    // Prices count trips, so they do not show that this beats a convolution inside the tile.
    solution smooth = resampled_on_chip(p, on);
    return smooth.cost < (best.passes.size() == 1 ? impossible : best.cost) ? smooth : best;
}

solution solve_as_it_runs(subproblem const& p, target const& on, solver* fourier) {
    if (p.time_side() == side::in) {
        return fourier(p, on);
    }
    subproblem forwards = p;
    std::swap(forwards.in, forwards.out);
    forwards.out_is_writable = std::exchange(forwards.in_is_writable, false);
    forwards.is_transposed = true;
    solution found = fourier(forwards, on);
    found.passes = transposed(std::move(found.passes));
    return found;
}

solution solve_any(subproblem const& p, target const& on) {
    if (p.filter) {
        return fused_convolution(p, on);
    }
    bool const is_fourier = std::ranges::all_of(
        p.dimensions, [](dimension const& d) { return d.kind == transform_kind::fourier; });
    return is_fourier ? solve_as_it_runs(p, on) : by_kinds(p, on);
}

std::vector<dimension> spectrum_of(std::vector<dimension> dimensions) {
    for (dimension& d : dimensions) {
        d.extent = d.role == role::halved ? d.extent / 2 + 1 : d.extent;
        d.role = d.is_transformed() ? role::batch : d.role;
        d.kind = transform_kind::fourier;
    }
    return dimensions;
}

scratch_area pack(std::vector<dimension> const& dimensions, precision fp, u64 begin, bool is_real) {
    u64 const parts = is_real ? 2 : 1;
    view packed{{buffer::scratch, begin * parts}, {scalar_of(fp), is_real}};
    u64 size = 1;
    for (dimension const& d : dimensions) {
        packed.address.set(d.label, size);
        size *= d.extent;
    }
    return {packed, begin + ceil_div(size, parts)};
}

} // namespace fftrig
