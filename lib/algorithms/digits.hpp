#pragma once

#include "algorithms/algorithm.hpp"

namespace fftrig {

/// A long axis, cut into digits that each get a pass of their own.
class digits {
  public:
    digits(std::size_t dimension, label axis, std::vector<u64> extents)
        : extents(std::move(extents)), dimension_(dimension), axis_(axis) {}

    /// The cheapest cut of the subproblem's one transformed axis into two digits or more. It has
    /// none if the length has a prime factor that fits no pass.
    static digits choose(subproblem const& p, target const& on, u64 last_if_possible = 0);

    [[nodiscard]] std::size_t size() const { return extents.size(); }
    [[nodiscard]] label label_of(std::size_t digit) const { return axis_ + digit + 1; }

    /// The view with the first digit as the axis's most significant one, or as its least.
    [[nodiscard]] view slowest_first(view const& v) const;
    [[nodiscard]] view fastest_first(view const& v) const;

    /// The child that transforms one digit, with the others as batches.
    [[nodiscard]] subproblem child(subproblem const& parent, std::size_t digit, view from,
                                   view to) const;
    /// What follows the transform of a digit: w^(k j), for its bin k and the later digits j.
    [[nodiscard]] operation::twiddle twiddle_after(std::size_t digit, int sign) const;

    std::vector<u64> extents;

  private:
    std::size_t dimension_;
    label axis_;
};

/// Cooley and Tukey's algorithm, with a given cut.
solution digit_by_digit(subproblem const& p, digits const& all, target const& on);

} // namespace fftrig
