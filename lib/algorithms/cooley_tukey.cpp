// Cooley and Tukey's algorithm for one long axis, by decimation in frequency. For n = r m,
//
//     X[k + r l] = sum over j < m of w_m^(j l) w_n^(j k) (sum over i < r of w_r^(i k) x[m i + j]),
//
// and so on for the factors of m. Each factor takes a pass. The first reverses the digits as it
// writes, so that the others can work in place. Where only the input may be overwritten, the last
// one does.
//
// Of real data only the bins k up to r / 2 are kept, since the rest lead to conjugates.

#include "algorithms/digits.hpp"
#include "algorithms/packed_reals.hpp"
#include "planner/factoring.hpp"

namespace fftrig {

namespace {

/// A digit with a large prime is bound by its convolution, and not by memory. That decides
/// between this algorithm and Bluestein's on the whole axis. It must not count against an axis
/// that fits the chip, whose one pass has the same convolution.
double weight_of_arithmetic(u64 digit, bool is_real, target const& on) {
    factor const last = factor_length(digit, false, on).back();
    if (on.device.type == device_type::cpu || last.how == method::butterfly) {
        return 1;
    }
    double const wasted_half = is_real ? 1.7 : 0;
    if (last.how == method::rader) {
        return 1.7 + wasted_half;
    }
    return (last.length > longest_quick_convolution ? 5 : 3.3) + wasted_half;
}

} // namespace

solution cooley_tukey(subproblem const& p, target const& on) {
    if (p.transformed().size() != 1) {
        return {};
    }
    digits all = digits::choose(p, on, on.prefer.last_factor);
    if (all.size() == 0) {
        return {};
    }
    if (p.untangles(side::in)) {
        std::ranges::reverse(all.extents); // The pass that untangles has room for less.
    }
    return digit_by_digit(p, all, on);
}

solution digit_by_digit(subproblem const& p, digits const& all, target const& on) {
    std::size_t const number = p.transformed().front();
    dimension const& axis = p.dimensions[number];
    bool const is_real = axis.role == role::halved;
    digits kept = all;
    kept.extents[0] = is_real ? all.extents[0] / 2 + 1 : all.extents[0];

    bool const has_no_room = is_real || p.aliasing != aliasing::none;
    bool const works_in_input =
        !has_no_room && !p.out_is_writable && p.in_is_writable && !p.untangles(side::in);
    scratch_area work{plain(works_in_input ? p.in : p.out), 0};
    if (has_no_room || (!p.out_is_writable && !works_in_input)) {
        std::vector<dimension> shape = p.dimensions;
        shape[number].extent = product(kept.extents);
        work = pack(shape, p.fp, p.scratch_begin);
    }
    view const between =
        works_in_input ? all.slowest_first(work.view) : kept.fastest_first(work.view);
    view const out = all.fastest_first(
        is_real ? mirrored(p.out, axis.label, axis.extent, all.extents[0]) : p.out);

    bool const fits_chip = in_one_pass(p, on).cost < impossible;
    solution passes{0, {}, work.end};
    for (std::size_t j = 0; j < all.size(); ++j) {
        subproblem child = j == 0 ? all.child(p, j, all.slowest_first(p.in), between)
                                  : kept.child(p, j, between, j + 1 < all.size() ? between : out);
        // A real first pass stores some bins mirrored, so its twiddles are simpler in the second.
        if (is_real && j == 0) {
            child.dimensions[0].role = role::halved;
        } else if (j + 1 < all.size()) {
            child.out = with(child.out, all.twiddle_after(j, p.sign));
        }
        if (is_real && j == 1) {
            child.in = with(child.in, all.twiddle_after(0, p.sign));
        }
        if (p.untangles(side::in) ? j == 0 : p.untangling && j + 1 == all.size()) {
            view const whole{{}, {}, p.untangling->position};
            untangling how = *p.untangling;
            how.position = (j == 0 ? all.slowest_first(whole) : all.fastest_first(whole)).address;
            untangle_across_columns(child, how);
        }
        solution one = on_chip(child, on);
        one.cost *= fits_chip ? 1 : weight_of_arithmetic(all.extents[j], is_real && j == 0, on);
        passes += one;
    }
    // Two passes over columns will be joined.
    if (all.size() == 2 && neighbours_of(p) > 1 && on.device.handover_cache_size > 0) {
        passes.cost *= (1 + on.device.joined_pass_cost) / 2;
    }
    return passes;
}

} // namespace fftrig
