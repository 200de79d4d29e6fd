#pragma once

#include "codegen/builder.hpp"
#include "planner/kernel.hpp"

#include <vector>

namespace fftrig {

/// An element of a pass's tensor: one coordinate for each dimension.
using point = std::vector<ir::index>;

/// The elements of one butterfly: `first`, and then on by `step` along one dimension.
struct line {
    point first;
    std::size_t dimension = 0;
    u64 step = 0;
    u64 count = 1;

    [[nodiscard]] point operator[](u64 i) const;
};

/// Emits all that happens between global memory and the transform on one side: strides, conjugate
/// symmetry, padding and chirps, twiddles between passes, and scaling.
class global_view {
  public:
    global_view(ir::builder& b, kernel const& k, side s, ir::memory space);

    /// Only issues the load, so that many can be under way. `prepare` completes it.
    ir::complex fetch(point const& p, ir::condition const& when);
    ir::complex_vector prepare(line const& where, ir::complex_vector fetched);

    /// Writes element i if `when[i]` holds.
    void write(line const& where, ir::complex_vector values,
               std::vector<ir::condition> const& when);

  private:
    [[nodiscard]] ir::index weighted(point const& p, u64 weights::*quantity) const;
    [[nodiscard]] ir::index position(point const& p) const;
    [[nodiscard]] ir::condition exists(point const& p) const;
    [[nodiscard]] ir::condition is_mirrored(point const& p) const;
    [[nodiscard]] ir::condition is_own_conjugate(point const& p) const;
    [[nodiscard]] ir::condition has_computed_conjugate(point const& p) const;
    [[nodiscard]] ir::index offset(point const& p) const;
    ir::lane_spread lanes(point const& p);
    ir::complex root(ir::index const& exponent);
    ir::complex_vector modulated(line const& where, ir::complex_vector values);

    ir::builder& b_;
    kernel const& k_;
    side side_;
    view const& view_;
    ir::memory space_;
    ir::type element_;
    ir::index origin_;
};

/// The launch's extent along K.
ir::index batch_count(ir::builder& b);

/// The coordinate of the conjugate, along a transformed dimension.
ir::index negated(ir::index const& coordinate, u64 length);

} // namespace fftrig
