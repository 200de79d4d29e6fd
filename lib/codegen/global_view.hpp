#pragma once

#include "codegen/resampling.hpp"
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
    /// Each store then takes the element before its own, and the first takes the last.
    ir::condition is_turned = false;

    [[nodiscard]] point operator[](u64 i) const;
};

/// An array among the kernel's parameters, or in local memory.
struct array_port {
    ir::memory space = ir::local_memory;
    ir::index origin = {};
};

/// The kernel's parameters that a view uses.
struct data_port : array_port {
    std::optional<ir::real> scale = std::nullopt;
    array_port imaginary = {}; ///< If the parts are split.
    array_port filter = {};
};

/// Emits a view: the addresses, and the operations between global memory and the transform.
class global_view {
  public:
    global_view(ir::builder& b, tiled_pass const& k, side s, data_port port)
        : global_view(b, k, s, k.at(s), std::move(port)) {}
    global_view(ir::builder& b, tiled_pass const& k, side s, view const& v, data_port port);

    /// For a caller that will apply the scale itself.
    ir::real take_scale();

    /// Only issues the load, so that many can be under way. `prepare` completes it.
    ir::complex fetch(point const& p, ir::condition const& when);
    ir::complex_vector prepare(line const& where, ir::complex_vector fetched);
    /// For a view that resamples. It asks the cache for the old samples at that point.
    void prefetch_taps(point const& p);
    /// Whether their numbers need no wrapping there, and the view for valid points where that is
    /// known.
    [[nodiscard]] ir::condition is_far_from_ends(point const& p) const;
    [[nodiscard]] global_view far_from_ends() const;

    /// Writes element i if `when[i]` holds.
    void write(line const& where, ir::complex_vector values,
               std::vector<ir::condition> const& when);

    /// The user's filter for the bin at that point. It is read only where the bin is wanted.
    ir::complex filter_at(point const& p, ir::condition const& is_wanted);

  private:
    [[nodiscard]] ir::index evaluate(form const& f, point const& p) const;
    [[nodiscard]] ir::condition exists(point const& p) const;
    [[nodiscard]] ir::index offset(point const& p) const;
    [[nodiscard]] ir::index address(point const& p) const;
    /// The point whose element holds the value of `p`, or its conjugate.
    [[nodiscard]] point in_memory(point p) const;
    ir::lane_spread lanes(point const& p);
    ir::complex load(point const& p, ir::condition const& when);
    void store(line const& where, ir::complex_vector values,
               std::vector<ir::condition> const& when);
    // In resampled_view.cpp.
    [[nodiscard]] ir::index sample_at(point const& p) const;
    ir::complex old_sample(point const& p, ir::index const& number, ir::condition const& when);
    ir::complex new_sample(point const& p, ir::condition const& when);
    void store_shortened(point const& p, ir::complex const& value, ir::condition const& when);

    /// Where a real is stored apart from the rest of its value.
    struct part_place {
        ir::memory space;
        ir::index offset;
        ir::condition exists;
    };
    /// Of the real and the imaginary part, or none if one access moves both.
    [[nodiscard]] std::vector<part_place> parts_of(point const& p) const;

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
    void apply(operation::phase const& op, line const& where, ir::complex_vector& values);
    void apply(operation::symmetry const& op, line const& where, ir::complex_vector& values);
    void apply(operation::correct const& op, line const& where, ir::complex_vector& values);
    void apply(operation::resample const&, line const&, ir::complex_vector&) {}
    void apply(operation::shorten const&, line const&, ir::complex_vector&) {}
    void apply(operation::multiply const&, line const&, ir::complex_vector&) {}
    void apply(operation::pad const&, line const&, ir::complex_vector&) {}
    void apply(operation::pair const&, line const&, ir::complex_vector&) {}
    void apply(operation::callback const&, line const&, ir::complex_vector&) {}

    ir::builder& b_;
    tiled_pass const& k_;
    side side_;
    view const& view_;
    data_port port_;
    ir::type element_;
    std::optional<resampler> resampler_;
    std::optional<bin_corrector> corrector_;
    bool is_far_from_ends_ = false;
};

inline constexpr u64 max_offset = u64{1} << 56;

/// The launch's extent along K.
ir::index batch_count(ir::builder& b);

/// The point at another position along the same axis.
point moved(pass const& k, point p, form const& along, ir::index const& position);

/// The coordinate of the conjugate, along a transformed dimension.
ir::index negated(ir::index const& coordinate, u64 length);
ir::condition is_own_negative(ir::index const& coordinate, u64 length);

/// A power of the root whose `split_roots` table is at that offset.
ir::complex split_root(ir::builder& b, ir::index const& exponent, u64 order, u64 offset);

} // namespace fftrig
