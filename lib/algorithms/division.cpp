#include "algorithms/division.hpp"

namespace fftrig {

bool is_padded(view const& v) {
    return v.find<operation::pad>() != nullptr;
}

dimension as_stored(subproblem const& p, std::size_t number, side s) {
    label const along = p.dimensions[number].label;
    operation::pad const* const pad = pad_along(p.at(s), along);
    return {pad != nullptr ? pad->length : extent_of(p, number, s), role::batch, along};
}

std::vector<dimension> shape_after(subproblem const& p, axis_group const& head_axes) {
    std::vector<dimension> shape = p.dimensions;
    for (std::size_t const i : p.transformed()) {
        shape[i] = as_stored(p, i, std::ranges::count(head_axes, i) > 0 ? side::out : side::in);
    }
    return shape;
}

halves divide_at(subproblem const& p, axis_group const& head_axes, view const& rest) {
    std::vector<dimension> const shape = shape_after(p, head_axes);
    subproblem head = p;
    subproblem tail = p;
    head.out = tail.in = rest;
    for (std::size_t const i : p.transformed()) {
        label const along = shape[i].label;
        if (std::ranges::count(head_axes, i) > 0) {
            head.out = with_pad_of(head.out, p.out, along);
            tail.out = without_pad(tail.out, along);
            tail.dimensions[i] = shape[i];
        } else {
            tail.in = with_pad_of(tail.in, p.in, along);
            head.in = without_pad(head.in, along);
            head.dimensions[i] = shape[i];
        }
    }
    head.out_is_writable = !is_padded(head.out);
    tail.in_is_writable = !is_padded(tail.in);
    return {head, tail};
}

halves divide(subproblem const& p, axis_group const& head_axes, bool rests_in_scratch,
              bool rest_is_real) {
    if (p.in_is_writable && p.in.element.is_real == rest_is_real) {
        halves both = divide_at(p, head_axes, p.in);
        both.head.aliasing = aliasing::transforms;
        return both;
    }
    if (rests_in_scratch || p.out.element.is_real != rest_is_real) {
        scratch_area const rest =
            pack(shape_after(p, head_axes), p.fp, p.scratch_begin, rest_is_real);
        halves both = divide_at(p, head_axes, rest.view);
        both.head.scratch_begin = both.tail.scratch_begin = rest.end;
        both.head.aliasing = both.tail.aliasing = aliasing::none;
        return both;
    }
    halves both = divide_at(p, head_axes, plain(p.out));
    both.tail.aliasing = aliasing::transforms;
    return both;
}

} // namespace fftrig
