#include "algorithms/packed_reals.hpp"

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

solution in_one_pass(subproblem const& p, target const& on) {
    solution packed = packed_on_chip(p, on);
    return packed.cost < impossible ? packed : on_chip(p, on);
}

solution solve(subproblem const& p, target const& on) {
    solution best = in_one_pass(p, on);
    // Every other algorithm takes at least two passes.
    if (best.cost > 1 + on.device.joined_pass_cost) {
        if (solution packed = packed_reals(p, on); packed.cost < impossible) {
            keep_cheaper(best, packed);
            return best;
        }
        for (auto const algorithm : {by_axes, buffered, cooley_tukey, bluestein}) {
            keep_cheaper(best, algorithm(p, on));
        }
    }
    return best;
}

std::vector<dimension> spectrum_of(std::vector<dimension> dimensions) {
    for (dimension& d : dimensions) {
        d.extent = d.role == role::halved ? d.extent / 2 + 1 : d.extent;
        d.role = d.is_transformed() ? role::batch : d.role;
    }
    return dimensions;
}

scratch_area pack(std::vector<dimension> const& dimensions, precision fp, u64 begin) {
    view packed{{buffer::scratch, begin}, {fp}};
    u64 size = 1;
    for (dimension const& d : dimensions) {
        packed.address.set(d.label, size);
        size *= d.extent;
    }
    return {packed, begin + size};
}

} // namespace fftrig
