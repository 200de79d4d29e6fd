#include "algorithms/convolution.hpp"

#include "algorithms/digits.hpp"

namespace fftrig {

solution convolution(subproblem const& p, table response, target const& on) {
    digits const all = digits::choose(p, on);
    if (all.size() == 0) {
        return {};
    }
    response.numbers = all.extents;
    scratch_area const work = pack(p.dimensions, p.fp, p.scratch_begin);
    std::size_t const middle = all.size() - 1;

    solution passes{0, {}, work.end};
    for (std::size_t i = 0; i <= 2 * middle; ++i) {
        std::size_t const j = i <= middle ? i : 2 * middle - i;
        subproblem child = all.child(p, j, all.slowest_first(i == 0 ? p.in : work.view),
                                     all.slowest_first(i == 2 * middle ? p.out : work.view));
        child.sign = i <= middle ? -1 : 1;
        if (i == middle) {
            form position;
            for (std::size_t d = 0; d < middle; ++d) {
                position.set(all.label_of(d), product_after(all.extents, d));
            }
            child.filter = {position, response};
        }
        if (i < middle) {
            child.out = with(child.out, all.twiddle_after(j, -1));
        } else if (j > 0) {
            child.out = with(child.out, all.twiddle_after(j - 1, 1));
        }
        passes += on_chip(child, on);
    }
    passes.cost -= 0.5; // Some will be joined.
    return passes;
}

std::vector<pass> filter_setup(filter const& f, precision fp, target const& on) {
    subproblem const whole{
        {fp, -1, {{f.values.columns, role::transform, 0}, {1, role::open_batch, axis_label(1)}}}};
    digits const all(0, 0, f.values.numbers);
    view data = all.slowest_first(pack(whole.dimensions, fp, f.offset).view);
    data.at.where = buffer::chirps;

    solution passes;
    for (std::size_t j = 0; j < all.size(); ++j) {
        view const to = j + 1 < all.size() ? with(data, all.twiddle_after(j, -1)) : data;
        passes += on_chip(all.child(whole, j, data, to), on);
    }
    return passes.passes;
}

} // namespace fftrig
