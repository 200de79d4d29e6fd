#include "core/problem.hpp"

#include "core/storage.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <cmath>

namespace fftrig {

u64 axis::period() const {
    switch (kind) {
    case transform_kind::fourier:
        return length;
    case transform_kind::dct1:
        return 2 * (length - 1);
    case transform_kind::dst1:
        return 2 * (length + 1);
    default:
        return 2 * length;
    }
}

bool problem::has_cosines_or_sines() const {
    return std::ranges::any_of(axes,
                               [](axis const& a) { return a.kind != transform_kind::fourier; });
}

bool problem::has_fourier_axes() const {
    return std::ranges::any_of(axes, &axis::is_fourier);
}

bool problem::is_cut(side s) const {
    return std::ranges::any_of(axes, [&](axis const& a) { return a.cut_extent(s) != 0; });
}

bool problem::is_plain() const {
    return in.element.is_native() && out.element.is_native() && !has_filter() &&
           !has_cosines_or_sines() && !is_cut(side::in) && !is_cut(side::out);
}

bool problem::is_empty() const {
    return std::ranges::any_of(axes, [](axis const& a) { return a.length == 0; });
}

std::vector<u64> problem::lengths() const {
    std::vector<u64> all;
    for (axis const& a : axes) {
        if (!a.is_batch()) {
            all.push_back(a.length);
        }
    }
    return all;
}

double problem::period() const {
    double all = 1;
    for (axis const& a : axes) {
        all *= a.is_batch() ? 1 : static_cast<double>(a.period());
    }
    return all;
}

u64 problem::middle_points() const {
    u64 all = 1;
    std::for_each(axes.begin() + 1, axes.end() - 1, [&](axis const& a) { all *= a.length; });
    return all;
}

double usual_factor(problem const& p) {
    if (p.has_filter()) {
        return 1 / p.period();
    }
    return p.weighs_ends ? 1 / std::sqrt(p.period()) : 1;
}

std::string kernel_key(problem const& p) {
    // The bindings stop compiling when a member is added that the key lacks.
    auto const& [axes, compute, sign, in, out, where, factor, filtering, weighs_ends, source,
                 takes_user_data] = p;
    std::string key = concat(real_bytes(compute), ' ', sign, ' ', static_cast<int>(where), ' ',
                             static_cast<int>(filtering), weighs_ends ? " ortho" : "",
                             may_run_in_place(p) ? " aliased" : "", takes_user_data ? " user" : "");
    for (axis const& a : axes) {
        auto const& [role, length, in_stride, out_stride, kind, in_extent, out_extent, is_channel] =
            a;
        key += concat(';', static_cast<int>(role), ' ', &a == &axes.back() ? 0 : length, ' ',
                      in_stride, ' ', out_stride, ' ', static_cast<int>(kind), ' ', in_extent, ' ',
                      out_extent, is_channel ? " channel" : "");
    }
    for (endpoint const* const end : {&in, &out}) {
        auto const& [part, is_real, is_split] = end->element;
        key += concat(';', name_of(part), is_real ? 'r' : 'c', is_split ? 's' : 'i', end->callback);
    }
    return concat(key, ';', source);
}

std::vector<problem> placements_of(problem const& p) {
    std::vector<problem> calls;
    if (may_run_in_place(p)) {
        calls.emplace_back(p).placement = placement::in_place;
    }
    if (p.placement != placement::in_place) {
        calls.emplace_back(p).placement = placement::out_of_place;
    }
    return calls;
}

} // namespace fftrig
