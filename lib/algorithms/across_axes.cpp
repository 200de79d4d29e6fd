// Two passes that share an axis. The first takes some whole axes, and the first digit of the next
// as in cooley_tukey.cpp. The second takes the other digit, and all further axes.
//
// That moves work from columns, whose tiles must be wide, to rows. And the second pass sees as one
// row those that differ in the first digit, so rows of n / 2 + 1 bins add up to whole sectors.

#include "algorithms/digits.hpp"
#include "algorithms/division.hpp"

namespace fftrig {

namespace {

/// The bin of the first digit is the quotient of a position that runs on through the dimensions
/// before it. So they can still be merged with it.
operation::twiddle twiddle_of(subproblem const& tail, std::size_t shared, digits const& all) {
    operation::twiddle twiddle = all.twiddle_after(0, tail.sign);
    for (std::size_t i = 0; i < shared; ++i) {
        twiddle.row.set(tail.dimensions[i].label, twiddle.row_divisor);
        twiddle.row_divisor *= tail.dimensions[i].extent;
    }
    twiddle.row.set(all.label_of(0), twiddle.row_divisor);
    return twiddle;
}

} // namespace

solution across_axes(subproblem const& p, target const& on) {
    u64 room = on.prefer.first_pass_bytes / (p.halves() ? real_bytes(p.fp) : complex_bytes(p.fp));
    axis_group head_axes;
    for (std::size_t const i : p.transformed()) {
        head_axes.push_back(i);
        if (p.dimensions[i].extent > room) {
            break;
        }
        room /= p.dimensions[i].extent;
    }
    if (head_axes.size() < 2 || is_padded(p.in) || is_padded(p.out) || p.array_slots > 0) {
        return {};
    }
    std::size_t const shared = head_axes.back();
    dimension const& axis = p.dimensions[shared];
    u64 first = std::min(room, axis.extent - 1);
    while (first > 1 && axis.extent % first != 0) {
        --first;
    }
    if (first < 2) {
        return {};
    }

    digits const all(shared, axis.label, {first, axis.extent / first});
    subproblem cut = p;
    cut.in = all.slowest_first(p.in);
    cut.out = all.fastest_first(p.out);
    cut.dimensions[shared] = {first, role::transform, all.label_of(0)};
    cut.dimensions.insert(cut.dimensions.begin() + static_cast<std::ptrdiff_t>(shared) + 1,
                          {all.extents[1], role::transform, all.label_of(1)});
    cut.in_is_writable = false;
    auto [head, tail] = divide(cut, head_axes, !p.out_is_writable || p.aliasing != aliasing::none);
    tail.in = with(tail.in, twiddle_of(tail, shared, all));

    solution both = in_one_pass(head, on);
    both += on_chip(tail, on);
    both.scratch_end = std::max(both.scratch_end, tail.scratch_begin);
    return both;
}

} // namespace fftrig
