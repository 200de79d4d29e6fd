#pragma once

#include "codegen/builder.hpp"
#include "planner/tile.hpp"

#include <optional>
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

/// The kernel's parameters that a view uses.
struct data_port {
    ir::memory space;
    ir::index origin;
    std::optional<ir::real> scale = std::nullopt;
};

/// Emits a view: the addresses, and the operations between global memory and the transform.
class global_view {
  public:
    global_view(ir::builder& b, tiled_pass const& k, side s, data_port port);

    /// For a caller that will apply the scale itself.
    ir::real take_scale();

    /// Only issues the load, so that many can be under way. `prepare` completes it.
    ir::complex fetch(point const& p, ir::condition const& when);
    ir::complex_vector prepare(line const& where, ir::complex_vector fetched);

    /// Writes element i if `when[i]` holds.
    void write(line const& where, ir::complex_vector values,
               std::vector<ir::condition> const& when);

  private:
    [[nodiscard]] ir::index evaluate(form const& f, point const& p) const;
    [[nodiscard]] ir::condition exists(point const& p) const;
    [[nodiscard]] ir::index offset(point const& p) const;
    ir::lane_spread lanes(point const& p);

    [[nodiscard]] bool is_reflected(operation::mirror const& op, std::size_t dimension) const;
    [[nodiscard]] ir::condition is_mirrored(operation::mirror const& op, point const& p) const;
    [[nodiscard]] ir::condition is_own_conjugate(operation::mirror const& op, point const& p) const;
    [[nodiscard]] ir::condition is_stored_anyway(operation::mirror const& op, point const& p) const;
    [[nodiscard]] bool rounds_real_bins(operation::mirror const& op) const;

    // What each operation does to values. The others only change addresses.
    void apply(operation::mirror const& op, line const& where, ir::complex_vector& values);
    void apply(operation::real_ends const& op, line const& where, ir::complex_vector& values);
    void apply(operation::chirp const& op, line const& where, ir::complex_vector& values);
    void apply(operation::twiddle const& op, line const& where, ir::complex_vector& values);
    void apply(operation::real_sum const& op, line const& where, ir::complex_vector& values);
    void apply(operation::scale const& op, line const& where, ir::complex_vector& values);
    void apply(operation::pad const&, line const&, ir::complex_vector&) {}
    void apply(operation::pair const&, line const&, ir::complex_vector&) {}
    void apply(operation::callback const&, line const&, ir::complex_vector&) {}

    ir::builder& b_;
    tiled_pass const& k_;
    side side_;
    view const& view_;
    data_port port_;
    ir::type element_;
};

inline constexpr u64 max_offset = u64{1} << 56;

/// The launch's extent along K.
ir::index batch_count(ir::builder& b);

/// The coordinate of the conjugate, along a transformed dimension.
ir::index negated(ir::index const& coordinate, u64 length);
ir::condition is_own_negative(ir::index const& coordinate, u64 length);

/// A power of the root whose `split_roots` table is at that offset.
ir::complex split_root(ir::builder& b, ir::index const& exponent, u64 order, u64 offset);

} // namespace fftrig
