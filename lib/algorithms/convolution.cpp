#include "algorithms/convolution.hpp"

#include "algorithms/digits.hpp"

namespace fftrig {

namespace {

/// The filter as the middle pass sees it. Bin k has its first digit least significant.
filter in_digits(filter spectrum, digits const& all, dimension const& axis) {
    if (spectrum.users) {
        spectrum.users =
            all.fastest_first(axis.role == role::halved ? mirrored(*spectrum.users, axis.label,
                                                                   axis.extent, all.extents[0])
                                                        : *spectrum.users);
        return spectrum;
    }
    spectrum.values.numbers = all.extents;
    for (std::size_t d = 0; d + 1 < all.size(); ++d) {
        spectrum.position.set(all.label_of(d), product_after(all.extents, d));
    }
    return spectrum;
}

/// The middle pass takes whole rows. The outer ones take many columns to a tile, which must be
/// short if several tiles are to share a compute unit.
u64 middle_digit(subproblem const& p, target const& on) {
    constexpr u64 most_row_bytes = 65536;
    u64 const length = p.dimensions[p.transformed().front()].extent;
    u64 const element = complex_bytes(p.fp);
    u64 const width = std::min(neighbours_of(p) * element, on.device.line_bytes);
    u64 digit = 1;
    while (length / digit > on.prefer.outer_factor && 2 * digit * width <= most_row_bytes) {
        digit *= 2;
    }
    return digit;
}

} // namespace

solution convolution(subproblem const& p, filter const& spectrum, target const& on) {
    bool const is_even_split = spectrum.users || on.prefer.outer_factor == 0;
    digits const all = digits::choose(p, on, is_even_split ? 0 : middle_digit(p, on));
    if (all.size() == 0) {
        return {};
    }
    std::size_t const number = p.transformed().front();
    bool const is_real = p.halves();
    digits kept = all; // As in cooley_tukey.cpp.
    kept.extents[0] = is_real ? all.extents[0] / 2 + 1 : all.extents[0];
    std::vector<dimension> shape = p.dimensions;
    shape[number].extent = product(kept.extents);
    bool const works_in_output = spectrum.users && !is_real && p.out_is_writable;
    scratch_area const work =
        works_in_output ? scratch_area{plain(p.out), 0} : pack(shape, p.fp, p.scratch_begin);
    std::size_t const middle = all.size() - 1;

    solution passes{0, {}, work.end};
    for (std::size_t i = 0; i <= 2 * middle; ++i) {
        std::size_t const j = i <= middle ? i : 2 * middle - i;
        subproblem child = (j == 0 ? all : kept)
                               .child(p, j, all.slowest_first(i == 0 ? p.in : work.view),
                                      all.slowest_first(i == 2 * middle ? p.out : work.view));
        child.sign = i <= middle ? -1 : 1;
        if (i == middle) {
            child.filter = in_digits(spectrum, all, p.dimensions[number]);
        }
        if (is_real && j == 0) {
            child.dimensions[0].role = role::halved;
        } else if (i < middle) {
            child.out = with(child.out, all.twiddle_after(j, -1));
        } else if (j > 0) {
            child.out = with(child.out, all.twiddle_after(j - 1, 1));
        }
        if (is_real && i == 1) {
            child.in = with(child.in, all.twiddle_after(0, -1));
        }
        passes += solve_as_it_runs(child, on, on_chip);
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
