// The row-column algorithm: first some of the axes, and then the others.

#include "algorithms/packed_reals.hpp"

#include <span>

namespace fftrig {

namespace {

/// The two children, with the data at rest between them.
struct halves {
    subproblem head;
    subproblem tail;
};

halves divide(subproblem const& p, std::span<std::size_t const> head_axes, bool rests_in_scratch) {
    std::vector<dimension> const spectrum = spectrum_of(p.dimensions);
    subproblem head = p;
    subproblem tail = p;
    for (std::size_t const i : p.transformed()) {
        (std::ranges::count(head_axes, i) > 0 ? tail : head).dimensions[i] = spectrum[i];
    }
    if (p.in_is_writable) {
        head.out = p.in;
        head.aliasing = aliasing::transforms;
    } else if (rests_in_scratch) {
        scratch_area const rest = pack(spectrum, p.fp, p.scratch_begin);
        head.out = rest.view;
        head.scratch_begin = tail.scratch_begin = rest.end;
        head.aliasing = tail.aliasing = aliasing::none;
    } else {
        head.out = plain(p.out);
        tail.aliasing = aliasing::transforms;
    }
    tail.in = head.out;
    head.out_is_writable = tail.in_is_writable = true;
    return {head, tail};
}

/// Complex to real, with the rows last. Bins 0 and h of a row are real by then, so that its h + 1
/// bins fit the place of its 2 h reals, and need no scratch.
halves divide_in_output(subproblem const& p) {
    std::size_t const axis = p.transformed().front();
    auto [head, tail] = divide(p, {&axis, 1}, true);
    dimension const& row = p.dimensions[axis];
    head.out = tail.in =
        with(plain(packed_view(p)), operation::real_ends{{row.label, 1}, row.extent / 2});
    head.scratch_begin = tail.scratch_begin = p.scratch_begin;
    head.aliasing = aliasing::transforms;
    head.out_is_writable = tail.in_is_writable = false;
    return {head, tail};
}

solution conquer(solution head, subproblem const& tail, target const& on) {
    if (head.cost < impossible) {
        head += solve(tail, on);
        head.scratch_end = std::max(head.scratch_end, tail.scratch_begin);
    }
    return head;
}

} // namespace

solution by_axes(subproblem const& p, target const& on) {
    std::vector<std::size_t> const axes = p.transformed();
    solution best;
    // The first pass of a long axis cannot work in place. From input to output it needs no scratch,
    // so such an axis goes first.
    for (std::size_t i = 1; i < axes.size() && !p.halves() && !p.in_is_writable; ++i) {
        auto const [head, tail] = divide(p, {&axes[i], 1}, !p.out_is_writable);
        if (solution const first = solve(head, on); first.passes.size() > 1) {
            keep_cheaper(best, conquer(first, tail, on));
        }
    }
    if (axes.size() > 1 && p.is_transposed && p.aliasing == aliasing::none && can_pack(p, on)) {
        auto const [head, tail] = divide_in_output(p);
        keep_cheaper(best, conquer(packed_on_chip(head, on), tail, on));
    }
    for (bool const rests_in_scratch : {false, true}) {
        bool const suits = rests_in_scratch ? !p.out_is_writable || p.aliasing == aliasing::slabs
                                            : p.out_is_writable;
        for (std::size_t count = axes.size(); count-- > 1 && suits;) {
            auto const [head, tail] = divide(p, {axes.data(), count}, rests_in_scratch);
            // Cutting the head again would only repeat a shorter head.
            keep_cheaper(best,
                         conquer(count > 1 ? in_one_pass(head, on) : solve(head, on), tail, on));
        }
    }
    return best;
}

} // namespace fftrig
