// The row-column algorithm: first some of the axes, and then the others.

#include "algorithms/chain.hpp"
#include "algorithms/packed_reals.hpp"

namespace fftrig {

namespace {

/// Complex to real, with the rows last. Bins 0 and h of a row are real by then, so that its h + 1
/// bins fit the place of its 2 h reals, and need no scratch.
halves divide_in_output(subproblem const& p) {
    std::size_t const axis = p.transformed().front();
    dimension const& row = p.dimensions[axis];
    auto [head, tail] = divide_at(p, {axis}, plain(packed_view(p)));
    head.out = with(head.out, operation::real_ends{{row.label, 1}, row.extent / 2});
    tail.in = with(tail.in, operation::real_ends{{row.label, 1}, row.extent / 2});
    tail.aliasing = aliasing::none;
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

solution pruned_on_chip(subproblem const& p, target const& on) {
    std::vector<axis_group> groups;
    bool prunes = false;
    std::vector<std::size_t> const axes = p.transformed();
    for (std::size_t const i : axes) {
        label const along = p.dimensions[i].label;
        prunes = prunes || (i != axes.front() && pad_along(p.in, along) != nullptr) ||
                 (i != axes.back() && pad_along(p.out, along) != nullptr);
        groups.push_back({i});
    }
    return prunes && p.array_slots == 0 ? chain_groups(p, groups, false, in_one_pass, on)
                                        : solution{};
}

solution by_axes(subproblem const& p, target const& on) {
    std::vector<std::size_t> const axes = p.transformed();
    solution best;
    // The first pass of a long axis cannot work in place. From input to output it needs no scratch,
    // so such an axis goes first.
    for (std::size_t i = 1; i < axes.size() && !p.halves() && !p.in_is_writable; ++i) {
        auto const [head, tail] = divide(p, {axes[i]}, !p.out_is_writable);
        if (solution const first = solve(head, on); first.passes.size() > 1) {
            keep_cheaper(best, conquer(first, tail, on));
        }
    }
    if (axes.size() > 1 && p.is_transposed && p.aliasing == aliasing::none && can_pack(p, on) &&
        can_hold_results(p.in) && pad_along(p.out, p.dimensions[axes.front()].label) == nullptr) {
        auto const [head, tail] = divide_in_output(p);
        keep_cheaper(best, conquer(packed_on_chip(head, on), tail, on));
    }
    for (bool const rests_in_scratch : {false, true}) {
        bool const suits = rests_in_scratch ? !p.out_is_writable || p.aliasing == aliasing::slabs
                                            : p.out_is_writable;
        for (std::size_t count = axes.size(); count-- > 1 && suits;) {
            auto const [head, tail] =
                divide(p, {axes.data(), axes.data() + count}, rests_in_scratch);
            // Cutting the head again would only repeat a shorter head.
            keep_cheaper(best,
                         conquer(count > 1 ? in_one_pass(head, on) : solve(head, on), tail, on));
        }
    }
    return best;
}

} // namespace fftrig
